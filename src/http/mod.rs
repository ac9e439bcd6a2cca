//! How is a model served? This is the only async code.

mod admission;
mod error;
mod extract;
mod layers;
mod limits;
mod loaded;
mod metrics;
mod page;
mod reading;
mod reload;
mod routes;
mod server;
mod socket;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::admission::{Admission, Job, Size};
use self::error::Problem;
pub use self::limits::{Limits, seconds};
pub use self::loaded::Models;
use self::loaded::Served;
use self::metrics::Metrics;
use self::reading::Reading;
use self::routes::{classify, kserve, models, operations, projections, views};
pub use self::server::{SPARE_CONNECTIONS, serve};
use crate::call::Call;
use crate::model::Model;

/// The routes that need no key and are answered even past the limit on connections.
const PROBES: [&str; 4] = ["/healthz", "/readyz", "/v2/health/live", "/v2/health/ready"];

/// All that the routes share.
pub struct App {
    models: Models,
    limits: Limits,
    /// With none, every request is allowed.
    keys: Vec<String>,
    reload_interval: Duration,
    admission: Admission,
    metrics: Metrics,
    is_draining: AtomicBool,
}

impl App {
    pub fn new(
        models: Models,
        limits: Limits,
        keys: Vec<String>,
        reload_interval: Duration,
    ) -> anyhow::Result<Arc<Self>> {
        let (admission, metrics) = (Admission::new(&limits)?, Metrics::new());
        Ok(Arc::new(Self {
            models,
            limits,
            keys,
            reload_interval,
            admission,
            metrics,
            is_draining: false.into(),
        }))
    }

    /// Receives `body` and runs `work` on it, within the limits.
    async fn run(
        self: &Arc<Self>,
        size: Size,
        served: Arc<Served>,
        body: Body,
        work: impl FnOnce(&Self, &Served, &Job) -> Result<Response, Problem> + Send + 'static,
    ) -> Result<Response, Problem> {
        let (app, is_quick) = (self.clone(), served.model.is_quick());
        self.admission.run(size, is_quick, body, move |job| work(&app, &served, job)).await
    }

    /// Answers a body that holds one call.
    async fn run_on_call(
        self: &Arc<Self>,
        served: Arc<Served>,
        reading: Reading,
        body: Body,
        work: impl FnOnce(&Self, &Model, &Call) -> Result<Response, Problem> + Send + 'static,
    ) -> Result<Response, Problem> {
        let reader = reading.reader(self.admission.limit(Size::Call));
        self.run(Size::Call, served, body, move |app, served, job| {
            work(app, &served.model, &reader.call(job.bytes)?)
        })
        .await
    }

    fn check_batch(&self, calls: usize) -> Result<(), Problem> {
        let limit = self.limits.max_batch_calls;
        if calls > limit {
            Err(Problem::too_large(format!(
                "the batch is over the limit of {limit} calls: split it"
            )))
        } else {
            Ok(())
        }
    }
}

/// Tells a call centre why each customer called.
#[derive(OpenApi)]
#[openapi(info(title = "calltheme"), security((), ("key" = [])), components(schemas(Problem)))]
struct Document;

fn router(app: Arc<App>) -> Router {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(classify::classify))
        .routes(routes!(classify::batch))
        .routes(routes!(views::views))
        .routes(routes!(views::convert))
        .routes(routes!(projections::projections))
        .routes(routes!(models::list))
        .routes(routes!(models::show))
        .routes(routes!(operations::live))
        .routes(routes!(operations::ready))
        .routes(routes!(operations::metrics))
        .merge(kserve::routes())
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("key", bearer);

    let problem =
        |status, detail: &'static str| move || async move { Problem::new(status, detail) };
    let document = Arc::new(document);
    router
        .merge(page::routes())
        .route("/openapi.json", get(|| async { Json(document) }))
        .fallback(problem(StatusCode::NOT_FOUND, "there is no such route: /docs lists them"))
        .method_not_allowed_fallback(problem(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method: see the Allow header",
        ))
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), layers::around))
        .with_state(app)
}
