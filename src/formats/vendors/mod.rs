//! Whose JSON is this? Each vendor's file maps only the fields that it uses.

mod assemblyai;
mod aws;
mod azure;
mod ccai;
mod deepgram;
mod google;
mod outline;
mod vcon;
mod whisper;

use std::borrow::Cow;

use serde::Deserialize;

use self::outline::Outline;
use super::error::ReadError;
use super::json::parse;
use crate::call::Call;
use crate::source::Format;

pub fn calls(text: &str, format: Option<Format>) -> Result<Vec<Call>, ReadError> {
    let outline: Outline = parse(text)?;
    let recognised = outline.format();
    if recognised != Some(Format::Calltheme) {
        outline.check_job()?;
    }
    let format = format.or(recognised).ok_or_else(|| outline.unknown())?;
    let call = match format {
        Format::AzureConversation => return azure::conversations(text),
        Format::GoogleStt => return google::speech(text, &outline),
        Format::AwsTranscribe => aws::transcribe(text),
        Format::AwsCallAnalytics | Format::AwsContactLens => aws::analytics(text, format),
        Format::Deepgram => deepgram::call(text),
        Format::Assemblyai => assemblyai::call(text),
        Format::GoogleCcai => ccai::call(text, &outline),
        Format::AzureBatch | Format::AzureFast => azure::phrases(text, format),
        Format::Whisper | Format::Whisperx | Format::OpenaiDiarized => whisper::call(text, format),
        Format::Vcon => vcon::call(text),
        _ => parse(text),
    };
    Ok(vec![call?])
}

/// A speaker, channel or id, written as a string or a number.
#[derive(Clone, Default, Deserialize)]
struct Label(#[serde(deserialize_with = "crate::scalar::label")] Option<String>);

impl Label {
    fn get(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

/// Text that is borrowed from the document unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

fn text<'a>(text: &'a Option<Text>) -> &'a str {
    text.as_ref().map_or("", |text| &text.0)
}
