//! Which method suits these calls? The two papers' experiments, on any data.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::EvaluateError;
use crate::call::Call;
use crate::features::View;
use crate::learners::Method;
use crate::learners::folds::{self, FOLDS};
use crate::learners::mumbo::{MumboParams, Scheme, WeakLearner};
use crate::learners::sgmm::{Adaptation, SgmmParams};
use crate::model::{Labels, Model, Options, Settings, TrainError, originals};
use crate::progress::Progress;

/// How one method did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The method or baseline.
    pub method: String,
    /// The share of wrong answers on each test set, or else in cross-validation.
    pub errors: Vec<f64>,
    /// The time to train once, calibration included.
    pub training_seconds: f64,
    /// The time to classify a call, on one thread.
    pub microseconds_a_call: f64,
}

/// Why methods could not be compared.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum CompareError {
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error(transparent)]
    Evaluate(#[from] EvaluateError),
}

/// Trains and tests every method and baseline. Without `tests`, it cross-validates. `grid` adds
/// the SGMM paper's table of Gaussians by rank.
pub fn compare(
    calls: &[Call],
    tests: &[Vec<Call>],
    settings: &Settings,
    grid: bool,
    progress: &dyn Progress,
) -> Result<Vec<Comparison>, CompareError> {
    let folds = if tests.is_empty() { cross_validation(calls, settings.seed)? } else { Vec::new() };
    let splits: Vec<(&[Call], &[Vec<Call>])> = match tests {
        [] => folds
            .iter()
            .map(|(training, test)| (&training[..], std::slice::from_ref(test)))
            .collect(),
        _ => vec![(calls, tests)],
    };
    if splits.is_empty() || tests.iter().any(Vec::is_empty) {
        return Err(EvaluateError::NoCalls.into());
    }
    let contenders = contenders(settings, grid);
    progress.begin("comparing", contenders.len());
    let compared =
        contenders.into_iter().map(|(method, settings)| measure(method, &settings, &splits));
    compared.inspect(|_| progress.step()).collect()
}

fn measure(
    method: String,
    settings: &Settings,
    splits: &[(&[Call], &[Vec<Call>])],
) -> Result<Comparison, CompareError> {
    let (mut training, mut classifying) = (Duration::ZERO, Duration::ZERO);
    // For each test set, the wrong calls and all calls.
    let mut counts = vec![(0.0, 0.0); splits[0].1.len()];
    for (calls, tests) in splits {
        let started = Instant::now();
        let model = Model::train(calls, settings, &())?;
        training += started.elapsed();
        for (test, (wrong, all)) in tests.iter().zip(&mut counts) {
            *wrong += ((1.0 - model.evaluate(test)?.accuracy) * test.len() as f64).round();
            *all += test.len() as f64;
            let started = Instant::now();
            test.iter().for_each(|call| {
                _ = std::hint::black_box(model.classify(call, &Options::default()))
            });
            classifying += started.elapsed();
        }
    }
    Ok(Comparison {
        method,
        errors: counts.iter().map(|(wrong, all)| wrong / all).collect(),
        training_seconds: training.as_secs_f64() / splits.len() as f64,
        microseconds_a_call: 1e6 * classifying.as_secs_f64()
            / counts.iter().map(|count| count.1).sum::<f64>(),
    })
}

type Split = (Vec<Call>, Vec<Call>);

fn cross_validation(calls: &[Call], seed: u64) -> Result<Vec<Split>, TrainError> {
    let assigned =
        folds::assign(&Labels::new(calls)?.labels, &originals(&Vec::from_iter(calls)), seed);
    let split = |fold| {
        let part = |held_out| {
            calls.iter().zip(&assigned).filter(move |(_, own)| (**own == Some(fold)) == held_out)
        };
        [false, true].map(|held_out| part(held_out).map(|(call, _)| call.clone()).collect()).into()
    };
    Ok((0..FOLDS).map(split).filter(|split: &Split| !split.1.is_empty()).collect())
}

fn contenders(base: &Settings, grid: bool) -> Vec<(String, Settings)> {
    let lexical = &Settings { encoder: None, ..base.clone() };
    let plain = |method| Settings { method, unlabelled: Vec::new(), ..lexical.clone() };
    let boosted = |weak_learner, scheme| Settings {
        mumbo: MumboParams { weak_learner, scheme, ..base.mumbo },
        ..plain(Method::Mumbo)
    };
    let mixture = |sgmm| Settings { method: Method::Sgmm, sgmm, ..lexical.clone() };
    let adapted = |adaptation| mixture(SgmmParams { adaptation, ..base.sgmm.clone() });

    let alone = |view: View| {
        (
            format!("adaboost, {} alone", view.name()),
            boosted(WeakLearner::Stump, Scheme::Alone(view)),
        )
    };
    let mut contenders = Vec::from(View::ALL.map(alone));
    let methods = [
        ("adaboost, early fusion", boosted(WeakLearner::Stump, Scheme::EarlyFusion)),
        ("adaboost, late fusion", boosted(WeakLearner::Stump, Scheme::LateFusion)),
        ("mumbo, stumps", boosted(WeakLearner::Stump, Scheme::Cooperation)),
        ("mumbo, linear learners", boosted(WeakLearner::Linear, Scheme::Cooperation)),
        ("mixtures, em", adapted(Adaptation::Em)),
        ("mixtures, map", adapted(Adaptation::Map)),
        ("sgmm", adapted(Adaptation::Subspace)),
        ("linear", plain(Method::Linear)),
        ("fusion", Settings { method: Method::Fusion, ..lexical.clone() }),
    ];
    contenders.extend(methods.map(|(name, settings)| (name.into(), settings)));
    if base.encoder.is_some() {
        contenders.push((
            "fusion, with the encoder".into(),
            Settings { method: Method::Fusion, ..base.clone() },
        ));
    }
    for gaussians in [16, 32, 64, 128].into_iter().filter(|_| grid) {
        contenders.extend([20, 50, 100, 150].map(|rank| {
            let params = SgmmParams {
                gaussians,
                rank,
                adaptation: Adaptation::Subspace,
                ..base.sgmm.clone()
            };
            (format!("sgmm, {gaussians} gaussians, rank {rank}"), mixture(params))
        }));
    }
    contenders
}
