//! Can training go ahead with these settings?

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A way of learning themes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The linear model, joined on close calls by MuMBo and the SGMM if they earn it
    #[default]
    Fusion,
    /// Words, character grams and pairs in one table: the fastest
    Linear,
    /// Multiview boosting over the five views
    Mumbo,
    /// Subspace Gaussian mixtures over many LDA topic spaces
    Sgmm,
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

/// An estimate of what training would take, in bytes.
pub struct Cost {
    pub file: f64,
    pub memory: f64,
}

impl Cost {
    /// The cost of training two things in turn and keeping both.
    pub fn then(self, other: Self) -> Self {
        Self { file: self.file + other.file, memory: self.memory.max(other.memory + self.file) }
    }
}
