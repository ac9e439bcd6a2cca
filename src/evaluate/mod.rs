//! How good is a model?

mod compare;
mod findings;
mod measures;
mod report;

use foldhash::HashMap;
use rayon::prelude::*;

pub use self::compare::{Comparison, compare};
pub use self::findings::{Mistake, Reliability, ViewShare};
pub use self::measures::{Confusion, Coverage, Evaluation, ThemeResult};
use crate::call::{Call, InvalidCall};
use crate::model::{Abstention, Model, Options, theme_key};

/// Why calls could not be evaluated.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum EvaluateError {
    #[error("there are no calls to evaluate")]
    NoCalls,
    #[error("call {number} has no theme: evaluation needs a `theme` on every call")]
    NoTheme { number: usize },
    #[error("call {number}: {cause}")]
    InvalidCall { number: usize, cause: InvalidCall },
}

/// What a model made of one labelled call.
#[derive(Clone, Default)]
struct Outcome<'a> {
    id: Option<&'a str>,
    /// Each view's share of the best theme's score.
    shares: Vec<(&'a str, f32)>,
    truth: &'a str,
    /// The best theme, abstained or not; `None` for a call with no speech.
    predicted: Option<&'a str>,
    confidence: f64,
    abstained: Option<Abstention>,
}

impl Outcome<'_> {
    fn is_right(&self) -> bool {
        self.predicted == Some(self.truth)
    }
}

impl Model {
    /// Measures the model on labelled calls that it was not trained on.
    pub fn evaluate(&self, calls: &[Call]) -> Result<Evaluation, EvaluateError> {
        if calls.is_empty() {
            return Err(EvaluateError::NoCalls);
        }
        let spellings: HashMap<String, &str> =
            self.themes().map(|theme| (theme_key(theme), theme)).collect();
        let outcomes: Vec<_> = calls
            .par_iter()
            .enumerate()
            .map(|(at, call)| self.outcome(call, at + 1, &spellings))
            .collect();
        let outcomes: Vec<Outcome> = outcomes.into_iter().collect::<Result<_, _>>()?;
        Ok(Evaluation::new(&outcomes, &self.themes().collect::<Vec<_>>()))
    }

    fn outcome<'a>(
        &'a self,
        call: &'a Call,
        number: usize,
        spellings: &HashMap<String, &'a str>,
    ) -> Result<Outcome<'a>, EvaluateError> {
        let answer = self
            .classify(call, &Options::default())
            .map_err(|cause| EvaluateError::InvalidCall { number, cause })?;
        let theme = call.theme.as_deref().map(str::trim).filter(|theme| !theme.is_empty());
        let theme = theme.ok_or(EvaluateError::NoTheme { number })?;
        Ok(Outcome {
            id: call.id.as_deref(),
            shares: answer.contributions.iter().map(|part| (part.view, part.share)).collect(),
            truth: spellings.get(&theme_key(theme)).unwrap_or(&theme),
            predicted: answer.themes.first().map(|best| best.theme),
            confidence: answer.confidence.into(),
            abstained: answer.abstained,
        })
    }
}
