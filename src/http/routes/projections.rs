//! Where does a call fall in a model's topic spaces?

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::call::Call;
use crate::http::Models;
use crate::http::body::{LARGEST_CALL, process};
use crate::http::error::Problem;
use crate::http::reading::Reading;
use crate::model::Projections;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// Give only the space that has this many topics.
    space: Option<usize>,
}

/// Project a call into an SGMM model's topic spaces.
#[utoipa::path(post, path = "/v1/projections", tag = "classify", params(Reading, Parameters), request_body = Call, responses(
    (status = OK, description = "The topic mixture and keyword probabilities in each space", body = Projections),
    (status = "4XX", description = "What is wrong with the request", body = Problem, content_type = "application/problem+json"),
))]
pub async fn projections(
    State(models): State<Arc<Models>>,
    reading: Result<Query<Reading>, QueryRejection>,
    query: Result<Query<Parameters>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let (Query(reading), query) = (reading?, query?);
    let model = models.get(reading.model.as_deref())?;
    process(body, LARGEST_CALL, move |bytes| {
        let projections =
            model.projections(&reading.reader(LARGEST_CALL).call(bytes)?, query.space);
        Ok(Json(projections.map_err(Problem::bad_request)?).into_response())
    })
    .await
}
