//! What does a model see in a call?

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::call::Call;
use crate::formats::read_call;
use crate::http::Models;
use crate::http::body::{LARGEST_CALL, process};
use crate::http::error::Problem;
use crate::views::CallViews;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// The model's name; needed when several are loaded and none is the default.
    model: Option<String>,
}

/// Extract the five views of a call.
#[utoipa::path(post, path = "/v1/views", tag = "classify", params(Parameters), request_body = Call, responses(
    (status = OK, description = "The views, by name", body = CallViews),
    (status = "4XX", description = "What is wrong with the request", body = Problem, content_type = "application/problem+json"),
))]
pub async fn views(
    State(models): State<Arc<Models>>,
    query: Result<Query<Parameters>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let model = models.get(query?.model.as_deref())?;
    process(body, LARGEST_CALL, move |bytes| {
        Ok(Json(model.views(&read_call(bytes, LARGEST_CALL)?)?).into_response())
    })
    .await
}
