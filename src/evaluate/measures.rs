//! Which figures describe a set of answers?

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rand::RngExt;
use rayon::prelude::*;
use serde::Serialize;

use super::Outcome;
use super::findings::{self, Mistake, Reliability, ViewShare};
use crate::math::stream;
use crate::model::Abstention;

const CONFUSIONS: usize = 10;
const THRESHOLDS: [f64; 8] = [0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];
const RESAMPLES: usize = 200;

/// A model's results on labelled calls. Shares run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// How many calls were scored.
    pub calls: usize,
    /// The share whose best theme was right, abstained or not.
    pub accuracy: f64,
    /// The 95% Wilson interval of the accuracy.
    pub accuracy_interval: [f64; 2],
    /// The mean F1 of the themes that were true or answered.
    pub macro_f1: f64,
    /// The 95% bootstrap interval of the macro F1.
    pub macro_f1_interval: [f64; 2],
    /// The mean gap between confidence and accuracy, over ten bins of confidence.
    pub calibration_error: f64,
    /// Those bins, where they hold any call.
    pub reliability: Vec<Reliability>,
    /// How many calls got no theme.
    pub abstained: usize,
    /// The accuracy on the calls that got a theme.
    pub accuracy_when_answered: f64,
    /// What each setting of `min_confidence` would give.
    pub coverage: Vec<Coverage>,
    /// Each theme's results, in alphabetical order.
    pub themes: Vec<ThemeResult>,
    /// The commonest mistakes.
    pub confusions: Vec<Confusion>,
    #[serde(skip)]
    pub(super) all_confusions: Vec<Confusion>,
    /// The wrong answers that the model was surest of. Often the label is what is wrong.
    pub mistakes: Vec<Mistake>,
    /// Each view's mean share of the answers' scores.
    pub views: Vec<ViewShare>,
    /// Themes of these calls that the model was not trained on. Their calls count as errors.
    pub unknown_themes: Vec<String>,
}

/// The result of abstaining below one confidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// The setting.
    pub min_confidence: f64,
    /// The share of calls that would get a theme.
    pub coverage: f64,
    /// The accuracy on those calls.
    pub accuracy: f64,
}

/// One theme's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ThemeResult {
    /// The theme's name.
    pub theme: String,
    /// How many calls truly have it.
    pub calls: usize,
    /// The share of its answers that were right.
    pub precision: f64,
    /// The share of its calls that were found.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

/// One kind of mistake.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Confusion {
    /// The true theme.
    pub theme: String,
    /// The theme answered.
    pub predicted: String,
    /// How often it happened.
    pub calls: usize,
}

impl Evaluation {
    pub(super) fn new(outcomes: &[Outcome], known_themes: &[&str]) -> Self {
        let accuracy = accuracy(outcomes.iter());
        let answered = outcomes.iter().filter(|outcome| outcome.abstained.is_none());
        let themes = by_theme(outcomes.iter());
        let (reliability, all_confusions) = (findings::reliability(outcomes), confusions(outcomes));
        let gaps =
            reliability.iter().map(|bin| bin.calls as f64 * (bin.confidence - bin.accuracy).abs());
        let names = themes.iter().map(|result| &result.theme);
        Self {
            calls: outcomes.len(),
            accuracy,
            accuracy_interval: wilson(accuracy, outcomes.len()),
            macro_f1: macro_f1(&themes),
            macro_f1_interval: macro_f1_interval(outcomes, macro_f1(&themes)),
            calibration_error: gaps.sum::<f64>() / outcomes.len() as f64,
            reliability,
            views: findings::view_shares(outcomes),
            mistakes: findings::mistakes(outcomes),
            abstained: outcomes.len() - answered.clone().count(),
            accuracy_when_answered: self::accuracy(answered),
            coverage: THRESHOLDS.map(|threshold| coverage(outcomes, threshold)).into(),
            confusions: all_confusions.iter().take(CONFUSIONS).cloned().collect(),
            all_confusions,
            unknown_themes: names
                .filter(|name| !known_themes.contains(&name.as_str()))
                .cloned()
                .collect(),
            themes,
        }
    }
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn accuracy<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>> + Clone) -> f64 {
    ratio(outcomes.clone().filter(|outcome| outcome.is_right()).count(), outcomes.count())
}

fn coverage(outcomes: &[Outcome], min_confidence: f64) -> Coverage {
    let answered = outcomes.iter().filter(|outcome| {
        outcome.confidence >= min_confidence
            && matches!(outcome.abstained, None | Some(Abstention::LowConfidence))
    });
    Coverage {
        min_confidence,
        coverage: ratio(answered.clone().count(), outcomes.len()),
        accuracy: accuracy(answered),
    }
}

fn wilson(share: f64, count: usize) -> [f64; 2] {
    let (z, n) = (1.959_964, count as f64);
    let spread = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt();
    [-spread, spread]
        .map(|offset| ((share + z * z / (2.0 * n) + offset) / (1.0 + z * z / n)).clamp(0.0, 1.0))
}

fn by_theme<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>>) -> Vec<ThemeResult> {
    #[derive(Default)]
    struct Counts {
        calls: usize,
        answers: usize,
        right: usize,
    }
    let mut counts = BTreeMap::<&str, Counts>::new();
    for outcome in outcomes {
        counts.entry(outcome.truth).or_default().calls += 1;
        if let Some(predicted) = outcome.predicted {
            let counts = counts.entry(predicted).or_default();
            counts.answers += 1;
            counts.right += usize::from(outcome.is_right());
        }
    }
    let results = counts.into_iter().map(|(theme, Counts { calls, answers, right })| ThemeResult {
        theme: theme.into(),
        calls,
        precision: ratio(right, answers),
        recall: ratio(right, calls),
        f1: ratio(2 * right, calls + answers),
    });
    results.collect()
}

fn confusions(outcomes: &[Outcome]) -> Vec<Confusion> {
    let mut counts = BTreeMap::new();
    for outcome in outcomes.iter().filter(|outcome| !outcome.is_right()) {
        if let Some(predicted) = outcome.predicted {
            *counts.entry((outcome.truth, predicted)).or_default() += 1;
        }
    }
    let confusion = |((theme, predicted), calls): ((&str, &str), usize)| Confusion {
        theme: theme.into(),
        predicted: predicted.into(),
        calls,
    };
    let mut confusions: Vec<Confusion> = counts.into_iter().map(confusion).collect();
    confusions.sort_by_key(|confusion| Reverse(confusion.calls));
    confusions
}

fn macro_f1(themes: &[ThemeResult]) -> f64 {
    themes.iter().map(|theme| theme.f1).sum::<f64>() / themes.len() as f64
}

/// The bootstrap's spread, placed round the estimate: resamples lose small themes, which shifts them.
fn macro_f1_interval(outcomes: &[Outcome], estimate: f64) -> [f64; 2] {
    let resample = |number| {
        let mut random = stream(0, number);
        macro_f1(&by_theme(
            (0..outcomes.len()).map(|_| &outcomes[random.random_range(0..outcomes.len())]),
        ))
    };
    let mut scores: Vec<f64> = (0..RESAMPLES).into_par_iter().map(resample).collect();
    scores.sort_by(f64::total_cmp);
    [RESAMPLES / 40, RESAMPLES - 1 - RESAMPLES / 40]
        .map(|at| (estimate + scores[at] - scores[RESAMPLES / 2]).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_worked_case() {
        let outcomes = [("a", "a", 0.95), ("a", "b", 0.95), ("b", "b", 0.65), ("c", "b", 0.35)]
            .map(|(truth, predicted, confidence)| Outcome {
                truth,
                predicted: Some(predicted),
                confidence,
                ..Outcome::default()
            });
        let evaluation = Evaluation::new(&outcomes, &["a", "b"]);
        let close = |ours: f64, expected: f64| assert!((ours - expected).abs() < 1e-4, "{ours}");
        close(evaluation.accuracy, 0.5);
        close(evaluation.accuracy_interval[0], 0.15004);
        close(evaluation.macro_f1, (2.0 / 3.0 + 0.5 + 0.0) / 3.0);
        close(evaluation.calibration_error, (0.9 + 0.35 + 0.35) / 4.0);
        close(evaluation.themes[1].precision, 1.0 / 3.0);
        close(evaluation.mistakes[0].confidence, 0.95);
        close(evaluation.coverage[2].coverage, 0.75);
        close(evaluation.coverage[2].accuracy, 2.0 / 3.0);
        assert_eq!(evaluation.confusions.len(), 2);
        assert_eq!(evaluation.unknown_themes, ["c"]);
    }
}
