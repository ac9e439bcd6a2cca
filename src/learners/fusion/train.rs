//! How are the members trained, weighed and calibrated on held-out calls?

use serde::{Deserialize, Serialize};

use super::{Fusion, Member, cascade};
use crate::learners::folds::Folds;
use crate::learners::mumbo::{MumboParams, WeakLearner};
use crate::learners::sgmm::SgmmParams;
use crate::learners::stacking::{Targets, mix};
use crate::learners::{Cost, Examples, Learner, Method, linear};
use crate::math::{Matrix, argmax, softmax};
use crate::progress::Progress;

/// The share of right held-out answers that abstaining may lose.
const LOST: f64 = 0.02;
const HIGHEST_THRESHOLD: f32 = 0.5;

pub struct Params<'a> {
    pub method: Method,
    pub mumbo: &'a MumboParams,
    pub sgmm: &'a SgmmParams,
    pub seed: u64,
}

/// How the model did on calls that were held out from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldOut {
    pub calls: u32,
    pub right: u32,
    /// How many were close enough to consult every member.
    pub close: u32,
    /// The confidence below which to abstain.
    pub min_confidence: f32,
}

impl Params<'_> {
    pub fn cost(&self, examples: &Examples) -> Cost {
        let (words, topics) = (|| linear::cost(examples), || self.sgmm.cost(examples));
        match self.method {
            Method::Linear | Method::Mumbo => words(),
            Method::Sgmm => topics(),
            Method::Fusion => words().then(topics()),
        }
    }

    /// How many held-out calls are enough. A temperature needs few, and choosing members many.
    pub fn trials(&self) -> usize {
        match self.method {
            Method::Mumbo if self.mumbo.weak_learner == WeakLearner::Stump => 250,
            Method::Mumbo | Method::Sgmm | Method::Linear => 800,
            Method::Fusion => 3000,
        }
    }

    pub fn fit(
        &self,
        examples: &Examples,
        folds: &Folds,
        progress: &dyn Progress,
    ) -> (Fusion, HeldOut) {
        let targets = Targets::new(folds);
        let (learner, first, alone) = if matches!(self.method, Method::Linear | Method::Fusion) {
            let (model, scores) = linear::fit(examples, folds, self.seed, progress);
            (Learner::Linear(model.into()), scores, 1.0)
        } else {
            let scores = self.try_out(self.method, examples, folds, progress);
            // A learner no better than chance still ranks the themes, if with no confidence.
            let usual = usual_weight(&scores);
            let weight = targets.fit(&[&scores], &[usual])[0].max(1e-3 * usual);
            (self.train(self.method, examples, progress), scores, weight)
        };
        let mut fusion = Fusion {
            method: self.method,
            members: vec![Member { learner, weight: alone }],
            alone,
            close: 0.0,
        };
        let mut scores = mix(&[&first], &[alone]);
        let mut fused = scores.clone();

        if self.method == Method::Fusion {
            let others = [Method::Mumbo, Method::Sgmm]
                .map(|method| (method, self.try_out(method, examples, folds, progress)));
            let best = best_team(&targets, &first, &others);
            fusion.members[0].weight = best.weights[0];
            for (&method, &weight) in best.methods.iter().zip(&best.weights[1..]) {
                fusion
                    .members
                    .push(Member { learner: self.train(method, examples, progress), weight });
            }
            (fusion.close, fused) = (best.close, best.scores);
        }

        let is_close: Vec<bool> =
            first.iter().map(|scores| cascade::margin(scores) < fusion.close).collect();
        (0..first.rows())
            .filter(|&trial| is_close[trial])
            .for_each(|trial| scores.row_mut(trial).copy_from_slice(fused.row(trial)));
        (fusion, HeldOut::new(folds, &scores, &is_close))
    }

    fn train(&self, method: Method, examples: &Examples, progress: &dyn Progress) -> Learner {
        if method == Method::Mumbo {
            progress.begin("boosting", self.mumbo.rounds());
            Learner::Mumbo(self.mumbo.fit(examples, progress).into())
        } else {
            progress.begin("sampling topic spaces", self.sgmm.spaces);
            Learner::Sgmm(self.sgmm.fit(examples, self.seed, progress).into())
        }
    }

    fn try_out(
        &self,
        method: Method,
        examples: &Examples,
        folds: &Folds,
        progress: &dyn Progress,
    ) -> Matrix {
        progress.begin(
            if method == Method::Mumbo {
                "cross-validating MuMBo"
            } else {
                "cross-validating the SGMM"
            },
            folds.0.len(),
        );
        folds.scores(examples, |training| {
            let learner = self.train(method, training, &());
            progress.step();
            move |call: &_| learner.score(call).totals()
        })
    }
}

/// The weight that puts a learner's best score 5 above the mean, which is about right for most.
fn usual_weight(scores: &Matrix) -> f32 {
    let total: f32 = scores.iter().map(|scores| scores[argmax(scores)]).sum();
    if total > 0.0 { (5.0 * scores.rows() as f32 / total).min(1e4) } else { 1.0 }
}

/// Members to consult after the first, and how that goes.
struct Team {
    methods: Vec<Method>,
    /// The first member's weight, then theirs.
    weights: Vec<f32>,
    close: f32,
    scores: Matrix,
    merit: f64,
}

/// Tries each choice of further members. One that does not earn its cost is left out.
fn best_team(targets: &Targets, first: &Matrix, others: &[(Method, Matrix); 2]) -> Team {
    let teams = [&others[..1], &others[1..], &others[..]].map(|team| {
        // Brought to one scale, so that the prior treats them alike.
        let scales: Vec<f32> =
            std::iter::once(1.0).chain(team.iter().map(|other| usual_weight(&other.1))).collect();
        let scaled: Vec<Matrix> = team
            .iter()
            .zip(&scales[1..])
            .map(|(other, &scale)| mix(&[&other.1], &[scale]))
            .collect();
        let members: Vec<&Matrix> = std::iter::once(first).chain(&scaled).collect();
        let weights = targets.fit(&members, &[1.0, 0.0, 0.0][..members.len()]);
        let scores = mix(&members, &weights);
        let price = team.iter().map(|other| cascade::price(other.0)).sum();
        let (close, saved) = cascade::threshold(targets, first, &scores, price);
        Team {
            methods: team.iter().map(|other| other.0).collect(),
            weights: weights.iter().zip(scales).map(|(weight, scale)| weight * scale).collect(),
            close,
            scores,
            merit: saved - cascade::EARNED * team.len() as f64,
        }
    });
    let nobody = Team {
        methods: Vec::new(),
        weights: vec![1.0],
        close: 0.0,
        scores: first.clone(),
        merit: 0.0,
    };
    teams.into_iter().fold(nobody, |best, team| if team.merit > best.merit { team } else { best })
}

impl HeldOut {
    fn new(folds: &Folds, scores: &Matrix, is_close: &[bool]) -> Self {
        let clean = folds.trials().enumerate().filter(|(_, trial)| trial.misheard.is_none());
        let right = clean
            .clone()
            .filter(|(at, trial)| argmax(scores.row(*at)) == trial.label as usize)
            .map(|(at, trial)| {
                let mut probabilities = scores.row(at).to_vec();
                softmax(&mut probabilities);
                probabilities[trial.label as usize]
            });
        let mut confidences: Vec<f32> = right.collect();
        confidences.sort_by(f32::total_cmp);
        let lowest_kept = confidences.get((LOST * confidences.len() as f64) as usize);
        Self {
            calls: clean.clone().count() as u32,
            right: confidences.len() as u32,
            close: clean.filter(|(at, _)| is_close[*at]).count() as u32,
            min_confidence: lowest_kept.map_or(0.0, |lowest| lowest.min(HIGHEST_THRESHOLD)),
        }
    }
}
