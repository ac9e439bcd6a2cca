//! How do bytes become calls?
//!
//! Input is unzipped and decoded, cut into [`Record`]s of one call each, and only then parsed. So a
//! broken call fails alone, and records can be parsed on many threads.

mod decode;
mod error;
mod gazetteer;
mod json;
mod records;
mod sheet;

use std::io::Read;

pub use self::error::{Fault, ReadError};
pub use self::gazetteer::read_entities;
pub use self::records::{Record, Records};
use crate::call::Call;

/// Reads every call in JSON, JSON Lines or a JSON array, gzipped or not.
pub fn read_calls(input: impl Read) -> Result<Vec<Call>, ReadError> {
    Records::new(input)?.map(|record| record?.parse()).collect()
}

/// Reads exactly one call, of at most `limit` bytes once unzipped.
pub fn read_call(bytes: &[u8], limit: usize) -> Result<Call, ReadError> {
    if let Some(call) = json::plain_call(bytes) {
        return Ok(call);
    }
    let mut records = Records::with_limit(bytes, limit)?;
    let call = records.next().unwrap_or(Err(Fault::Empty.into()))?.parse()?;
    match records.next() {
        None => Ok(call),
        Some(record) => Err(record?.parse().err().unwrap_or(Fault::Several.into())),
    }
}
