//! The linear model: how does one lookup a word beat much heavier methods?
//!
//! A word stands for itself and its character grams, and a call is the sum of its words over a
//! norm that is also a sum over words. So training can work on grams, and everything is then
//! compiled into one row of theme scores a word.

mod design;
mod hinge;
mod means;
mod model;
mod rows;
mod train;
mod weighting;
mod words;

pub use design::{Design, WordSpace};
pub use model::Linear;
pub use rows::{design_rows, margins, names, try_folds};
pub use train::{cost, fit};
pub use weighting::Listening;
pub use words::WordTable;
