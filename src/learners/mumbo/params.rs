//! How is MuMBo set up and trained?

use serde::{Deserialize, Serialize};

use super::boost::Booster;
use super::model::{Compiler, Mumbo};
use super::rocchio::Rocchio;
use super::stump::Stumps;
use super::weak::AnyLearner;
use crate::features::View;
use crate::learners::linear::{Listening, WordSpace};
use crate::learners::{BadSetting, Examples};
use crate::progress::Progress;

/// What the two word views learn in each round. The other views always learn stumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum WeakLearner {
    /// A cost-weighted linear model, which votes with its scores
    #[default]
    Linear,
    /// A decision stump, as in the paper
    Stump,
}

/// How the views are combined: MuMBo, or one of the AdaBoost baselines of the paper's tables 2 and 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    /// Each view has its own costs, and the views cooperate.
    #[default]
    Cooperation,
    /// AdaBoost on all views merged.
    EarlyFusion,
    /// One AdaBoost for each view, with their scores added.
    LateFusion,
    /// AdaBoost on one view.
    Alone(View),
}

/// MuMBo's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MumboParams {
    /// The most rounds of boosting (the paper's T); `None` is 1,000 of stumps or 16 of linear models.
    pub rounds: Option<usize>,
    /// What the word views learn.
    pub weak_learner: WeakLearner,
    /// How the views are combined.
    pub scheme: Scheme,
}

impl MumboParams {
    pub(crate) fn check(&self) -> Result<(), BadSetting> {
        BadSetting::unless_within("rounds", self.rounds(), 1..=1_000_000)
    }

    pub(crate) fn rounds(&self) -> usize {
        self.rounds.unwrap_or(if self.weak_learner == WeakLearner::Stump { 1000 } else { 16 })
    }

    pub(crate) fn fit(&self, examples: &Examples, progress: &dyn Progress) -> Mumbo {
        let space = (self.weak_learner == WeakLearner::Linear).then(|| WordSpace::new(examples));
        let whole = space.as_ref().map(|space| space.design(&examples.calls, Listening::Both));
        let views = View::ALL
            .into_iter()
            .filter(|&view| !matches!(self.scheme, Scheme::Alone(only) if only != view));
        let (linear, stumps): (Vec<_>, Vec<_>) =
            views.partition(|view| view.is_words() && space.is_some());
        let linear: Vec<_> = linear
            .into_iter()
            .filter_map(|view| Rocchio::new(view, space.as_ref()?, whole.as_ref()?, examples))
            .collect();
        let stumps = stumps.into_iter().filter_map(|view| Stumps::new(view, examples));
        let mut learners: Vec<AnyLearner> =
            linear.iter().map(|learner| Box::new(learner) as _).collect();
        learners.extend(stumps.map(|learner| Box::new(learner) as _));

        let ensembles: Vec<Vec<AnyLearner>> = match self.scheme {
            Scheme::Cooperation | Scheme::Alone(_) => vec![learners],
            Scheme::EarlyFusion => vec![vec![Box::new(learners)]],
            Scheme::LateFusion => learners.into_iter().map(|learner| vec![learner]).collect(),
        };
        let mut compiler = Compiler::new(examples);
        for learners in ensembles {
            let rounds = Booster::new(learners, &examples.labels, examples.themes);
            for round in rounds.take(self.rounds()).inspect(|_| progress.step()).flatten() {
                compiler.add(round);
            }
        }
        compiler.finish(
            Self { rounds: Some(self.rounds()), ..self.clone() },
            space.as_ref(),
            &linear,
        )
    }
}
