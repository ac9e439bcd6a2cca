//! How are the members trained, weighed and calibrated on held-out calls?

use super::{Fusion, HeldOut, Member, cascade, team};
use crate::learners::folds::Folds;
use crate::learners::meaning::Meaning;
use crate::learners::mumbo::{MumboParams, WeakLearner};
use crate::learners::sgmm::SgmmParams;
use crate::learners::stacking::{Targets, mix};
use crate::learners::{Cost, Examples, Learner, Method, linear};
use crate::math::Matrix;
use crate::progress::Progress;

pub struct Params<'a> {
    pub method: Method,
    pub mumbo: &'a MumboParams,
    pub sgmm: &'a SgmmParams,
    pub seed: u64,
}

impl Params<'_> {
    pub fn cost(&self, examples: &Examples) -> Cost {
        let (words, topics) = (|| linear::cost(examples), || self.sgmm.cost(examples));
        match self.method {
            Method::Linear | Method::Mumbo => words(),
            Method::Sgmm => topics(),
            Method::Fusion => words().then(topics()).then(Meaning::cost(examples)),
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
            let usual = team::usual_weight(&scores);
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
            let (meaning, tried) = (examples.embedding_width > 0)
                .then(|| Meaning::fit(examples, folds, &first, self.seed, progress))
                .unzip();
            let encoder = tried.as_ref().map(|scores| (scores, team::encoder_price(examples)));
            let best = team::best(&targets, &first, encoder, &others);
            let chosen = best.methods.iter().map(|&method| self.train(method, examples, progress));
            let later =
                meaning.map(|meaning| Learner::Meaning(meaning.into())).into_iter().chain(chosen);
            fusion.members[0].weight = best.weights[0];
            fusion.members.extend(
                later.zip(&best.weights[1..]).map(|(learner, &weight)| Member { learner, weight }),
            );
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
