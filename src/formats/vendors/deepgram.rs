//! Deepgram. Its words are read, since one utterance can hold several speakers.

use serde::Deserialize;

use super::{Label, Text, parse, text};
use crate::call::Call;
use crate::formats::ReadError;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::source::Format;

#[derive(Deserialize)]
struct Response<'a> {
    metadata: Option<Metadata>,
    #[serde(borrow)]
    results: Results<'a>,
}

#[derive(Deserialize)]
struct Metadata {
    request_id: Option<String>,
}

#[derive(Deserialize)]
struct Results<'a> {
    #[serde(borrow)]
    channels: Vec<Channel<'a>>,
}

#[derive(Deserialize)]
struct Channel<'a> {
    #[serde(borrow, default)]
    alternatives: Vec<Alternative<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Alternative<'a> {
    transcript: Option<Text<'a>>,
    words: Vec<Word<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Word<'a> {
    word: Option<Text<'a>>,
    punctuated_word: Option<Text<'a>>,
    start: Time,
    end: Time,
    speaker: Label,
}

pub fn call(json: &str) -> Result<Call, ReadError> {
    let Response { metadata, results } = parse(json)?;
    let best = results
        .channels
        .iter()
        .enumerate()
        .filter_map(|(channel, rivals)| Some((channel, rivals.alternatives.first()?)));
    let turns = best.flat_map(|(channel, best)| {
        let words = best.words.iter().map(|word| Piece {
            speaker: word.speaker.get(),
            text: text(if word.punctuated_word.is_some() {
                &word.punctuated_word
            } else {
                &word.word
            }),
            start: word.start.0,
            end: word.end.0,
        });
        speech::group_or(words, text(&best.transcript))
            .into_iter()
            .map(move |turn| (Some(channel.to_string()), turn))
    });
    Ok(speech::call(
        Format::Deepgram,
        metadata.and_then(|metadata| metadata.request_id),
        speech::merge(turns.collect()),
    ))
}
