//! AssemblyAI. Times are milliseconds.

use serde::Deserialize;

use super::{Label, Text, parse, text};
use crate::call::Call;
use crate::formats::ReadError;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::source::Format;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Transcript<'a> {
    #[serde(default)]
    id: Label,
    #[serde(deserialize_with = "Option::deserialize")]
    text: Option<Text<'a>>,
    utterances: Option<Vec<Stretch<'a>>>,
    words: Option<Vec<Stretch<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Stretch<'a> {
    text: Option<Text<'a>>,
    start: Time,
    end: Time,
    speaker: Label,
    channel: Label,
}

impl Stretch<'_> {
    fn piece(&self) -> Piece<'_> {
        let speaker = self.speaker.get().or(self.channel.get());
        Piece {
            speaker,
            text: text(&self.text),
            start: self.start.millis(),
            end: self.end.millis(),
        }
    }
}

pub fn call(json: &str) -> Result<Call, ReadError> {
    let transcript: Transcript = parse(json)?;
    let turns = match transcript.utterances.filter(|utterances| !utterances.is_empty()) {
        Some(utterances) => utterances.iter().map(|utterance| utterance.piece().turn()).collect(),
        None => speech::group_or(
            transcript.words.iter().flatten().map(Stretch::piece),
            text(&transcript.text),
        ),
    };
    Ok(speech::call(Format::Assemblyai, transcript.id.0, turns))
}
