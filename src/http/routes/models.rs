//! Which models are loaded, and what is in them?

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::Models;
use crate::http::error::Problem;
use crate::model::Summary;

/// The models in service.
#[derive(Serialize, ToSchema)]
pub struct ModelList {
    /// The model that answers when a request names none.
    default: Option<String>,
    /// In order of name.
    models: Vec<Summary>,
}

/// List the models.
#[utoipa::path(get, path = "/v1/models", tag = "models", responses(
    (status = OK, description = "Every model in service", body = ModelList),
))]
pub async fn list(State(models): State<Arc<Models>>) -> Json<ModelList> {
    let default = models.default_name().map(str::to_owned);
    Json(ModelList { default, models: models.iter().map(|model| model.summary()).collect() })
}

/// Describe one model.
#[utoipa::path(get, path = "/v1/models/{name}", tag = "models", params(("name" = String, Path, description = "The model's name")), responses(
    (status = OK, description = "Its method, settings and themes", body = Summary),
    (status = "4XX", description = "There is no such model", body = Problem, content_type = "application/problem+json"),
))]
pub async fn show(
    State(models): State<Arc<Models>>,
    name: Result<Path<String>, PathRejection>,
) -> Result<Json<Summary>, Problem> {
    Ok(Json(models.get(Some(&name?))?.summary()))
}
