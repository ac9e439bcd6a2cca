//! Where is a model over-confident, and what do its answers rest on?

use indexmap::IndexMap;
use serde::Serialize;

use super::Outcome;

const BINS: usize = 10;
const MISTAKES: usize = 15;

/// The calls in one range of confidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reliability {
    /// How many there are.
    pub calls: usize,
    /// Their mean confidence.
    pub confidence: f64,
    /// The share that were right.
    pub accuracy: f64,
}

/// One wrong answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mistake {
    /// The call's position among those evaluated, from 0.
    pub call: usize,
    /// The call's id.
    pub id: Option<String>,
    /// Its label.
    pub theme: String,
    /// The theme answered.
    pub predicted: String,
    /// The confidence in that answer.
    pub confidence: f64,
}

/// How much one view counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ViewShare {
    /// The view's name.
    pub view: String,
    /// Its mean share, over the calls that have speech.
    pub share: f64,
}

pub fn reliability(outcomes: &[Outcome]) -> Vec<Reliability> {
    let mut bins = [(0, 0.0, 0.0); BINS];
    for outcome in outcomes {
        let (calls, confidence, right) =
            &mut bins[((outcome.confidence * BINS as f64) as usize).min(BINS - 1)];
        *calls += 1;
        *confidence += outcome.confidence;
        *right += f64::from(outcome.is_right());
    }
    let used = bins.into_iter().filter(|bin| bin.0 > 0);
    used.map(|(calls, confidence, right)| Reliability {
        calls,
        confidence: confidence / calls as f64,
        accuracy: right / calls as f64,
    })
    .collect()
}

pub fn mistakes(outcomes: &[Outcome]) -> Vec<Mistake> {
    let mut wrong: Vec<_> =
        outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.is_right()).collect();
    wrong.sort_by(|a, b| b.1.confidence.total_cmp(&a.1.confidence));
    let mistakes = wrong.into_iter().filter_map(
        |(call, &Outcome { id, truth, predicted, confidence, .. })| {
            Some(Mistake {
                call,
                id: id.map(Into::into),
                theme: truth.into(),
                predicted: predicted?.into(),
                confidence,
            })
        },
    );
    mistakes.take(MISTAKES).collect()
}

pub fn view_shares(outcomes: &[Outcome]) -> Vec<ViewShare> {
    let spoken = outcomes.iter().filter(|outcome| outcome.predicted.is_some()).count() as f64;
    let mut shares = IndexMap::<&str, f64>::new();
    for &(view, share) in outcomes.iter().flat_map(|outcome| &outcome.shares) {
        *shares.entry(view).or_default() += f64::from(share) / spoken;
    }
    shares.into_iter().map(|(view, share)| ViewShare { view: view.into(), share }).collect()
}
