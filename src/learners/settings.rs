//! Can training go ahead with these settings?

use std::fmt::Display;
use std::ops::RangeInclusive;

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
