//! How do features become scores? Numbers in, numbers out: no text and no files.

mod examples;
pub mod folds;
pub mod fusion;
pub mod lda;
mod linear;
mod meaning;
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
use self::meaning::Meaning;
use self::mumbo::Mumbo;
pub use self::scores::Scores;
pub use self::settings::{BadSetting, Cost, Method};
use self::sgmm::Sgmm;
pub use self::tally::Clue;
use self::tally::Clues;
use crate::features::{Features, Grounds, Shape, View};
use crate::math::vectorised;

/// A trained member of a fusion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learner {
    Linear(Box<Linear>),
    Mumbo(Box<Mumbo>),
    Sgmm(Box<Sgmm>),
    Meaning(Box<Meaning>),
}

/// What sort of learner a model's member is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LearnerKind {
    /// Words, character grams and pairs in one table.
    Linear,
    /// Multiview boosting.
    Mumbo,
    /// Subspace Gaussian mixtures over topic spaces.
    Sgmm,
    /// A classifier on a sentence encoder's embeddings.
    Encoder,
}

impl Learner {
    pub fn kind(&self) -> LearnerKind {
        match self {
            Self::Linear(_) => LearnerKind::Linear,
            Self::Mumbo(_) => LearnerKind::Mumbo,
            Self::Sgmm(_) => LearnerKind::Sgmm,
            Self::Meaning(_) => LearnerKind::Encoder,
        }
    }

    /// The view that it adds beside the five, when it is not alone.
    fn own_view(&self) -> Option<(&'static str, Grounds)> {
        match self {
            Self::Linear(_) | Self::Mumbo(_) => None,
            Self::Sgmm(_) => Some(("topics", Grounds::Words)),
            Self::Meaning(_) => Some(("meaning", Grounds::Turns)),
        }
    }

    /// Centred, so that a positive score argues for a theme.
    fn score(&self, call: &Features, themes: usize) -> Scores {
        let mut scores = match self {
            Self::Linear(linear) => {
                let mut scores = Scores::new(View::ALL.len(), themes);
                vectorised(
                    #[inline(always)]
                    || linear.tally(call, &mut scores),
                );
                scores
            }
            Self::Mumbo(mumbo) => mumbo.score(call),
            Self::Sgmm(sgmm) => sgmm.score(call),
            Self::Meaning(meaning) => meaning.score(call),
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
                Self::Meaning(meaning) => clues.found = meaning.clues(call, theme),
            },
        );
        clues.found
    }

    /// Visits words and pairs, each with how much it speaks for each theme.
    pub fn terms(&self, shape: Shape, visit: &mut dyn FnMut(u32, &[f32])) {
        match self {
            Self::Linear(linear) => (0..shape.words as u32)
                .for_each(|id| linear.rows(id).for_each(|row| visit(id, &row))),
            Self::Mumbo(mumbo) => {
                (0..shape.of(View::CustomerWords) as u32)
                    .for_each(|id| mumbo.rows(id).for_each(|row| visit(id, &row)));
            }
            Self::Sgmm(sgmm) => sgmm.terms().for_each(|(id, row)| visit(id, &row)),
            Self::Meaning(_) => {}
        }
    }

    /// Whether it uses one of the three views that are not words.
    pub fn reads(&self, view: View) -> bool {
        match self {
            Self::Linear(linear) => linear.reads(view),
            Self::Mumbo(mumbo) => mumbo.chosen[view as usize] > 0,
            Self::Sgmm(_) | Self::Meaning(_) => false,
        }
    }

    /// Whether a call without times lacks something that this learner counts on.
    pub fn leans_on_times(&self) -> bool {
        match self {
            Self::Linear(linear) => linear.reads(View::TurnTaking) || linear.reads(View::Timing),
            Self::Mumbo(mumbo) => mumbo.leans_on_times(),
            Self::Sgmm(_) | Self::Meaning(_) => false,
        }
    }

    pub fn mumbo(&self) -> Option<&Mumbo> {
        if let Self::Mumbo(mumbo) = self { Some(mumbo) } else { None }
    }

    pub fn sgmm(&self) -> Option<&Sgmm> {
        if let Self::Sgmm(sgmm) = self { Some(sgmm) } else { None }
    }

    fn fits(&self, shape: Shape, embedding_width: usize, themes: usize) -> bool {
        match self {
            Self::Linear(linear) => linear.fits(shape, themes),
            Self::Mumbo(mumbo) => mumbo.fits(shape, themes),
            Self::Sgmm(sgmm) => sgmm.fits(shape, themes),
            Self::Meaning(meaning) => meaning.fits(embedding_width, themes),
        }
    }
}
