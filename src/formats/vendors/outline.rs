//! Which keys does a document have? One quick pass tells its format, and whether its job finished.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::formats::{Fault, ReadError};
use crate::source::Format;

/// The keys that tell how a job went.
const STATES: [&str; 8] = [
    "status",
    "JobStatus",
    "TranscriptionJobStatus",
    "CallAnalyticsJobStatus",
    "done",
    "error",
    "err_msg",
    "FailureReason",
];
/// The keys whose own keys matter too.
const OPENED: [&str; 5] =
    ["results", "response", "transcript", "TranscriptionJob", "CallAnalyticsJob"];
const MOST_KEYS: usize = 256;

#[derive(Default)]
pub struct Outline {
    /// Paths such as `results.channels`. An array's is also there as `results.[]`.
    keys: Vec<String>,
    states: Vec<(String, Value)>,
}

impl Outline {
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    pub fn format(&self) -> Option<Format> {
        let any = |keys: &str| keys.split(' ').any(|key| self.has(key));
        Some(match () {
            () if any("turns Turns TURNS") => Format::Calltheme,
            () if any("results.transcripts results.items") => Format::AwsTranscribe,
            () if any("Transcript") && any("JobName") => Format::AwsCallAnalytics,
            () if any("Transcript") && any("Participants Version") => Format::AwsContactLens,
            () if any("results.channels") => Format::Deepgram,
            () if any("results.[] response.results totalBilledTime response.totalBilledTime") => {
                Format::GoogleStt
            }
            () if self.keys.iter().any(|key| key.starts_with("results.gs://")) => Format::GoogleStt,
            () if any("entries transcript.transcriptSegments") => Format::GoogleCcai,
            () if any("recognizedPhrases") => Format::AzureBatch,
            () if any("phrases") && any("combinedPhrases") => Format::AzureFast,
            () if any("analysisInput") => Format::AzureConversation,
            () if any("parties") && any("dialog analysis") => Format::Vcon,
            () if any("audio_url") && any("status") => Format::Assemblyai,
            () if any("word_segments") => Format::Whisperx,
            () if any("segments") && any("task") && !any("language") => Format::OpenaiDiarized,
            () if any("segments") || (any("text") && any("task usage logprobs")) => Format::Whisper,
            () if self.keys == ["text"] => Format::Whisper,
            () => return None,
        })
    }

    pub fn check_job(&self) -> Result<(), ReadError> {
        let is_bad = |(key, value): &&(String, Value)| match value {
            Value::Bool(flag) => *flag != (key == "done"),
            Value::String(state) if key.to_lowercase().ends_with("status") => {
                let unfinished = "error failed queued processing in_progress running notstarted pending cancelled";
                unfinished.split(' ').any(|word| state.eq_ignore_ascii_case(word))
            }
            Value::String(message) => !message.is_empty(),
            other => other.is_object(),
        };
        let bad: Vec<String> = self
            .states
            .iter()
            .filter(is_bad)
            .map(|(key, value)| format!("{key} is {:.200}", value.to_string()))
            .collect();
        if bad.is_empty() { Ok(()) } else { Err(Fault::Job { state: bad.join(", ") }.into()) }
    }

    pub fn unknown(&self) -> ReadError {
        let keys: Vec<String> = self
            .keys
            .iter()
            .filter(|key| !key.contains('.'))
            .take(8)
            .map(|key| format!("{key:.40}"))
            .collect();
        let cause = format!(
            "missing field `turns`, and no recogniser's format is known to have the keys [{}]",
            keys.join(", ")
        );
        Fault::unrecognised(format!("JSON of an unknown shape: {cause}")).into()
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

/// The outline of any value, which is empty for a scalar.
struct Inner(Outline);

impl<'de> Deserialize<'de> for Inner {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Outline::default()).map(Self)
    }
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a call: an object with `turns`")
    }
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if self.keys.len() > MOST_KEYS {
                map.next_value::<IgnoredAny>()?;
                continue;
            } else if OPENED.contains(&key.as_str()) {
                let Inner(inner) = map.next_value()?;
                self.keys.extend(
                    inner.keys.iter().take(MOST_KEYS / 8).map(|inner| format!("{key}.{inner}")),
                );
                self.states.extend(inner.states);
            } else if STATES.contains(&key.as_str()) {
                self.states.push((key.clone(), map.next_value()?));
            } else {
                map.next_value::<IgnoredAny>()?;
            }
            self.keys.push(key);
        }
        Ok(self)
    }
    fn visit_seq<A: SeqAccess<'de>>(mut self, items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items)?;
        self.keys.push("[]".into());
        Ok(self)
    }
    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }
    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}
