//! How is a model served? This is the only async code.

mod body;
mod error;
mod loaded;
mod reading;
mod routes;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use tower_http::catch_panic::CatchPanicLayer;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::error::Problem;
pub use self::loaded::Models;
use self::routes::{classify, health, models, projections, views};

/// Tells a call centre why each customer called.
#[derive(OpenApi)]
#[openapi(info(title = "calltheme"))]
struct Document;

fn api() -> OpenApiRouter<Arc<Models>> {
    OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(classify::classify))
        .routes(routes!(classify::batch))
        .routes(routes!(views::views))
        .routes(routes!(projections::projections))
        .routes(routes!(models::list))
        .routes(routes!(models::show))
        .routes(routes!(health::live))
        .routes(routes!(health::ready))
}

pub fn router(models: Models) -> Router {
    let (router, document) = api().split_for_parts();
    let problem =
        |status, detail: &'static str| move || async move { Problem::new(status, detail) };
    router
        .route("/openapi.json", get(|| async { axum::Json(document) }))
        .fallback(problem(
            StatusCode::NOT_FOUND,
            "there is no such route: /openapi.json lists them",
        ))
        .method_not_allowed_fallback(problem(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method: see the Allow header",
        ))
        .layer(DefaultBodyLimit::disable())
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()))
        .with_state(Arc::new(models))
}
