//! Where does one call end and the next begin?

use std::io::{BufRead, BufReader, Read};

use super::error::{Fault, ReadError};
use super::{decode, json};
use crate::call::Call;

/// Fifty times a two-hour call with a time on every word.
const LARGEST_CALL: usize = 256 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Enough work to share between cores, and little enough to stay in their caches.
const CHUNK_BYTES: usize = 1 << 20;

/// The bytes of one call, not yet parsed.
#[derive(Clone, Debug)]
pub struct Record {
    line: usize,
    bytes: Vec<u8>,
}

impl Record {
    /// The line on which it begins, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Parses and checks the call.
    pub fn parse(&self) -> Result<Call, ReadError> {
        json::call(&decode::text(&self.bytes), self.line)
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

/// A stream of calls, read in constant memory. It ends after its first error.
pub struct Records<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// `None` once the stream has failed.
    layout: Option<Layout>,
    /// An error found while filling a chunk, to be given after it.
    held_back: Option<ReadError>,
    line: usize,
}

impl<'a> Records<'a> {
    /// Opens JSON, JSON Lines or a JSON array, gzipped or not.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Self::with_limit(input, usize::MAX)
    }

    /// Like [`Records::new`], but fails after `limit` unzipped bytes.
    pub fn with_limit(input: impl Read + 'a, limit: usize) -> Result<Self, ReadError> {
        let input = BufReader::with_capacity(BUFFER_BYTES, decode::stream(input, limit)?);
        let mut records = Self { input, layout: Some(Layout::Values), held_back: None, line: 1 };
        if records.skip_space(b"")?.ok_or(Fault::Empty)? == b'[' {
            return Ok(records);
        }
        // The second line is consulted only when the first is not a whole call.
        let mut head = Vec::new();
        records.read_line(&mut head)?;
        let second = head.len();
        let is_lines = is_whole(&head) || {
            records.read_line(&mut head)?;
            let has_turns = |line| memchr::memmem::find(line, b"\"turns\"").is_some();
            is_whole(&head[second..]) && has_turns(&head[second..])
        };
        Ok(Self {
            input: BufReader::with_capacity(
                BUFFER_BYTES,
                Box::new(std::io::Cursor::new(head).chain(records.input)),
            ),
            layout: Some(if is_lines { Layout::Lines } else { Layout::Values }),
            ..records
        })
    }

    /// The next records, to parse in parallel. It does not wait for more input once it has some,
    /// so a program at the other end of a pipe gets prompt answers.
    pub fn next_chunk(&mut self) -> Option<Result<Vec<Record>, ReadError>> {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while chunk.is_empty()
            || (bytes < CHUNK_BYTES && !self.input.buffer().trim_ascii_start().is_empty())
        {
            match self.next() {
                Some(Ok(record)) => {
                    bytes += record.bytes.len().max(256);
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
        while let Some(&byte) = self.input.fill_buf()?.first() {
            if !byte.is_ascii_whitespace() && !also.contains(&byte) {
                return Ok(Some(byte));
            }
            self.line += usize::from(byte == b'\n');
            self.input.consume(1);
        }
        Ok(None)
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

    fn record(&mut self, mut layout: Layout) -> Result<Option<Record>, ReadError> {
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
        let mut record = Record { line: self.line, bytes: Vec::new() };
        if layout == Layout::Lines {
            self.read_line(&mut record.bytes)?;
        } else {
            let mut nesting = Nesting::default();
            self.read_until(&mut record.bytes, |chunk| nesting.end_of_value(chunk))?;
        }
        if record.bytes.len() > LARGEST_CALL {
            return Err(Fault::CallTooLarge { limit: LARGEST_CALL }.at(record.line));
        }
        self.line += memchr::memchr_iter(b'\n', &record.bytes).count();
        record.bytes.truncate(record.bytes.trim_ascii_end().len());
        Ok(Some(record))
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.held_back.take() {
            return Some(Err(error));
        }
        self.record(self.layout?).inspect_err(|_| self.layout = None).transpose()
    }
}

fn is_whole(line: &[u8]) -> bool {
    line.starts_with(b"{")
        && Nesting::default().end_of_value(line) == Some(line.trim_ascii_end().len())
}

/// Follows brackets and strings across chunks, without parsing.
#[derive(Default)]
struct Nesting {
    begun: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// The length of the part of `chunk` that completes the value.
    fn end_of_value(&mut self, chunk: &[u8]) -> Option<usize> {
        for (at, &byte) in chunk.iter().enumerate() {
            let is_outside = std::mem::replace(&mut self.begun, true) && self.depth == 0;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' if self.in_string => self.escaped = true,
                _ if self.in_string => {}
                b',' | b']' | b'\n' if is_outside => return Some(at),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth <= 1 => return Some(at + 1),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}
