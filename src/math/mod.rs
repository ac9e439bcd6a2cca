//! Which arithmetic do the learners share?

mod bytes;
mod cholesky;
mod dense;
mod index;
mod random;
mod rows;
mod sparse;

pub use bytes::Bytes;
pub use cholesky::Cholesky;
pub use dense::{LANES, Matrix, Weight, is_sound, vectorised};
pub use index::Index;
pub use random::{Random, stream};
pub use rows::{argmax, dot, largest, softmax, squared_distance, sum};
pub use sparse::Ragged;
