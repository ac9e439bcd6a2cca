//! MuMBo: how can strong and weak views be boosted together?
//!
//! Koço, Capponi and Béchet, "Applying multiview learning algorithms to human-human conversation
//! classification", Interspeech 2012.

mod boost;
mod costs;
mod model;
mod params;
mod stump;

pub use model::Mumbo;
pub use params::MumboParams;
