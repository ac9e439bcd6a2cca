//! Is the server alive, and should it get traffic?

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

/// A probe's answer.
#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Check that the server is alive.
#[utoipa::path(get, path = "/healthz", tag = "operations", responses((status = OK, description = "Alive", body = Health)))]
pub async fn live() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Check that the server is ready for calls.
#[utoipa::path(get, path = "/readyz", tag = "operations", responses((status = OK, description = "Ready", body = Health)))]
pub async fn ready() -> Json<Health> {
    // The port opens only once the models are loaded.
    Json(Health { status: "ok" })
}
