//! Where did a call come from?

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A transcript format.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is named after its format")]
pub enum Format {
    #[default]
    Calltheme,
    AwsTranscribe,
    AwsCallAnalytics,
    AwsContactLens,
    Deepgram,
    Assemblyai,
    GoogleStt,
    GoogleCcai,
    AzureBatch,
    AzureFast,
    AzureConversation,
    Whisper,
    Whisperx,
    OpenaiDiarized,
    Vcon,
    Webvtt,
    Srt,
    TranscriberTrs,
    #[serde(alias = "tsv")]
    #[value(alias = "tsv")]
    Csv,
    #[serde(alias = "text")]
    #[value(alias = "text")]
    PlainText,
}

/// How a call was read. Its answer repeats this.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// The transcript's format.
    pub format: Format,
    /// What the reader had to put right or could not do.
    pub warnings: Vec<&'static str>,
}
