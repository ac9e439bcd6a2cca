//! Which models are loaded, and what is in them?

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::App;
use crate::http::error::{Failures, Problem};
use crate::http::extract::Path;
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
    Failures,
))]
pub async fn list(State(app): State<Arc<App>>) -> Json<ModelList> {
    let catalogue = app.models.current();
    let models = catalogue.by_name.values().map(|served| served.summary.clone()).collect();
    Json(ModelList { default: catalogue.default.clone(), models })
}

/// Describe one model.
#[utoipa::path(get, path = "/v1/models/{name}", tag = "models", params(("name" = String, Path, description = "The model's name", example = "transit")), responses(
    (status = OK, description = "Its method, settings and themes", body = Summary),
    Failures,
))]
pub async fn show(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
) -> Result<Json<Summary>, Problem> {
    Ok(Json(app.models.get(Some(&name))?.summary.clone()))
}
