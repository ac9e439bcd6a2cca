//! Why did this customer call?

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::call::Call;
use crate::http::Models;
use crate::http::body::{LARGEST_BATCH, LARGEST_CALL, process};
use crate::http::error::Problem;
use crate::http::reading::Reading;
use crate::lines::{outcome, outcome_line};
use crate::model::{Answer, Options};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// How many themes to list.
    #[param(minimum = 1, default = 3)]
    top: Option<usize>,
    /// Give the evidence behind each contribution.
    #[serde(default, deserialize_with = "switch")]
    #[param(required = false)]
    explain: bool,
    /// Abstain below this confidence, rather than below the model's own threshold.
    #[param(minimum = 0, maximum = 1)]
    min_confidence: Option<f32>,
}

/// `?explain`, `?explain=1` and `?explain=true` all switch it on.
fn switch<'de, D: serde::Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    match String::deserialize(input)?.to_ascii_lowercase().as_str() {
        "" | "true" | "1" | "yes" => Ok(true),
        "false" | "0" | "no" => Ok(false),
        _ => Err(serde::de::Error::custom("give true or false")),
    }
}

impl Parameters {
    fn options(&self) -> Result<Options, Problem> {
        let options = Options {
            top: self.top.unwrap_or(Options::default().top),
            explain: self.explain,
            min_confidence: self.min_confidence,
        };
        options.check().map_err(Problem::bad_request)?;
        Ok(options)
    }
}

/// Classify one call.
#[utoipa::path(post, path = "/v1/classify", tag = "classify", params(Reading, Parameters), request_body = Call, responses(
    (status = OK, description = "The theme, or an abstention", body = Answer),
    (status = "4XX", description = "What is wrong with the request", body = Problem, content_type = "application/problem+json"),
))]
pub async fn classify(
    State(models): State<Arc<Models>>,
    reading: Result<Query<Reading>, QueryRejection>,
    query: Result<Query<Parameters>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let (Query(reading), query) = (reading?, query?);
    let (model, options) = (models.get(reading.model.as_deref())?, query.options()?);
    process(body, LARGEST_CALL, move |bytes| {
        let call = reading.reader(LARGEST_CALL).call(bytes)?;
        Ok(Json(model.classify(&call, &options)?).into_response())
    })
    .await
}

/// Classify many calls.
///
/// Takes JSON Lines or an array. Gives a line for each call, in order: its answer, or
/// `{"id", "error"}` if that call is at fault.
#[utoipa::path(post, path = "/v1/classify/batch", tag = "classify", params(Reading, Parameters), request_body = Vec<Call>, responses(
    (status = OK, description = "A line for each call", body = String, content_type = "application/x-ndjson"),
    (status = "4XX", description = "What is wrong with the request", body = Problem, content_type = "application/problem+json"),
))]
pub async fn batch(
    State(models): State<Arc<Models>>,
    reading: Result<Query<Reading>, QueryRejection>,
    query: Result<Query<Parameters>, QueryRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let (Query(reading), query) = (reading?, query?);
    let (model, options) = (models.get(reading.model.as_deref())?, query.options()?);
    process(body, LARGEST_BATCH, move |bytes| {
        let reader = reading.reader(LARGEST_BATCH);
        let mut lines = Vec::new();
        for record in reader.records(&bytes[..])? {
            match reader.parse(record?) {
                Ok(calls) => calls
                    .iter()
                    .for_each(|call| outcome_line(outcome(&model, Ok(call), &options), &mut lines)),
                Err(error) => outcome_line(outcome(&model, Err(&error), &options), &mut lines),
            }
        }
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
    })
    .await
}
