//! What is written for each of many calls, when a bad one must fail alone?

use serde::Serialize;

use crate::call::Call;
use crate::formats::ReadError;
use crate::model::{Answer, Model, Options};

/// One call's answer or fault.
pub type Outcome<'a> = Result<Answer<'a>, Failure<'a>>;

#[derive(Serialize)]
pub struct Failure<'a> {
    pub id: Option<&'a str>,
    pub error: String,
}

/// A record's calls, or its one fault.
pub fn each(
    record: &Result<Vec<Call>, ReadError>,
) -> impl Iterator<Item = Result<&Call, &ReadError>> {
    record.iter().flatten().map(Ok).chain(record.as_ref().err().map(Err))
}

pub fn outcome<'a>(
    model: &'a Model,
    call: Result<&'a Call, &'a ReadError>,
    options: &Options,
) -> Outcome<'a> {
    let call =
        call.map_err(|error| Failure { id: error.id.as_deref(), error: error.to_string() })?;
    model
        .classify(call, options)
        .map_err(|invalid| Failure { id: call.id.as_deref(), error: invalid.to_string() })
}

/// Appends the answer, or `{"id", "error"}`, as a line of JSON.
pub fn outcome_line(outcome: Outcome, out: &mut Vec<u8>) {
    match outcome {
        Ok(answer) => json_line(&answer, out),
        Err(failure) => json_line(&failure, out),
    }
}

pub fn json_line(value: &impl Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, value).expect("strings and numbers always serialise");
    out.push(b'\n');
}
