//! Where does one call end and the next begin?

use std::io::{BufRead, BufReader, Cursor, Read};

use super::detect::{self, Placed};
use super::error::{Fault, ReadError};
use super::nesting::{Nesting, is_whole};
use super::{Reader, decode, json, table};
use crate::call::Call;

/// Several times a two-hour call with a time on every word.
const LARGEST_CALL: usize = 64 << 20;
const LARGEST_TABLE: usize = 1 << 30;
const BUFFER_BYTES: usize = 64 << 10;
/// Enough work for a core at a time, and little enough to leave the model in its cache.
const CHUNK_BYTES: usize = 128 << 10;

/// One call's part of the input, for [`Reader::parse`].
#[derive(Debug)]
pub struct Record {
    pub(super) line: usize,
    pub(super) content: Content,
    is_first: bool,
}

#[derive(Debug)]
pub(super) enum Content {
    Json(Vec<u8>),
    /// Other formats are parsed as they are cut.
    Call(Result<Call, ReadError>),
}

impl Record {
    /// The line on which it begins, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether it opens its input.
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    fn size(&self) -> usize {
        if let Content::Json(bytes) = &self.content { bytes.len().max(256) } else { 1024 }
    }
}

impl From<ReadError> for Record {
    fn from(error: ReadError) -> Self {
        Self { line: error.line.unwrap_or(1), content: Content::Call(Err(error)), is_first: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A call a line, so that a broken call spoils only its own line.
    Lines,
    /// Calls spread over lines, one after another.
    Values,
    Array,
}

/// A stream of calls. It ends after its first error.
pub struct Records<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// `None` once the stream has failed.
    layout: Option<Layout>,
    /// The calls of an input that was read whole.
    parsed: std::vec::IntoIter<Placed>,
    has_begun: bool,
    /// An error found while filling a chunk, to be given after it.
    held_back: Option<ReadError>,
    line: usize,
}

impl<'a> Records<'a> {
    pub(super) fn new(input: impl Read + 'a, reader: &Reader) -> Result<Self, ReadError> {
        let input = BufReader::with_capacity(
            BUFFER_BYTES,
            decode::stream(input, reader.limit.unwrap_or(usize::MAX))?,
        );
        let parsed = Vec::new().into_iter();
        let mut records = Self {
            input,
            layout: Some(Layout::Values),
            parsed,
            held_back: None,
            line: 1,
            has_begun: false,
        };
        let first = records.skip_space(b"")?.ok_or(Fault::Empty)?;
        let mut head = Vec::new();
        if first == b'[' {
            // Enough to tell an array from `[SPEAKER_00]`.
            records.input.by_ref().take(16).read_to_end(&mut head)?;
        }
        let looks_like_json = first == b'{' || detect::opens_json(&head);
        if !detect::may_be_json(reader.format) || (!looks_like_json && reader.format.is_none()) {
            records.read_whole(head, reader)?;
            return Ok(records);
        }
        if first == b'[' {
            return Ok(records.unread(head, Layout::Values));
        }
        // The second line is consulted only when the first is not a whole call.
        records.read_line(&mut head)?;
        let second = head.len();
        let is_lines = is_whole(&head) || {
            records.read_line(&mut head)?;
            is_whole(&head[second..]) && json::mentions_turns(&head[second..])
        };
        Ok(records.unread(head, if is_lines { Layout::Lines } else { Layout::Values }))
    }

    fn unread(self, head: Vec<u8>, layout: Layout) -> Self {
        let input: Box<dyn Read> = Box::new(Cursor::new(head).chain(self.input));
        Self { input: BufReader::with_capacity(BUFFER_BYTES, input), layout: Some(layout), ..self }
    }

    fn read_whole(&mut self, mut bytes: Vec<u8>, reader: &Reader) -> Result<(), ReadError> {
        self.input.by_ref().take(LARGEST_CALL as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > LARGEST_CALL {
            if !table::is_table(&decode::text(&bytes[..BUFFER_BYTES]), &reader.columns) {
                return Err(Fault::CallTooLarge { limit: LARGEST_CALL }.into());
            }
            self.input
                .by_ref()
                .take((LARGEST_TABLE - LARGEST_CALL) as u64)
                .read_to_end(&mut bytes)?;
            if bytes.len() > LARGEST_TABLE {
                return Err(Fault::TooLarge { limit: LARGEST_TABLE }.into());
            }
        }
        self.parsed = detect::calls(&bytes, self.line, reader)?.into_iter();
        Ok(())
    }

    /// The next records, to parse in parallel. It does not wait for more input once it has some,
    /// so a program at the other end of a pipe gets prompt answers.
    pub fn next_chunk(&mut self) -> Option<Result<Vec<Record>, ReadError>> {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        let enough = CHUNK_BYTES * rayon::current_num_threads();
        let has_more = |records: &Self| {
            records.parsed.len() > 0 || !records.input.buffer().trim_ascii_start().is_empty()
        };
        while chunk.is_empty() || (bytes < enough && has_more(self)) {
            match self.next() {
                Some(Ok(record)) => {
                    bytes += record.size();
                    chunk.push(record);
                }
                Some(Err(error)) if chunk.is_empty() => return Some(Err(error)),
                Some(Err(error)) => {
                    return Some(Ok(chunk)).inspect(|_| self.held_back = Some(error));
                }
                None => break,
            }
        }
        (!chunk.is_empty()).then_some(Ok(chunk))
    }

    /// Skips white space and `also`, and returns the byte after them.
    fn skip_space(&mut self, also: &[u8]) -> Result<Option<u8>, ReadError> {
        for _ in 0..LARGEST_CALL {
            let Some(&byte) = self.input.fill_buf()?.first() else { return Ok(None) };
            if !byte.is_ascii_whitespace() && !also.contains(&byte) {
                return Ok(Some(byte));
            }
            self.line += usize::from(byte == b'\n');
            self.input.consume(1);
        }
        Err(Fault::CallTooLarge { limit: LARGEST_CALL }.at(self.line))
    }

    /// Appends input to `bytes` until `end` finds a length in a chunk, or it is too large.
    fn read_until(
        &mut self,
        bytes: &mut Vec<u8>,
        mut end: impl FnMut(&[u8]) -> Option<usize>,
    ) -> Result<(), ReadError> {
        while bytes.len() <= LARGEST_CALL {
            let chunk = self.input.fill_buf()?;
            let (found, available) = (end(chunk), chunk.len());
            bytes.extend_from_slice(&chunk[..found.unwrap_or(available)]);
            self.input.consume(found.unwrap_or(available));
            if found.is_some() || available == 0 {
                break;
            }
        }
        Ok(())
    }

    fn read_line(&mut self, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        self.read_until(bytes, |chunk| {
            memchr::memchr2(b'\n', b'\r', chunk)
                .map(|at| at + 1 + usize::from(chunk[at..].starts_with(b"\r\n")))
        })
    }

    fn record(&mut self, mut layout: Layout) -> Result<Option<(usize, Content)>, ReadError> {
        loop {
            layout = match (layout, self.skip_space(b",")?) {
                (Layout::Array, None) => return Err(Fault::Unclosed.at(self.line)),
                (_, None) => return Ok(None),
                (Layout::Values, Some(b'[')) => Layout::Array,
                (Layout::Array, Some(b']')) => Layout::Values,
                _ => break,
            };
            self.input.consume(1);
            self.layout = Some(layout);
        }
        let (line, mut bytes) = (self.line, Vec::new());
        if layout == Layout::Lines {
            self.read_line(&mut bytes)?;
        } else {
            let mut nesting = Nesting::default();
            self.read_until(&mut bytes, |chunk| nesting.end_of_value(chunk))?;
        }
        if bytes.len() > LARGEST_CALL {
            return Err(Fault::CallTooLarge { limit: LARGEST_CALL }.at(line));
        }
        self.line += memchr::memchr_iter(b'\n', &bytes).count();
        bytes.truncate(bytes.trim_ascii_end().len());
        Ok(Some((line, Content::Json(bytes))))
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.held_back.take() {
            return Some(Err(error));
        }
        let next = match self.parsed.next() {
            Some((line, call)) => Ok((line, Content::Call(call))),
            None => self.record(self.layout?).inspect_err(|_| self.layout = None).transpose()?,
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        Some(next.map(|(line, content)| Record { line, content, is_first }))
    }
}
