//! vCon, the IETF's container for conversations.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::outline::Outline;
use super::{Label, parse};
use crate::call::{Call, Role, Turn};
use crate::formats::time::Time;
use crate::formats::{Fault, ReadError, decode, plain, speech, subtitles};
use crate::source::Format;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Vcon<'a> {
    #[serde(default)]
    uuid: Label,
    parties: Vec<Party>,
    #[serde(default)]
    dialog: Vec<Part<'a>>,
    #[serde(default)]
    analysis: Vec<Part<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Party {
    name: Label,
    role: Label,
    meta: Option<Box<Party>>,
}

/// A dialog or an analysis.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Part<'a> {
    r#type: String,
    body: Option<&'a RawValue>,
    encoding: Option<String>,
    #[serde(alias = "mimetype")]
    mediatype: Option<String>,
    url: Option<String>,
    start: Time,
    duration: Time,
    originator: Value,
    parties: Value,
    dialog: Value,
}

impl Part<'_> {
    fn is_written(&self) -> bool {
        self.r#type == "text" && self.body.is_some()
    }

    /// The body as text, which may itself be JSON.
    fn content(&self) -> Result<Option<String>, ReadError> {
        let Some(raw) = self.body.map(RawValue::get) else { return Ok(None) };
        let text: String = if raw.starts_with('"') { parse(raw)? } else { raw.into() };
        if self.encoding.as_deref() != Some("base64url") {
            return Ok(Some(text));
        }
        let bytes = URL_SAFE_NO_PAD
            .decode(text.trim_end_matches('='))
            .map_err(|_| Fault::field("body", "it is not base64url"))?;
        Ok(Some(decode::text(&bytes).into_owned()))
    }
}

/// An index, or those in a list or in a list of lists.
fn indexes(value: &Value) -> Vec<usize> {
    let own = value.as_u64().map(|index| index as usize);
    own.into_iter().chain(value.as_array().into_iter().flatten().flat_map(indexes)).collect()
}

pub fn call(json: &str) -> Result<Call, ReadError> {
    let Vcon { uuid, parties, dialog, analysis } = parse(json)?;
    let first = dialog.iter().filter_map(|part| part.start.0).fold(f64::INFINITY, f64::min);
    let start = |index: usize| Some(dialog.get(index)?.start.0? - first);
    let is_written = |index: &usize| dialog.get(*index).is_some_and(Part::is_written);
    let recording = dialog.iter().position(|part| !part.is_written()).unwrap_or(0);

    // Other analyses repeat or summarise the speech, as does a second transcript of one dialog.
    let (mut transcribed, mut read) = (Vec::new(), foldhash::HashSet::default());
    for (at, part) in analysis.iter().enumerate().filter(|(_, part)| part.r#type == "transcript") {
        let mut covered = indexes(&part.dialog);
        covered.extend(covered.is_empty().then_some(recording));
        let is_new = covered.iter().any(|index| !is_written(index) && !read.contains(index));
        if let Some(body) = part.content()?.filter(|_| is_new) {
            let mut more = transcript(&body)
                .map_err(|error| Fault::field(format!("analysis[{at}].body"), error.fault))?;
            speech::shift(&mut more, start(covered[0]).unwrap_or(0.0));
            transcribed.extend(more);
            read.extend(covered);
        }
    }
    let mut turns = Vec::new();
    for (index, part) in dialog.iter().enumerate().filter(|(_, part)| part.is_written()) {
        let Some(text) = part.content()?.filter(|_| read.insert(index)) else { continue };
        if part.mediatype.as_deref().is_some_and(|kind| kind.starts_with("multipart/")) {
            let advice = "a multipart message is not read: give its text as text/plain";
            return Err(Fault::field(format!("dialog[{index}].body"), advice).into());
        }
        let number = [&part.originator, &part.parties].into_iter().flat_map(indexes).next();
        let party = number.and_then(|number| parties.get(number));
        let role =
            party.and_then(|party| party.role.get().or_else(|| party.meta.as_ref()?.role.get()));
        turns.push(Turn {
            speaker: party
                .and_then(|party| party.name.0.clone())
                .or(number.map(|number| number.to_string())),
            role: role.and_then(Role::named_by),
            text: text.trim().into(),
            start: start(index),
            duration: part.duration.0,
            ..Turn::default()
        });
    }
    turns.extend(transcribed);
    let is_elsewhere = |part: &Part| part.r#type == "recording" || part.url.is_some();
    if read.is_empty() && dialog.iter().any(is_elsewhere) {
        return Err(Fault::Job {
            state: "this vCon has a recording or a link, and no transcript".into(),
        }
        .into());
    }
    Ok(speech::call(Format::Vcon, uuid.0, turns))
}

/// A vendor's own format, subtitles, or unattributed text.
fn transcript(body: &str) -> Result<Vec<Turn>, ReadError> {
    #[derive(Deserialize)]
    struct Bare {
        #[serde(alias = "text")]
        transcript: String,
    }
    if !crate::formats::detect::opens_json(body.trim_start().as_bytes()) {
        let has_cues = body.lines().take(8).any(subtitles::is_timing);
        return Ok(if has_cues {
            subtitles::call(body, Format::Webvtt)?.turns
        } else {
            plain::turns(body)
        });
    }
    let outline: Outline = parse(body)?;
    match outline.format() {
        Some(Format::Vcon) => Err(Fault::unrecognised("a vCon inside a vCon is not read").into()),
        Some(_) => Ok(super::calls(body, None)?.into_iter().flat_map(|call| call.turns).collect()),
        None => parse(body)
            .map(|bare: Bare| plain::turns(&bare.transcript))
            .map_err(|_| outline.unknown()),
    }
}
