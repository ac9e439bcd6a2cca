//! How do bytes become text?

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::error::Fault;

const GZIP: [u8; 2] = [0x1f, 0x8b];

pub fn is_gzipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&GZIP)
}

/// Unzips `input` if it is gzipped and obeys its byte order mark. Reading fails after `limit` bytes.
pub fn stream<'a>(mut input: impl Read + 'a, limit: usize) -> io::Result<Box<dyn Read + 'a>> {
    let mut magic = Vec::new();
    input.by_ref().take(GZIP.len() as u64).read_to_end(&mut magic)?;
    let is_gzipped = is_gzipped(&magic);
    let input = Cursor::new(magic).chain(input);
    let input: Box<dyn Read> =
        if is_gzipped { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
    let limited = Limited { input, read: 0, limit };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(limited)))
}

pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    declared(bytes, None)
}

/// Text that is not UTF-8 is in the encoding that its file declares, or that chardetng names.
pub fn declared<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Cow<'a, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let detected = || {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        };
        encoding.filter(|&encoding| encoding != UTF_8).unwrap_or_else(detected).decode(bytes).0
    })
}

/// Like [`io::Take`], but the limit is an error rather than a silent end.
struct Limited<R> {
    input: R,
    read: usize,
    limit: usize,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.read = self.read.saturating_add(count);
        if self.read > self.limit {
            return Err(io::Error::other(Fault::TooLarge { limit: self.limit }));
        }
        Ok(count)
    }
}
