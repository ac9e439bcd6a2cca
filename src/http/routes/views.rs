//! What does a model see in a call?

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};

use crate::call::Call;
use crate::http::Models;
use crate::http::body::{LARGEST_CALL, process};
use crate::http::error::Problem;
use crate::http::reading::Reading;
use crate::views::CallViews;

/// Extract the five views of a call.
#[utoipa::path(post, path = "/v1/views", tag = "classify", params(Reading), request_body = Call, responses(
    (status = OK, description = "The views, by name", body = CallViews),
    (status = "4XX", description = "What is wrong with the request", body = Problem, content_type = "application/problem+json"),
))]
pub async fn views(
    State(models): State<Arc<Models>>,
    reading: Result<Query<Reading>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let Query(reading) = reading?;
    let model = models.get(reading.model.as_deref())?;
    process(body, LARGEST_CALL, move |bytes| {
        Ok(Json(model.views(&reading.reader(LARGEST_CALL).call(bytes)?)?).into_response())
    })
    .await
}
