//! Whisper, WhisperX and OpenAI's transcriptions.

use serde::Deserialize;

use super::{Label, Text, parse, text};
use crate::call::Call;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::formats::{Fault, ReadError};
use crate::source::Format;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Transcription<'a> {
    segments: Option<Vec<Segment<'a>>>,
    text: Option<Text<'a>>,
}

#[derive(Deserialize)]
struct Segment<'a> {
    #[serde(borrow)]
    text: Text<'a>,
    #[serde(default)]
    start: Time,
    #[serde(default)]
    end: Time,
    #[serde(default)]
    speaker: Label,
}

pub fn call(json: &str, format: Format) -> Result<Call, ReadError> {
    let transcription: Transcription = parse(json)?;
    let turns = match &transcription.segments {
        None if transcription.text.is_none() => {
            return Err(Fault::field("the call", "missing field `segments`").into());
        }
        Some(segments) if !segments.is_empty() => {
            let piece = |Segment { text, start, end, speaker }: &Segment| {
                Piece { speaker: speaker.get(), text: &text.0, start: start.0, end: end.0 }.turn()
            };
            segments.iter().map(piece).collect()
        }
        _ => speech::group_or([], text(&transcription.text)),
    };
    Ok(speech::call(format, None, turns))
}
