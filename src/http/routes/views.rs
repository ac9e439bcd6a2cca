//! What is read from a transcript, and what does a model see in it?

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::Response;

use crate::call::Call;
use crate::http::App;
use crate::http::admission::Size;
use crate::http::error::{Failures, Problem};
use crate::http::reading::Reading;
use crate::views::CallViews;

/// Extract the five views of a call.
#[utoipa::path(post, path = "/v1/views", tag = "classify", params(Reading), request_body = Call, responses(
    (status = OK, description = "The views, by name", body = CallViews),
    Failures,
))]
pub async fn views(
    State(app): State<Arc<App>>,
    reading: Result<Query<Reading>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let Query(reading) = reading?;
    let served = app.models.get(reading.model.as_deref())?;
    app.run(Size::Call, served, body, move |app, served, bytes| {
        let call = reading.reader(app.admission.limit(Size::Call)).call(bytes)?;
        app.admission.buffer().json(&served.model.views(&call)?)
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
    reading: Result<Query<Reading>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let (reader, shared) = (reading?.0.reader(app.admission.limit(Size::Call)), app.clone());
    app.admission
        .run(Size::Call, true, body, move |bytes| {
            shared.admission.buffer().json(&reader.call(bytes)?)
        })
        .await
}
