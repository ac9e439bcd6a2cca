//! What is read from a transcript, and what does a model see in it?

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;

use crate::call::Call;
use crate::http::App;
use crate::http::admission::Size;
use crate::http::error::{Failures, Problem};
use crate::http::extract::Query;
use crate::http::reading::Reading;
use crate::views::CallViews;

/// Extract the five views of a call.
#[utoipa::path(post, path = "/v1/views", tag = "classify", params(Reading), request_body = Call, responses(
    (status = OK, description = "The views, by name", body = CallViews),
    Failures,
))]
pub async fn views(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    body: Body,
) -> Result<Response, Problem> {
    let served = app.models.get(reading.model.as_deref())?;
    app.run_on_call(served, reading, body, move |app, model, call| {
        app.admission.buffer().json(&model.views(call)?)
    })
    .await
}

/// Show what is read from a transcript.
///
/// The spans of an answer's evidence refer to these turns.
#[utoipa::path(post, path = "/v1/convert", tag = "classify", params(Reading), request_body = Call, responses(
    (status = OK, description = "The call, in our own format", body = Call),
    Failures,
))]
pub async fn convert(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    body: Body,
) -> Result<Response, Problem> {
    let (reader, shared) = (reading.reader(app.admission.limit(Size::Call)), app.clone());
    app.admission
        .run(Size::Call, true, body, move |job| {
            shared.admission.buffer().json(&reader.call(job.bytes)?)
        })
        .await
}
