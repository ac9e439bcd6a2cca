//! What can be wrong with input, and where?

use std::{fmt, io};

use crate::call::InvalidCall;

/// A fault in the input, with its place. It may quote the input, so keep it out of logs.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The id of the call at fault, if that much could be read.
    pub id: Option<String>,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with the input.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("there are no calls: the input is empty")]
    Empty,
    #[error("there is more than one call: send them as a batch")]
    Several,
    #[error("the input is over the limit of {limit} bytes once unzipped: split it")]
    TooLarge { limit: usize },
    #[error(
        "a call is over the limit of {limit} bytes: split the file, or check for a missing bracket"
    )]
    CallTooLarge { limit: usize },
    #[error("the input is over the limit of {limit} lines, turns or words: split it")]
    TooManyParts { limit: usize },
    #[error("broken JSON at column {column}: {cause}")]
    Syntax { column: usize, cause: String },
    #[error("broken JSON: the array is never closed, so the input may be cut short")]
    Unclosed,
    #[error("{field}: {cause}")]
    Field { field: String, cause: String },
    #[error("{cause}")]
    Unrecognised { cause: String },
    #[error(
        "this is not text: transcribe audio, save a spreadsheet as CSV, or give a model with --model"
    )]
    Binary,
    #[error(
        "the transcription job failed or has not finished ({state}): send its finished transcript"
    )]
    Job { state: String },
    #[error(transparent)]
    Call(#[from] InvalidCall),
}

impl Fault {
    pub(super) fn field(field: impl ToString, cause: impl ToString) -> Self {
        Self::Field { field: field.to_string(), cause: cause.to_string() }
    }

    pub(super) fn unrecognised(cause: impl ToString) -> Self {
        Self::Unrecognised { cause: cause.to_string() }
    }

    pub(super) fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), id: None, fault: self }
    }
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { line: None, id: None, fault }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        // Faults found inside a reader travel as I/O errors.
        error.downcast::<Fault>().unwrap_or_else(Fault::Io).into()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.fault.fmt(f)
    }
}
