//! How do features become scores? Numbers in, numbers out: no text and no files.

pub mod mumbo;
mod table;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use self::mumbo::Mumbo;
use crate::features::{Features, Shape, View};
use crate::math::{Matrix, sum};

/// Labelled calls to learn from.
#[derive(Clone)]
pub struct Examples<'a> {
    pub calls: Vec<&'a Features>,
    /// Each call's theme, below `themes`.
    pub labels: Vec<u32>,
    pub themes: usize,
    pub shape: Shape,
}

/// A call's score for each theme, as the parts that add up to it.
pub struct Scores {
    /// The baseline, then a row a view.
    pub parts: Matrix,
}

impl Scores {
    pub fn new(views: usize, baseline: &[f32]) -> Self {
        let mut parts = Matrix::zeros(1 + views, baseline.len());
        parts.row_mut(0).copy_from_slice(baseline);
        Self { parts }
    }

    /// A view's padded row.
    #[inline(always)]
    pub fn view_mut(&mut self, view: usize) -> &mut [f32] {
        self.parts.padded_mut(1 + view)
    }

    /// Takes each part's mean over the themes away, so that a positive score argues for a theme.
    pub fn centre(&mut self) {
        let (parts, themes) = self.parts.shape();
        for part in 0..parts {
            let mean = sum(self.parts.padded(part)) / themes as f32;
            self.parts.row_mut(part).iter_mut().for_each(|score| *score -= mean);
        }
    }

    pub fn totals(&self) -> Vec<f32> {
        let mut totals = vec![0.0; self.parts.shape().1];
        for part in self.parts.iter() {
            totals.iter_mut().zip(part).for_each(|(total, score)| *total += score);
        }
        totals
    }
}

/// A setting that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} is {value}: {advice}")]
pub struct BadSetting {
    setting: &'static str,
    value: String,
    advice: String,
}

impl BadSetting {
    pub(crate) fn unless_within<T: PartialOrd + Display>(
        setting: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let advice = format!("give a number from {} to {}", range.start(), range.end());
        Err(Self { setting, value: value.to_string(), advice })
    }
}

/// A trained learner of any method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learner {
    Mumbo(Mumbo),
}

impl Learner {
    pub fn score(&self, features: &Features) -> Scores {
        match self {
            Self::Mumbo(mumbo) => mumbo.score(features),
        }
    }

    /// The name of each view in [`Scores`].
    pub fn views(&self) -> Vec<Cow<'static, str>> {
        View::ALL.map(|view| view.name().into()).into()
    }

    /// Whether a call without times lacks something that this learner counts on.
    pub fn leans_on_times(&self) -> bool {
        match self {
            Self::Mumbo(mumbo) => mumbo.leans_on_times(),
        }
    }

    /// Whether a learner read from a file matches its views and themes.
    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        match self {
            Self::Mumbo(mumbo) => mumbo.fits(shape, themes),
        }
    }
}
