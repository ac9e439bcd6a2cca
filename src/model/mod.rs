//! How do views and a learner make a classifier?

mod answer;
mod demo;
mod explain;
mod familiarity;
mod file;
mod labels;
mod predict;
mod summary;
mod topics;
mod train;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::answer::{Abstention, Answer, Contribution, Evidence, Input, ThemeScore};
use self::familiarity::Familiarity;
pub use self::file::ModelError;
pub use self::labels::{Labels, originals, theme_key};
pub use self::predict::Options;
pub use self::summary::{MemberSummary, Summary, ThemeSummary, ViewChoice};
pub use self::topics::{Projection, Projections, SpaceSummary, TopicsError};
pub use self::train::{Settings, TrainError};
use crate::call::{Call, InvalidCall};
use crate::encoder::{Encoder, Pretrained};
use crate::features::Grounds;
use crate::learners::Learner;
use crate::learners::fusion::{Fusion, HeldOut};
use crate::views::{CallViews, Views};

/// A trained classifier. It is read-only, so threads can share one.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    version: String,
    /// The name of each contribution, and what its evidence is made of.
    views: Vec<(String, Grounds)>,
    encoder: Option<Encoder>,
    saved: Saved,
}

/// All that a model file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Saved {
    themes: Vec<Theme>,
    seed: u64,
    views: Views,
    fusion: Fusion,
    held_out: HeldOut,
    familiarity: Familiarity,
    encoder: Option<Arc<Pretrained>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Theme {
    name: compact_str::CompactString,
    /// How many training calls had it.
    calls: u32,
}

impl Model {
    fn new(name: &str, checksum: u32, saved: Saved, encoder: Option<Encoder>) -> Self {
        Self {
            name: name.into(),
            version: format!("{checksum:08x}"),
            views: saved.fusion.views(),
            encoder,
            saved,
        }
    }

    /// The stem of the file that it was read from, or `model`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A checksum of its contents: two models with one version give the same answers.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The themes that it can answer, in alphabetical order.
    pub fn themes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.saved.themes.iter().map(|theme| theme.name.as_str())
    }

    /// Whether a short call takes well under a millisecond, even if every member is consulted.
    pub(crate) fn is_quick(&self) -> bool {
        let mut sgmms = self.saved.fusion.learners().filter_map(Learner::sgmm);
        self.encoder.is_none() && sgmms.all(|sgmm| sgmm.is_quick(self.saved.themes.len()))
    }

    /// What each of the five views sees in a call.
    pub fn views(&self, call: &Call) -> Result<CallViews, InvalidCall> {
        call.check()?;
        Ok(self.saved.views.describe(call))
    }
}
