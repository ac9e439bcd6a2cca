//! Why did this customer call?

use std::sync::{Arc, LazyLock};

use axum::body::Body;
use axum::extract::State;
use axum::http::Uri;
use axum::response::Response;
use rayon::prelude::*;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::call::Call;
use crate::http::App;
use crate::http::admission::Size;
use crate::http::error::{Failures, Problem};
use crate::http::extract::Query;
use crate::http::reading::Reading;
use crate::lines::{each, outcome, outcome_line};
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
    #[serde(alias = "min-confidence")]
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

/// Gateways add parameters of their own, so a name that we do not know is not an error.
fn unknown_parameter(uri: &Uri) -> Option<&'static str> {
    static KNOWN: LazyLock<Vec<String>> = LazyLock::new(|| {
        let all = [Reading::into_params(|| None), Parameters::into_params(|| None)].concat();
        all.into_iter().flat_map(|known| [known.name.replace('_', "-"), known.name]).collect()
    });
    let mut names = uri.query()?.split('&').filter_map(|pair| pair.split('=').next());
    let is_known = |name: &str| name.is_empty() || KNOWN.iter().any(|known| known == name);
    (!names.all(is_known))
        .then_some("a query parameter is unknown and was ignored: /docs lists them")
}

/// Classify one call.
#[utoipa::path(post, path = "/v1/classify", tag = "classify", params(Reading, Parameters), request_body = Call, responses(
    (status = OK, description = "The theme, or an abstention", body = Answer),
    Failures,
))]
pub async fn classify(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    Query(query): Query<Parameters>,
    uri: Uri,
    body: Body,
) -> Result<Response, Problem> {
    let (served, options) = (app.models.get(reading.model.as_deref())?, query.options()?);
    let warning = unknown_parameter(&uri);
    app.run_on_call(served, reading, body, move |app, model, call| {
        let mut answer = model.classify(call, &options)?;
        answer.warnings.extend(warning);
        app.metrics.answer(&answer);
        app.admission.buffer().json(&answer)
    })
    .await
}

/// Classify many calls.
///
/// Takes JSON Lines or an array. Gives a line for each call, in order: its answer, or
/// `{"id", "error"}` if that call is at fault.
#[utoipa::path(post, path = "/v1/classify/batch", tag = "classify", params(Reading, Parameters), request_body = Vec<Call>, responses(
    (status = OK, description = "A line for each call", body = String, content_type = "application/x-ndjson"),
    Failures,
))]
pub async fn batch(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    Query(query): Query<Parameters>,
    uri: Uri,
    body: Body,
) -> Result<Response, Problem> {
    let (served, options) = (app.models.get(reading.model.as_deref())?, query.options()?);
    let warning = unknown_parameter(&uri);
    app.run(Size::Batch, served, body, move |app, served, job| {
        let reader = reading.reader(app.admission.limit(Size::Batch));
        let lines = |record| {
            let (mut lines, calls) = (Vec::with_capacity(1024), reader.parse(record));
            for call in each(&calls).take_while(|_| !job.is_abandoned()) {
                let mut outcome = outcome(&served.model, call, &options);
                outcome.iter_mut().for_each(|answer| answer.warnings.extend(warning));
                outcome_line(outcome.inspect(|answer| app.metrics.answer(answer)), &mut lines);
            }
            lines
        };
        let (mut records, mut response, mut calls) =
            (reader.records(job.bytes)?, app.admission.buffer(), 0);
        while let Some(chunk) = records.next_chunk().transpose()? {
            calls += chunk.len();
            app.check_batch(calls)?;
            chunk
                .into_par_iter()
                .map(lines)
                .collect::<Vec<_>>()
                .iter()
                .try_for_each(|lines| response.push(lines))?;
        }
        Ok(response.respond("application/x-ndjson"))
    })
    .await
}
