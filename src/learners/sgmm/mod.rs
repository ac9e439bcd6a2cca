//! Subspace Gaussian mixtures: how is a theme told from a call's many topic projections?
//!
//! Bouallegue, Morchid, Dufour, Matrouf, Linarès and De Mori, "Subspace Gaussian mixture models for
//! dialogues classification", Interspeech 2014.
//!
//! A call gives one frame for each topic space: its probabilities of the keywords. A background
//! mixture aligns the frames, and its means move by `D y` for the theme and `U x` for the call.

mod cost;
mod frames;
mod keywords;
mod mixture;
mod model;
mod params;
mod score;
mod subspace;
mod topics;
mod train;

pub use model::Sgmm;
pub use params::{Adaptation, SgmmParams};
