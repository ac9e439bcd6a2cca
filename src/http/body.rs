//! How is a request's body received, and where is it worked on?

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::error::Problem;

pub const LARGEST_CALL: usize = 16 << 20;
pub const LARGEST_BATCH: usize = 64 << 20;

/// Receives a body of at most `limit` bytes, and runs `work` on it off the async threads.
pub async fn process(
    body: Body,
    limit: usize,
    work: impl FnOnce(&Bytes) -> Result<Response, Problem> + Send + 'static,
) -> Result<Response, Problem> {
    let received = Limited::new(body, limit).collect().await.map_err(|error| {
        if error.is::<LengthLimitError>() {
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is over the limit of {limit} bytes: split it"),
            )
        } else {
            Problem::bad_request("the body did not arrive whole: send it again")
        }
    });
    let bytes = received?.to_bytes();
    tokio::task::spawn_blocking(move || work(&bytes)).await.map_err(|_| Problem::internal())?
}
