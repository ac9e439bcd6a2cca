//! Which status and body does each failure get?

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::call::InvalidCall;
use crate::formats::{Fault, ReadError};

const PROBLEM: &str = "application/problem+json";

/// The failures of a route, for the OpenAPI document.
#[derive(utoipa::IntoResponses)]
#[allow(dead_code, reason = "only its description is used")]
pub enum Failures {
    /// What is wrong with the request.
    #[response(status = "4XX", content_type = "application/problem+json")]
    Client(Problem),
    /// The server is at a limit, or stopping. `Retry-After` says when to try again.
    #[response(status = 503, content_type = "application/problem+json")]
    Busy(Problem),
}

/// A failure, as RFC 9457 describes it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of failure it is.
    r#type: &'static str,
    /// The name of the status.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// The field, line or limit at fault, and what to do.
    pub detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { r#type: "about:blank", title, status: status.as_u16(), detail: detail.to_string() }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn too_large(detail: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    }

    pub fn busy(limit: &str) -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("the server is at its limit of {limit}: try again shortly"),
        )
    }

    pub fn late_headers(allowed: Duration) -> Self {
        Self::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the headers did not arrive within {allowed:?}: send them faster"),
        )
    }

    /// A whole HTTP response, for a connection on which no request could be read.
    pub fn to_wire(&self) -> String {
        let (Self { status, title, .. }, body) = (self, serde_json::json!(self).to_string());
        let headers = format!(
            "content-type: {PROBLEM}\r\ncontent-length: {}\r\nretry-after: 1\r\nconnection: close",
            body.len()
        );
        format!("HTTP/1.1 {status} {title}\r\n{headers}\r\n\r\n{body}")
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed on this request: please report it",
        )
    }
}

impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Self {
        let status = match error.fault {
            Fault::TooLarge { .. } | Fault::TooManyParts { .. } | Fault::CallTooLarge { .. } => {
                StatusCode::PAYLOAD_TOO_LARGE
            }
            Fault::Field { .. }
            | Fault::Call(_)
            | Fault::Job { .. }
            | Fault::Unrecognised { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, error)
    }
}

impl From<InvalidCall> for Problem {
    fn from(error: InvalidCall) -> Self {
        ReadError::from(Fault::Call(error)).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response =
            (status, [(header::CONTENT_TYPE, PROBLEM)], axum::Json(&self)).into_response();
        if status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, 1.into());
        }
        // KServe's routes word their failures differently.
        response.extensions_mut().insert(self);
        response
    }
}
