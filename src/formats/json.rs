//! How is one JSON document read, whoever wrote it?

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use super::error::{Fault, ReadError};
use super::vendors;
use crate::call::Call;
use crate::source::Format;

static TURNS: LazyLock<[Finder; 3]> =
    LazyLock::new(|| ["\"turns\"", "\"Turns\"", "\"TURNS\""].map(Finder::new));

pub fn mentions_turns(text: &[u8]) -> bool {
    TURNS.iter().any(|turns| turns.find(text).is_some())
}

/// Parses a document whose text begins on `line`. Our own format costs one parse and no more.
pub fn calls(text: &str, line: usize, format: Option<Format>) -> Result<Vec<Call>, ReadError> {
    super::detect::check_parts(text, b"{")?;
    let may_be_ours =
        format.is_none_or(|format| format == Format::Calltheme) && mentions_turns(text.as_bytes());
    if may_be_ours
        && text.starts_with('{')
        && let Ok(call) = serde_json::from_str(text)
    {
        return Ok(vec![call]);
    }
    let read = vendors::calls(text, format).or_else(|error| {
        // Python writes a missing number as NaN, and WhisperX has many.
        let is_python = matches!(error.fault, Fault::Syntax { .. }) && text.contains("NaN");
        if is_python {
            vendors::calls(
                &text.replace("\": NaN", "\": null").replace("\":NaN", "\":null"),
                format,
            )
        } else {
            Err(error)
        }
    });
    read.map_err(|error| {
        #[derive(Deserialize)]
        struct Named {
            #[serde(default, deserialize_with = "crate::scalar::label")]
            id: Option<String>,
        }
        let id = serde_json::from_str(text).ok().and_then(|call: Named| call.id);
        ReadError { id, line: Some(line + error.line.unwrap_or(1) - 1), ..error }
    })
}

/// Tracking the path is slow, so it is done only to describe a failure.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let cause = error.to_string().trim_end_matches(&place).chars().take(200).collect();
        let fault = if error.is_data() {
            let traced = serde_path_to_error::deserialize::<_, T>(
                &mut serde_json::Deserializer::from_str(text),
            );
            let path =
                traced.err().map(|error| error.path().to_string()).filter(|path| path != ".");
            Fault::Field { field: path.unwrap_or_else(|| "the call".into()), cause }
        } else {
            Fault::Syntax { column: error.column(), cause }
        };
        fault.at(error.line().max(1))
    })
}
