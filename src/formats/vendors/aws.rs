//! Amazon Transcribe, Call Analytics and Connect Contact Lens.

use serde::Deserialize;

use super::{Label, Text, parse, text};
use crate::call::{Call, Role, Turn};
use crate::formats::ReadError;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::source::Format;

#[derive(Deserialize)]
struct Job<'a> {
    #[serde(rename = "jobName", default)]
    name: Label,
    #[serde(borrow)]
    results: Results<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Results<'a> {
    transcripts: Vec<Item<'a>>,
    items: Vec<Item<'a>>,
    audio_segments: Vec<Item<'a>>,
    speaker_labels: Option<Labels<'a>>,
    channel_labels: Option<Labels<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Labels<'a> {
    segments: Vec<Item<'a>>,
    channels: Vec<Channel<'a>>,
}

#[derive(Deserialize)]
struct Channel<'a> {
    channel_label: String,
    #[serde(borrow, default)]
    items: Vec<Item<'a>>,
}

/// A word, a punctuation mark or a segment.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Item<'a> {
    start_time: Time,
    end_time: Time,
    speaker_label: Option<Text<'a>>,
    channel_label: Option<Text<'a>>,
    transcript: Option<Text<'a>>,
    alternatives: Vec<Alternative<'a>>,
}

#[derive(Deserialize)]
struct Alternative<'a> {
    #[serde(borrow)]
    content: Option<Text<'a>>,
}

impl Item<'_> {
    fn piece(&self) -> Piece<'_> {
        Piece {
            speaker: self
                .speaker_label
                .as_ref()
                .or(self.channel_label.as_ref())
                .map(|label| &*label.0),
            text: text(self.alternatives.first().map_or(&self.transcript, |best| &best.content)),
            start: self.start_time.0,
            end: self.end_time.0,
        }
    }
}

pub fn transcribe(json: &str) -> Result<Call, ReadError> {
    let Job { name, results } = parse(json)?;
    let channels = results.channel_labels.unwrap_or_default().channels;
    let mut segments = results.speaker_labels.unwrap_or_default().segments;
    segments
        .sort_by(|a, b| a.start_time.0.unwrap_or(0.0).total_cmp(&b.start_time.0.unwrap_or(0.0)));
    // Older files say who spoke only in the segments.
    let speaker_at = |start: f64| {
        let after = segments
            .partition_point(|segment| segment.start_time.0.is_none_or(|time| time <= start));
        segments.get(after.saturating_sub(1))?.piece().speaker
    };
    let ready_made = results.audio_segments.iter().map(Item::piece);

    let turns = if ready_made.clone().any(|segment| segment.speaker.is_some()) {
        ready_made.map(Piece::turn).collect()
    } else if !channels.is_empty() {
        let words = channels.iter().map(|channel| {
            channel
                .items
                .iter()
                .map(|item| Piece { speaker: Some(&channel.channel_label), ..item.piece() })
        });
        words.flat_map(speech::group).collect()
    } else if !results.items.is_empty() {
        let words = results.items.iter().map(Item::piece);
        speech::group(words.map(|word| Piece {
            speaker: word.speaker.or_else(|| speaker_at(word.start?)),
            ..word
        }))
    } else {
        let whole = if results.audio_segments.is_empty() {
            &results.transcripts
        } else {
            &results.audio_segments
        };
        whole.iter().map(|item| item.piece().turn()).collect()
    };
    Ok(speech::call(Format::AwsTranscribe, name.0, turns))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Analysis {
    #[serde(default)]
    job_name: Label,
    #[serde(default)]
    participants: Vec<Entry>,
    transcript: Vec<Entry>,
}

/// A turn or a participant.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Entry {
    participant_id: Label,
    participant_role: Label,
    content: Option<String>,
    begin_offset_millis: Time,
    end_offset_millis: Time,
    absolute_time: Time,
}

pub fn analytics(json: &str, format: Format) -> Result<Call, ReadError> {
    let Analysis { job_name, participants, transcript } = parse(json)?;
    let roles: foldhash::HashMap<_, _> = participants
        .iter()
        .map(|who| (who.participant_id.get(), who.participant_role.get()))
        .collect();
    let turns = transcript.iter().map(|entry| {
        let role = entry
            .participant_role
            .get()
            .or_else(|| *roles.get(&Some(entry.participant_id.get()?))?);
        let piece = Piece {
            speaker: entry.participant_id.get().or(role),
            text: entry.content.as_deref().unwrap_or_default(),
            start: entry.begin_offset_millis.millis().or(entry.absolute_time.0),
            end: entry.end_offset_millis.millis(),
        };
        Turn { role: role.and_then(Role::named_by), ..piece.turn() }
    });
    let mut turns: Vec<Turn> = turns.collect();
    if transcript.iter().any(|entry| entry.absolute_time.0.is_some()) {
        speech::from_zero(&mut turns);
    }
    Ok(speech::call(format, job_name.0, turns))
}
