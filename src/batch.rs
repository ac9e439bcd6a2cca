//! How is a stream of calls answered in order, on all cores, with each bad call failing alone?

use rayon::prelude::*;
use serde::Serialize;

use crate::formats::{Fault, ReadError, Record};
use crate::model::{Answer, Model, Options};

/// One call's answer or fault.
pub type Outcome<'a> = Result<Answer<'a>, ReadError>;

/// Classifies each record and hands the outcome to `render`.
pub fn classify<T: Send>(
    model: &Model,
    records: &[Record],
    options: &Options,
    render: impl Fn(Outcome) -> T + Sync,
) -> Vec<T> {
    let answer = |record: &Record| match record.parse() {
        Ok(call) => {
            render(model.classify(&call, options).map_err(|invalid| Fault::Call(invalid).into()))
        }
        Err(error) => render(Err(error)),
    };
    records.par_iter().map(answer).collect()
}

/// The answer, or `{"id", "error"}`, and a line break.
pub fn json_line(outcome: Outcome) -> Vec<u8> {
    #[derive(Serialize)]
    struct Failure<'a> {
        id: Option<&'a str>,
        error: String,
    }
    let mut line = Vec::with_capacity(1024);
    match &outcome {
        Ok(answer) => serde_json::to_writer(&mut line, answer),
        Err(error) => serde_json::to_writer(
            &mut line,
            &Failure { id: error.id.as_deref(), error: error.to_string() },
        ),
    }
    .expect("strings and numbers always serialise");
    line.push(b'\n');
    line
}
