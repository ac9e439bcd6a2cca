//! How do features become scores? Numbers in, numbers out: no text and no files.

mod examples;
pub mod lda;
pub mod mumbo;
mod scores;
mod settings;
pub mod sgmm;
mod table;

use serde::{Deserialize, Serialize};

pub use self::examples::Examples;
use self::mumbo::Mumbo;
pub use self::scores::Scores;
pub use self::settings::{BadSetting, Cost};
use self::sgmm::Sgmm;
use crate::features::{Features, Shape, View};

/// A trained learner of any method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learner {
    Mumbo(Box<Mumbo>),
    Sgmm(Box<Sgmm>),
}

impl Learner {
    pub fn score(&self, features: &Features) -> Scores {
        match self {
            Self::Mumbo(mumbo) => mumbo.score(features),
            Self::Sgmm(sgmm) => sgmm.score(features),
        }
    }

    /// The name of each view in [`Scores`].
    pub fn views(&self) -> Vec<String> {
        match self {
            Self::Mumbo(_) => View::ALL.map(|view| view.name().into()).into(),
            Self::Sgmm(sgmm) => sgmm.views().collect(),
        }
    }

    /// Visits words and pairs, each with how much it speaks for each theme.
    pub fn terms(&self, visit: &mut dyn FnMut(u32, &[f32])) {
        match self {
            Self::Mumbo(mumbo) => mumbo.terms().for_each(|(term, row)| visit(term, row)),
            Self::Sgmm(sgmm) => sgmm.terms().for_each(|(term, row)| visit(term, &row)),
        }
    }

    pub fn mumbo(&self) -> Option<&Mumbo> {
        if let Self::Mumbo(mumbo) = self { Some(mumbo) } else { None }
    }

    pub fn sgmm(&self) -> Option<&Sgmm> {
        if let Self::Sgmm(sgmm) = self { Some(sgmm) } else { None }
    }

    /// Whether a learner read from a file matches its views and themes.
    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        match self {
            Self::Mumbo(mumbo) => mumbo.fits(shape, themes),
            Self::Sgmm(sgmm) => sgmm.fits(shape, themes),
        }
    }
}
