//! Which format is this text, when it is not JSON?

use super::error::{Fault, ReadError};
use super::{Reader, decode, plain, subtitles, table, transcriber};
use crate::call::Call;
use crate::source::Format;

/// A call or its fault, and the line on which it begins.
pub type Placed = (usize, Result<Call, ReadError>);

/// Ten times the lines or objects of a two-hour call with a time on every word.
const MOST_PARTS: usize = 1_000_000;

/// Each of `marks` can open a turn, which takes far more memory than its few bytes of input.
pub fn check_parts(text: &str, marks: &[u8]) -> Result<(), ReadError> {
    let is_over = |&mark: &u8| memchr::memchr_iter(mark, text.as_bytes()).count() > MOST_PARTS;
    if text.len() > MOST_PARTS && marks.iter().any(is_over) {
        Err(Fault::TooManyParts { limit: MOST_PARTS }.into())
    } else {
        Ok(())
    }
}

pub fn may_be_json(format: Option<Format>) -> bool {
    !matches!(
        format,
        Some(
            Format::Webvtt | Format::Srt | Format::TranscriberTrs | Format::Csv | Format::PlainText
        )
    )
}

/// Whether `head` opens a JSON object or array, and not `[SPEAKER_00]:` or `[00:12]`.
pub fn opens_json(head: &[u8]) -> bool {
    let Some(rest) = head.strip_prefix(b"[").map(<[u8]>::trim_ascii_start) else {
        return head.starts_with(b"{");
    };
    let after_number = rest.iter().find(|byte| !byte.is_ascii_digit() && !b"-.".contains(byte));
    rest.starts_with(b"null")
        || matches!(after_number, None | Some(b'{' | b'[' | b']' | b'"' | b','))
}

pub fn calls(bytes: &[u8], first_line: usize, reader: &Reader) -> Result<Vec<Placed>, ReadError> {
    if bytes.iter().take(4096).any(|byte| matches!(byte, 0..=8)) {
        return Err(Fault::Binary.into());
    }
    let text = decode::declared(bytes, transcriber::encoding(bytes));
    // Blank lines were passed over in looking for the first byte; messages still count them.
    let text = "\n".repeat(first_line - 1) + &text.replace("\r\n", "\n").replace('\r', "\n");
    let format = reader.format.map_or_else(|| recognise(&text, reader), Ok)?;
    // A table holds many calls, so only a reader with a limit bounds its rows.
    match format {
        Format::Csv if reader.limit.is_none() => {}
        Format::Csv => check_parts(&text, b"\n")?,
        _ => check_parts(&text, b"\n:<")?,
    }
    let call = match format {
        Format::Csv => return table::calls(&text, &reader.columns),
        Format::Webvtt | Format::Srt => subtitles::call(&text, format)?,
        Format::TranscriberTrs => transcriber::call(&text)?,
        _ => super::speech::call(Format::PlainText, None, plain::turns(&text)),
    };
    Ok(vec![(first_line, Ok(call))])
}

fn recognise(text: &str, reader: &Reader) -> Result<Format, ReadError> {
    let start = text.trim_start();
    let opens_object = |line: &str| {
        line.trim_start_matches([' ', '['])
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim().is_empty() || rest.trim_start().starts_with('"'))
    };
    if start.get(..6).is_some_and(|magic| magic.eq_ignore_ascii_case("WEBVTT")) {
        Ok(Format::Webvtt)
    } else if ["<?xml", "<!", "<Trans", "<html"].iter().any(|opening| start.starts_with(opening)) {
        Ok(Format::TranscriberTrs)
    } else if start.lines().take(8).any(subtitles::is_timing) {
        Ok(Format::Srt)
    } else if table::is_table(text, &reader.columns) {
        Ok(Format::Csv)
    } else if let Some(at) = text.lines().take(20).position(opens_object) {
        Err(Fault::unrecognised("JSON begins here, after other text: remove what is around it")
            .at(at + 1))
    } else if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        Err(Fault::unrecognised(
            "this JSON is a single value, not a call: send an object with `turns`",
        )
        .into())
    } else {
        Ok(Format::PlainText)
    }
}
