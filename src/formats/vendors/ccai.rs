//! Google's CCAI Insights: a conversation to upload, or one that the API gives back.

use serde::Deserialize;

use super::outline::Outline;
use super::{Label, parse};
use crate::call::{Call, Role, Turn};
use crate::formats::ReadError;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::source::Format;

#[derive(Deserialize)]
struct Resource {
    transcript: Entries,
}

#[derive(Deserialize)]
struct Entries {
    #[serde(alias = "transcriptSegments")]
    entries: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    text: Option<String>,
    role: Label,
    user_id: Label,
    #[serde(rename = "segmentParticipant")]
    participant: Option<Box<Entry>>,
    #[serde(rename = "channelTag")]
    channel: Label,
    start_timestamp_usec: Time,
    #[serde(rename = "messageTime")]
    date: Time,
    words: Vec<Word>,
}

/// A time of zero is left out.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Word {
    start_offset: Time,
    end_offset: Time,
}

pub fn call(json: &str, outline: &Outline) -> Result<Call, ReadError> {
    let Entries { entries } =
        if outline.has("transcript") { parse::<Resource>(json)?.transcript } else { parse(json)? };
    // Empty text is left out too, but entries with none at all are some other list.
    if !entries.is_empty() && entries.iter().all(|entry| entry.text.is_none()) {
        return Err(outline.unknown());
    }
    let has_offsets = entries.iter().any(|entry| !entry.words.is_empty());
    let turns = entries.iter().map(|entry| {
        let role = entry.role.get().or_else(|| entry.participant.as_ref()?.role.get());
        let channel = entry.channel.get().filter(|&channel| channel != "0");
        let offset = entry.words.first().map(|word| word.start_offset.0.unwrap_or(0.0));
        let moment = entry.start_timestamp_usec.0.map(|micros| micros / 1e6).or(entry.date.0);
        let piece = Piece {
            speaker: role
                .filter(|role| Role::named_by(role).is_some())
                .or(entry.user_id.get())
                .or(channel),
            text: entry.text.as_deref().unwrap_or_default(),
            start: if has_offsets { offset } else { moment },
            end: entry.words.last().and_then(|word| word.end_offset.0),
        };
        piece.turn()
    });
    let mut turns: Vec<Turn> = turns.collect();
    if !has_offsets {
        speech::from_zero(&mut turns);
    }
    Ok(speech::call(Format::GoogleCcai, None, turns))
}
