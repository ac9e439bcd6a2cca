//! Google's Speech-to-Text, v1 and v2.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::outline::Outline;
use super::{Label, Text, parse, text};
use crate::call::Call;
use crate::formats::speech::{self, Piece};
use crate::formats::time::Time;
use crate::formats::{Fault, ReadError};
use crate::source::Format;

/// A response, bare or inside a long-running operation.
#[derive(Deserialize)]
struct Operation<T> {
    results: Option<T>,
    response: Option<Box<Operation<T>>>,
}

impl<T> Operation<T> {
    fn results(self) -> Option<T> {
        self.results.or_else(|| self.response?.results())
    }
}

/// One file of a v2 batch.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct File<'a> {
    transcript: Option<Operation<Vec<Stretch<'a>>>>,
    #[serde(rename = "inlineResult", alias = "inline_result")]
    inline: Option<Box<File<'a>>>,
    error: Option<Value>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Stretch<'a> {
    #[serde(deserialize_with = "crate::scalar::list", default)]
    alternatives: Vec<Alternative<'a>>,
    #[serde(rename = "channelTag", alias = "channel_tag", default)]
    channel: u32,
    #[serde(
        rename = "resultEndTime",
        alias = "resultEndOffset",
        alias = "result_end_time",
        alias = "result_end_offset",
        default
    )]
    end: Time,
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
    #[serde(
        rename = "startTime",
        alias = "startOffset",
        alias = "start_time",
        alias = "start_offset"
    )]
    start: Time,
    #[serde(rename = "endTime", alias = "endOffset", alias = "end_time", alias = "end_offset")]
    end: Time,
    #[serde(rename = "speakerTag", alias = "speaker_tag")]
    tag: Label,
    #[serde(rename = "speakerLabel", alias = "speaker_label")]
    label: Label,
}

impl Stretch<'_> {
    fn words(&self) -> impl Iterator<Item = Piece<'_>> {
        self.alternatives.iter().take(1).flat_map(|best| &best.words).map(|word| Piece {
            speaker: word.tag.get().filter(|&tag| tag != "0").or(word.label.get()),
            text: text(&word.word),
            // A time of zero is left out.
            start: word.start.0.or(word.end.0.filter(|&end| end < 5.0).map(|_| 0.0)),
            end: word.end.0,
        })
    }

    fn has_speakers(&self) -> bool {
        self.words().any(|word| word.speaker.is_some())
    }
}

pub fn speech(json: &str, outline: &Outline) -> Result<Vec<Call>, ReadError> {
    if outline.has("results.[]")
        || outline.has("response.results.[]")
        || !(outline.has("results") || outline.has("response.results"))
    {
        let stretches = parse::<Operation<Vec<Stretch>>>(json)?.results().unwrap_or_default();
        // Any search result has `results`; ours also have alternatives or times.
        if !stretches.is_empty()
            && stretches
                .iter()
                .all(|stretch| stretch.alternatives.is_empty() && stretch.end.0.is_none())
            || outline.format() != Some(Format::GoogleStt)
        {
            return Err(outline.unknown());
        }
        return Ok(vec![call(None, &stretches)]);
    }
    let files = parse::<Operation<IndexMap<String, File>>>(json)?
        .results()
        .filter(|files| !files.is_empty())
        .ok_or(Fault::Empty)?;
    let call =
        |(name, file): (String, File)| match file.transcript.or_else(|| file.inline?.transcript) {
            Some(transcript) => Ok(call(Some(name), &transcript.results().unwrap_or_default())),
            None => Err(Fault::Job {
                state: format!(
                    "{name:.200} has no inline transcript; error is {:.200}",
                    file.error.unwrap_or_default().to_string()
                ),
            }
            .into()),
        };
    files.into_iter().map(call).collect()
}

fn call(id: Option<String>, stretches: &[Stretch]) -> Call {
    let mut channels = IndexMap::<u32, Vec<&Stretch>>::new();
    let has_speech = |stretch: &&Stretch| {
        stretch
            .alternatives
            .first()
            .is_some_and(|best| !best.words.is_empty() || !text(&best.transcript).is_empty())
    };
    let spoken: Vec<&Stretch> = stretches.iter().filter(has_speech).collect();
    // A last result without a channel may repeat every channel.
    let is_over_all = spoken.last().is_some_and(|last| last.channel == 0);
    for stretch in if is_over_all { without_repeats(&spoken) } else { &spoken } {
        channels.entry(stretch.channel.max(1)).or_default().push(stretch);
    }
    let turns = channels.iter().flat_map(|(channel, stretches)| {
        let mut start = Some(0.0);
        let turns = without_repeats(stretches).iter().flat_map(move |stretch| {
            let mut turns = speech::group_or(
                stretch.words(),
                stretch.alternatives.first().map_or("", |best| text(&best.transcript)),
            );
            if stretch.words().next().is_none() && stretch.end.0.is_some() {
                turns.iter_mut().for_each(|turn| (turn.start, turn.end) = (start, stretch.end.0));
            }
            start = stretch.end.0;
            turns
        });
        turns.map(move |turn| (Some(channel.to_string()), turn))
    });
    speech::call(Format::GoogleStt, id, speech::merge(turns.collect()))
}

/// With diarization, the last result lists every word of the call again, this time with speakers.
fn without_repeats<'a, 'b>(stretches: &'a [&'b Stretch<'b>]) -> &'a [&'b Stretch<'b>] {
    let Some((last, earlier)) = stretches.split_last() else { return stretches };
    let said: foldhash::HashSet<&str> = last.words().map(|word| word.text).collect();
    let before = || earlier.iter().flat_map(|stretch| stretch.words());
    let opening = |word: Piece<'b>| (word.text, word.start);
    let starts_again = before().next().map(opening) == last.words().next().map(opening);
    let repeats = last.has_speakers()
        && (starts_again || !earlier.iter().any(|stretch| stretch.has_speakers()))
        && 10 * before().filter(|word| said.contains(word.text)).count() >= 9 * before().count();
    &stretches[if repeats { earlier.len() } else { 0 }..]
}
