//! How is MuMBo set up and trained?

use serde::{Deserialize, Serialize};

use super::boost::Booster;
use super::model::Mumbo;
use super::stump::Stumps;
use crate::features::View;
use crate::learners::{BadSetting, Examples};
use crate::progress::Progress;

/// MuMBo's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MumboParams {
    /// The most rounds of boosting (the paper's T).
    pub rounds: usize,
}

impl Default for MumboParams {
    fn default() -> Self {
        Self { rounds: 1000 }
    }
}

impl MumboParams {
    pub(crate) fn check(&self) -> Result<(), BadSetting> {
        BadSetting::unless_within("rounds", self.rounds, 1..=1_000_000)
    }

    pub(crate) fn fit(&self, examples: &Examples, progress: &dyn Progress) -> Mumbo {
        progress.begin("boosting", self.rounds);
        let learners =
            View::ALL.into_iter().filter_map(|view| Stumps::new(view, examples)).collect();
        let booster = Booster::new(learners, &examples.labels, examples.themes);
        let rounds = booster.take(self.rounds).inspect(|_| progress.step());
        Mumbo::compile(self.clone(), rounds, examples)
    }
}
