//! How is a list of names read?

use std::io::Read;

use super::error::ReadError;
use super::{decode, sheet};
use crate::call::Entity;

/// Reads a gazetteer: CSV or TSV with the columns `type` and `text`.
pub fn read_entities(input: impl Read) -> Result<Vec<Entity>, ReadError> {
    let mut bytes = Vec::new();
    decode::stream(input, usize::MAX)?.read_to_end(&mut bytes)?;
    let columns: [&[&str]; 2] = [
        &["type", "kind", "category", "label"],
        &["text", "name", "phrase", "value", "entity", "nom"],
    ];
    let pairs = sheet::pairs(&decode::text(&bytes), columns)?;
    Ok(pairs.into_iter().map(|[kind, text]| Entity { kind, text }).collect())
}
