//! MuMBo: how can strong and weak views be boosted together?
//!
//! Koço, Capponi and Béchet, "Applying multiview learning algorithms to human-human conversation
//! classification", Interspeech 2012.

mod boost;
mod costs;
mod model;
mod params;
mod rocchio;
mod stump;
mod weak;

pub use model::Mumbo;
pub use params::{MumboParams, Scheme, WeakLearner};
