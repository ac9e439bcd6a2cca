//! How is one call read from JSON?

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::error::{Fault, ReadError};
use crate::call::Call;

/// The call, if `bytes` are exactly one sound call. The usual request needs nothing more.
pub fn plain_call(bytes: &[u8]) -> Option<Call> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.trim_start().starts_with('{'))?;
    serde_json::from_str(text).ok().filter(|call: &Call| call.check().is_ok())
}

/// Parses a call whose text begins on `line`.
pub fn call(text: &str, line: usize) -> Result<Call, ReadError> {
    #[derive(Deserialize)]
    struct Named {
        #[serde(default, deserialize_with = "crate::scalar::label")]
        id: Option<String>,
    }
    let checked = parse(text, line).and_then(|call: Call| match call.check() {
        Ok(()) => Ok(call),
        Err(invalid) => Err(Fault::Call(invalid).at(line)),
    });
    checked.map_err(|error| ReadError {
        id: serde_json::from_str(text).ok().and_then(|call: Named| call.id),
        ..error
    })
}

/// Tracking the path is slow, so it is done only to describe a failure.
fn parse<T: DeserializeOwned>(text: &str, first_line: usize) -> Result<T, ReadError> {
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
        fault.at(first_line + error.line().saturating_sub(1))
    })
}
