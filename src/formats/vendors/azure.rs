//! Azure's batch and fast transcriptions, and the Language service's conversations.

use serde::Deserialize;

use super::{Label, parse};
use crate::call::{Call, Role, Turn};
use crate::formats::ReadError;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::source::Format;

const TICKS_A_SECOND: f64 = 1e7;

#[derive(Deserialize)]
struct Transcription {
    #[serde(alias = "recognizedPhrases")]
    phrases: Vec<Phrase>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Phrase {
    channel: Label,
    speaker: Label,
    text: Option<String>,
    n_best: Vec<Wording>,
    offset: Time,
    duration: Time,
    offset_in_ticks: Time,
    duration_in_ticks: Time,
    offset_milliseconds: Time,
    duration_milliseconds: Time,
}

#[derive(Deserialize)]
struct Wording {
    display: Option<String>,
    lexical: Option<String>,
}

pub fn phrases(json: &str, format: Format) -> Result<Call, ReadError> {
    let Transcription { phrases } = parse(json)?;
    // Batch writes the plain field as ISO 8601, and early fast transcriptions as milliseconds.
    let seconds = |ticks: Time, millis: Time, plain: Time| {
        let plain = if format == Format::AzureBatch { plain.0 } else { plain.millis() };
        ticks.0.map(|ticks| ticks / TICKS_A_SECOND).or(millis.millis()).or(plain)
    };
    let turns = phrases.into_iter().map(|phrase| {
        let best = phrase.n_best.into_iter().next().and_then(|best| best.display.or(best.lexical));
        let start = seconds(phrase.offset_in_ticks, phrase.offset_milliseconds, phrase.offset);
        let length =
            seconds(phrase.duration_in_ticks, phrase.duration_milliseconds, phrase.duration);
        let text = &phrase.text.or(best).unwrap_or_default();
        let end = start.zip(length).map(|(start, length)| start + length);
        (phrase.channel.0, Piece { speaker: phrase.speaker.get(), text, start, end }.turn())
    });
    Ok(speech::call(format, None, speech::merge(turns.collect())))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    analysis_input: Input,
}

#[derive(Deserialize)]
struct Input {
    conversations: Vec<Conversation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Conversation {
    #[serde(default)]
    id: Label,
    conversation_items: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    participant_id: Label,
    role: Label,
    text: Option<String>,
    lexical: Option<String>,
    audio_timings: Option<Vec<WordTiming>>,
}

/// In ticks.
#[derive(Deserialize)]
struct WordTiming {
    offset: f64,
    duration: f64,
}

pub fn conversations(json: &str) -> Result<Vec<Call>, ReadError> {
    let turn = |item: Item| Turn {
        role: item.role.get().and_then(Role::named_by),
        speaker: item.participant_id.0,
        text: item.text.filter(|text| !text.is_empty()).or(item.lexical).unwrap_or_default(),
        start: item.audio_timings.iter().flatten().next().map(|word| word.offset / TICKS_A_SECOND),
        end: item
            .audio_timings
            .iter()
            .flatten()
            .last()
            .map(|word| (word.offset + word.duration) / TICKS_A_SECOND),
        ..Turn::default()
    };
    let call = |Conversation { id, conversation_items }| {
        speech::call(
            Format::AzureConversation,
            id.0,
            conversation_items.into_iter().map(turn).collect(),
        )
    };
    let conversations = parse::<Request>(json)?.analysis_input.conversations;
    if conversations.is_empty() {
        return Err(crate::formats::Fault::Empty.into());
    }
    Ok(conversations.into_iter().map(call).collect())
}
