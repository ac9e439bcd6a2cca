//! What does a model say about a call?

use serde::Serialize;
use utoipa::ToSchema;

use crate::call::Span;
use crate::source::Format;
use crate::views::RoleSource;

/// A call's theme, and the arithmetic behind it: `baseline` plus the `contributions` equals the
/// score of `themes[0]`.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Answer<'a> {
    /// The call's own id.
    pub id: Option<&'a str>,
    /// The name of the model that answered.
    pub model: &'a str,
    /// A checksum of that model's contents.
    pub model_version: &'a str,
    /// Why the customer called; null when the model abstains.
    pub theme: Option<&'a str>,
    /// The probability of the best theme.
    pub confidence: f32,
    /// Why there is no theme.
    pub abstained: Option<Abstention>,
    /// The best themes, best first; empty when there was no speech.
    pub themes: Vec<ThemeScore<'a>>,
    /// The part of the best theme's score that owes nothing to this call.
    pub baseline: f32,
    /// Each view's part of the best theme's score.
    pub contributions: Vec<Contribution<'a>>,
    /// What was read.
    pub input: Input,
    /// Reasons to take care with this answer.
    pub warnings: Vec<&'a str>,
}

/// Why a model gave no theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Abstention {
    /// The call has no words.
    NoSpeech,
    /// Too few of its words are known: it is in another language, or about something else.
    UnfamiliarWords,
    /// The best theme is not likely enough.
    LowConfidence,
}

/// One theme's standing.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ThemeScore<'a> {
    /// The theme's name.
    pub theme: &'a str,
    /// From 0 to 1.
    pub probability: f32,
    /// Centred on the mean over all themes.
    pub score: f32,
}

/// What one view adds to the best theme's score.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Contribution<'a> {
    /// The view's name.
    pub view: &'a str,
    /// Positive when the view argues for the theme.
    pub score: f32,
    /// The size of `score` as a share of all views' sizes, from 0 to 1.
    pub share: f32,
    /// With `explain`, the view's strongest features, for or against the theme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Vec<Evidence>>,
}

/// One feature's part in a contribution.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Evidence {
    /// A word or pair, a run of turns, a range of a measure, an entity's `type` or `type=value`, or
    /// for `meaning` a turn.
    pub feature: String,
    /// What it adds to the view's score.
    pub score: f32,
    /// Where the call has it, up to 50 times. Turn patterns and timings have no text to point at.
    pub spans: Vec<Span>,
}

/// What was read from a call.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Input {
    /// The transcript's format.
    pub format: Format,
    /// How many turns it has.
    pub turns: usize,
    /// How many words it has.
    pub words: usize,
    /// The share of those words that the model does not know.
    pub unknown_words: f32,
    /// How the roles were settled.
    pub roles: RoleSource,
}
