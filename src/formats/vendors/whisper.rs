//! Whisper, WhisperX and OpenAI's transcriptions.

use serde::Deserialize;

use super::{Label, Text, parse, text};
use crate::call::{Call, Turn};
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::formats::{Fault, ReadError};
use crate::source::Format;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Transcription<'a> {
    segments: Option<Vec<Part<'a>>>,
    words: Option<Vec<Part<'a>>>,
    text: Option<Text<'a>>,
}

/// A segment or a word.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Part<'a> {
    #[serde(alias = "word")]
    text: Text<'a>,
    #[serde(default)]
    start: Time,
    #[serde(default)]
    end: Time,
    #[serde(default)]
    speaker: Label,
    words: Option<Vec<Part<'a>>>,
}

impl Part<'_> {
    fn piece(&self) -> Piece<'_> {
        let Self { text, start, end, speaker, .. } = self;
        Piece { speaker: speaker.get(), text: &text.0, start: start.0, end: end.0 }
    }

    /// WhisperX gives a segment to whoever says most of it, and each word to its own speaker.
    fn turns(&self) -> Vec<Turn> {
        let words = self.words.iter().flatten().map(Self::piece);
        if words.clone().any(|word| word.speaker.is_some() && word.speaker != self.speaker.get()) {
            speech::group(words)
        } else {
            vec![self.piece().turn()]
        }
    }
}

pub fn call(json: &str, format: Format) -> Result<Call, ReadError> {
    let Transcription { segments, words, text: whole } = parse(json)?;
    let turns = match segments {
        None if whole.is_none() => {
            return Err(Fault::field("the call", "missing field `segments`").into());
        }
        Some(segments) if !segments.is_empty() => segments.iter().flat_map(Part::turns).collect(),
        _ => speech::group_or(words.iter().flatten().map(Part::piece), text(&whole)),
    };
    Ok(speech::call(format, None, turns))
}
