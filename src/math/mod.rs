//! Which arithmetic do the learners share?

mod cholesky;
mod dense;
mod random;
mod sparse;

pub use cholesky::Cholesky;
pub use dense::{Matrix, argmax, largest, softmax, squared_distance, sum, vectorised};
pub use random::{Random, stream};
pub use sparse::Ragged;
