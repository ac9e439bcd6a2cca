//! Which arithmetic do the learners share?

mod dense;
mod sparse;

pub use dense::{Matrix, argmax, largest, softmax, sum, vectorised};
pub use sparse::Ragged;
