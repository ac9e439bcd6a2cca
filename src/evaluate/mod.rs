//! How good is a model?

mod compare;
mod measures;

use rayon::prelude::*;

pub use self::compare::{CompareError, Comparison, compare};
pub use self::measures::{Confusion, Coverage, Evaluation, ThemeResult};
use crate::call::{Call, InvalidCall};
use crate::model::{Abstention, Model, Options};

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
struct Outcome<'a> {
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
        let outcomes: Vec<_> =
            calls.par_iter().enumerate().map(|(at, call)| self.outcome(call, at + 1)).collect();
        let outcomes: Vec<Outcome> = outcomes.into_iter().collect::<Result<_, _>>()?;
        Ok(Evaluation::new(&outcomes, &self.themes().collect::<Vec<_>>()))
    }

    fn outcome<'a>(&'a self, call: &'a Call, number: usize) -> Result<Outcome<'a>, EvaluateError> {
        let answer = self
            .classify(call, &Options::default())
            .map_err(|cause| EvaluateError::InvalidCall { number, cause })?;
        Ok(Outcome {
            truth: call.theme.as_deref().ok_or(EvaluateError::NoTheme { number })?,
            predicted: answer.themes.first().map(|best| best.theme),
            confidence: answer.confidence.into(),
            abstained: answer.abstained,
        })
    }
}
