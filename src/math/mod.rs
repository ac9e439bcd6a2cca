//! Which arithmetic do the learners share?

mod cholesky;
mod dense;
mod index;
mod random;
mod rows;
mod saved;
mod sparse;

pub use cholesky::Cholesky;
#[cfg(feature = "encoder-offline")]
pub use dense::LANES;
pub use dense::{Matrix, vectorised};
pub use index::Index;
pub use random::{Random, stream};
pub use rows::{argmax, dot, largest, softmax, squared_distance, sum};
pub use saved::{Bytes, Weight, is_sound};
pub use sparse::Ragged;
