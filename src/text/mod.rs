//! Which words does a text hold, and where?

mod fold;
mod grams;
mod packed;
mod plain;
mod private;
mod tokenize;

pub use grams::spelling;
pub use packed::Packed;
pub use tokenize::{Kind, Scratch, folded_phrase, tokenize};

/// Distinct strings, numbered in the order they were added.
pub type Lexicon = indexmap::IndexSet<compact_str::CompactString, foldhash::fast::RandomState>;
