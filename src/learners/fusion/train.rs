//! How are the members trained, weighed and calibrated on held-out calls?

use rayon::prelude::*;

use super::{Fusion, HeldOut, Member, Step};
use crate::learners::folds::Folds;
use crate::learners::meaning::{self, Meaning};
use crate::learners::mumbo::{MumboParams, WeakLearner};
use crate::learners::sgmm::SgmmParams;
use crate::learners::stacking::{Targets, mix};
use crate::learners::{Cost, Examples, Learner, Method, linear};
use crate::math::{Matrix, argmax};
use crate::progress::Progress;

/// The log-loss, in nats, that consulting a member must save on a call to be worth the time.
const MUMBO_PRICE: f64 = 0.02;
const SGMM_PRICE: f64 = 0.05;
/// Beyond its price, a member must save this much in all. Chance seldom does.
const EARNED: f64 = 4.0;
/// An encoder helps most where calls are too few to prove it, so it always gets calls this close.
const ENCODER_MARGIN: f32 = 1.0;

pub struct Params<'a> {
    pub method: Method,
    pub mumbo: &'a MumboParams,
    pub sgmm: &'a SgmmParams,
    pub seed: u64,
}

impl Params<'_> {
    pub fn cost(&self, examples: &Examples) -> Cost {
        let (words, topics) = (|| linear::cost(examples), || self.sgmm.cost(examples));
        // A table for each side, and costs for each view.
        let boosted = || Cost {
            file: 2.0 * words().file,
            memory: words().memory + (80 * examples.calls.len() * examples.themes) as f64,
        };
        match self.method {
            Method::Linear => words(),
            Method::Mumbo => boosted(),
            Method::Sgmm => topics(),
            Method::Fusion => words().then(boosted()).then(topics()).then(Meaning::cost(examples)),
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
        let mut scores = mix(&[&first], &[alone]);
        let clean = |is_close: Vec<bool>| {
            let trials = folds.trials().zip(is_close);
            trials.filter(|(trial, is_close)| *is_close && trial.misheard.is_none()).count() as u32
        };
        let consulted = clean(vec![true; scores.rows()]);
        let mut members = vec![Member { learner, step: Step::always(alone), consulted }];

        for (method, price) in [(Method::Mumbo, MUMBO_PRICE), (Method::Sgmm, SGMM_PRICE)] {
            // Where the held-out calls are all easy, no member can earn its place.
            if self.method != Method::Fusion || targets.total_loss(scores.clone()) < EARNED {
                break;
            }
            let own = self.try_out(method, examples, folds, progress);
            // Brought to the usual scale, so that the prior treats all members alike.
            let scale = usual_weight(&own);
            let (mut step, saved) =
                Step::fit(&targets, &scores, &mix(&[&own], &[scale]), [1.0, 0.0], price);
            step.weight *= scale;
            if saved > EARNED {
                let consulted = clean(step.apply(&mut scores, &own));
                members.push(Member {
                    learner: self.train(method, examples, progress),
                    step,
                    consulted,
                });
            }
        }
        if examples.embedding_width > 0 {
            let (meaning, own) = Meaning::fit(examples, folds, &scores, self.seed, progress);
            let usual = [meaning::USUAL_MIX[0], 1.0];
            let (mut step, _) = Step::fit(&targets, &scores, &own, usual, encoder_price(examples));
            step.close = step.close.max(ENCODER_MARGIN);
            let consulted = clean(step.apply(&mut scores, &own));
            members.push(Member { learner: Learner::Meaning(meaning.into()), step, consulted });
        }
        (Fusion { method: self.method, members }, HeldOut::new(folds, &scores))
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

    /// Each trial's scores from a learner trained without it.
    fn try_out(
        &self,
        method: Method,
        examples: &Examples,
        folds: &Folds,
        progress: &dyn Progress,
    ) -> Matrix {
        let name = if method == Method::Mumbo { "trying MuMBo" } else { "trying the SGMM" };
        progress.begin(name, folds.0.len());
        let rows = folds.0.iter().flat_map(|fold| {
            let learner = self.train(method, &examples.subset(&fold.training), &());
            progress.step();
            fold.trials
                .par_iter()
                .map(|trial| learner.score(trial.features(examples), examples.themes).totals())
                .collect::<Vec<_>>()
        });
        Matrix::from_rows(examples.themes, &Vec::from_iter(rows))
    }
}

/// The weight that puts a learner's best score 5 above the mean, which is about right for most.
fn usual_weight(scores: &Matrix) -> f32 {
    let total: f32 = scores.iter().map(|scores| scores[argmax(scores)]).sum();
    if total > 0.0 { (5.0 * scores.rows() as f32 / total).min(1e4) } else { 1.0 }
}

/// An encoder's time, and so its price, grows with the words that it reads.
fn encoder_price(examples: &Examples) -> f64 {
    let words: usize = examples.calls.iter().map(|call| call.length.min(400)).sum();
    0.02 + 0.0004 * words as f64 / examples.calls.len() as f64
}
