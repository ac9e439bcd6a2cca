//! How do features become scores? Numbers in, numbers out: no text and no files.

mod examples;
pub mod folds;
pub mod fusion;
pub mod lda;
mod linear;
pub mod mumbo;
mod scores;
mod settings;
pub mod sgmm;
mod stacking;
mod table;
mod tally;

use serde::{Deserialize, Serialize};

pub use self::examples::Examples;
use self::linear::Linear;
use self::mumbo::Mumbo;
pub use self::scores::Scores;
pub use self::settings::{BadSetting, Cost, Method};
use self::sgmm::Sgmm;
pub use self::tally::Clue;
use self::tally::Clues;
use crate::features::{Features, Shape, View};
use crate::math::vectorised;

/// A trained member of a fusion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learner {
    Linear(Box<Linear>),
    Mumbo(Box<Mumbo>),
    Sgmm(Box<Sgmm>),
}

impl Learner {
    pub fn method(&self) -> Method {
        match self {
            Self::Linear(_) => Method::Linear,
            Self::Mumbo(_) => Method::Mumbo,
            Self::Sgmm(_) => Method::Sgmm,
        }
    }

    /// Centred, so that a positive score argues for a theme.
    fn score(&self, call: &Features) -> Scores {
        let mut scores = match self {
            Self::Linear(linear) => {
                let mut scores = Scores::new(View::ALL.len(), linear.themes());
                vectorised(
                    #[inline(always)]
                    || linear.tally(call, &mut scores),
                );
                scores
            }
            Self::Mumbo(mumbo) => mumbo.score(call),
            Self::Sgmm(sgmm) => sgmm.score(call),
        };
        scores.centre();
        scores
    }

    fn clues(&self, call: &Features, theme: usize) -> Vec<Clue> {
        let mut clues = Clues { theme, found: Vec::with_capacity(2 * call.words.len()) };
        vectorised(
            #[inline(always)]
            || match self {
                Self::Linear(linear) => linear.tally(call, &mut clues),
                Self::Mumbo(mumbo) => mumbo.tally(call, &mut clues),
                Self::Sgmm(sgmm) => clues.found = sgmm.clues(call, theme),
            },
        );
        clues.found
    }

    /// Visits words and pairs, each with how much it speaks for each theme.
    pub fn terms(&self, shape: Shape, visit: &mut dyn FnMut(u32, &[f32])) {
        match self {
            Self::Linear(linear) => (0..shape.words as u32)
                .for_each(|id| linear.row(id).into_iter().for_each(|row| visit(id, &row))),
            Self::Mumbo(mumbo) => {
                (0..shape.of(View::CustomerWords) as u32)
                    .for_each(|id| mumbo.rows(id).for_each(|row| visit(id, &row)));
            }
            Self::Sgmm(sgmm) => sgmm.terms().for_each(|(id, row)| visit(id, &row)),
        }
    }

    /// Whether a call without times lacks something that this learner counts on.
    pub fn leans_on_times(&self) -> bool {
        match self {
            Self::Linear(linear) => linear.leans_on_times(),
            Self::Mumbo(mumbo) => mumbo.leans_on_times(),
            Self::Sgmm(_) => false,
        }
    }

    pub fn mumbo(&self) -> Option<&Mumbo> {
        if let Self::Mumbo(mumbo) = self { Some(mumbo) } else { None }
    }

    pub fn sgmm(&self) -> Option<&Sgmm> {
        if let Self::Sgmm(sgmm) = self { Some(sgmm) } else { None }
    }

    fn fits(&self, shape: Shape, themes: usize) -> bool {
        match self {
            Self::Linear(linear) => linear.fits(shape, themes),
            Self::Mumbo(mumbo) => mumbo.fits(shape, themes),
            Self::Sgmm(sgmm) => sgmm.fits(shape, themes),
        }
    }
}
