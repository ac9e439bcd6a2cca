//! Is the server alive, should it get traffic, and how is it doing?

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::App;
use crate::http::error::{Failures, Problem};
use crate::http::metrics::labels;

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

/// Check that the server should get calls. This fails from SIGTERM on.
#[utoipa::path(get, path = "/readyz", tag = "operations", responses((status = OK, description = "Ready", body = Health), Failures))]
pub async fn ready(State(app): State<Arc<App>>) -> Result<Json<Health>, Problem> {
    if app.is_draining.load(Relaxed) {
        return Err(Problem::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the server is stopping: use another replica",
        ));
    }
    Ok(live().await)
}

/// Read the metrics, for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "operations", responses(
    (status = OK, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text"),
    Failures,
))]
pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    app.metrics.bytes_in_flight.set(app.admission.bytes_in_flight() as i64);
    app.metrics.models.clear();
    for (name, served) in &app.models.current().by_name {
        app.metrics
            .models
            .get_or_create(&labels([("model", name), ("version", served.model.version())]))
            .set(1);
    }
    (
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        app.metrics.text(),
    )
}
