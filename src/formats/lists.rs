//! How are the user's two-column lists read: a gazetteer, and labels?

use std::io::Read;

use super::error::ReadError;
use super::{decode, sheet, table};
use crate::call::Entity;

const LARGEST_LIST: usize = 256 << 20;

/// Reads a gazetteer: CSV or TSV with the columns `type` and `text`.
pub fn read_entities(input: impl Read) -> Result<Vec<Entity>, ReadError> {
    let pairs = pairs(input, ["type kind category label", "text name phrase value entity nom"])?;
    Ok(pairs.into_iter().map(|[kind, text]| Entity { kind, text }).collect())
}

/// Reads labels: CSV or TSV with the columns `id` and `theme`. A blank theme is an empty string.
pub fn read_labels(input: impl Read) -> Result<Vec<[String; 2]>, ReadError> {
    pairs(input, [table::ID, table::THEME])
}

fn pairs(input: impl Read, names: [&str; 2]) -> Result<Vec<[String; 2]>, ReadError> {
    let mut bytes = Vec::new();
    decode::stream(input, LARGEST_LIST)?.read_to_end(&mut bytes)?;
    sheet::pairs(&decode::text(&bytes), names)
}
