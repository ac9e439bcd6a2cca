//! KServe's Open Inference Protocol v2, over the same models and limits as `/v1`.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::{get, post};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::operations;
use crate::formats::Reader;
use crate::http::App;
use crate::http::admission::{Job, Size};
use crate::http::error::Problem;
use crate::http::extract::Path;
use crate::http::loaded::Served;
use crate::model::Options;

const OUTPUTS: [(&str, &str); 4] =
    [("theme", "BYTES"), ("confidence", "FP32"), ("scores", "FP32"), ("answer", "BYTES")];

/// Bounds the `scores` tensor.
const MOST_SCORES: usize = 2_000_000;

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(infer))
        .route("/v2", get(Json(json!({ "name": "calltheme", "version": env!("CARGO_PKG_VERSION"), "extensions": [] }))))
        .route("/v2/health/live", get(Json(json!({ "live": true }))))
        .route("/v2/health/ready", get(async |app| operations::ready(app).await.map(|_| Json(json!({ "ready": true })))))
        .route("/v2/models/{name}", get(metadata))
        .route("/v2/models/{name}/ready", get(ready))
        .route("/v2/models/{name}/versions/{version}", get(metadata))
        .route("/v2/models/{name}/versions/{version}/ready", get(ready))
        .route("/v2/models/{name}/versions/{version}/infer", post(infer))
}

/// The protocol's own form of a failure.
#[derive(Serialize, ToSchema)]
struct InferenceError {
    error: String,
}

pub fn reword(mut response: Response) -> Response {
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        response
            .headers_mut()
            .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response.headers_mut().remove(header::CONTENT_LENGTH);
        *response.body_mut() = json!(InferenceError { error: problem.detail }).to_string().into();
    }
    response
}

#[derive(Deserialize)]
struct Named {
    name: String,
    version: Option<String>,
}

fn find(app: &App, Named { name, version }: Named) -> Result<Arc<Served>, Problem> {
    let served = app.models.get(Some(&name))?;
    match served.model.version() {
        current if version.is_none_or(|version| version == current) => Ok(served),
        current => {
            Err(Problem::new(StatusCode::NOT_FOUND, format!("the version in service is {current}")))
        }
    }
}

fn shape(output: &str, calls: i64, served: &Served) -> Vec<i64> {
    if output == "scores" { vec![calls, served.model.themes().len() as i64] } else { vec![calls] }
}

async fn ready(
    State(app): State<Arc<App>>,
    Path(path): Path<Named>,
) -> Result<Json<Value>, Problem> {
    Ok(Json(json!({ "name": find(&app, path)?.model.name(), "ready": true })))
}

async fn metadata(
    State(app): State<Arc<App>>,
    Path(path): Path<Named>,
) -> Result<Json<Value>, Problem> {
    let served = find(&app, path)?;
    Ok(Json(json!({
        "name": served.model.name(),
        "versions": [served.model.version()],
        "platform": "calltheme",
        "inputs": [{ "name": "call", "datatype": "BYTES", "shape": [-1] }],
        "outputs": OUTPUTS.map(|(name, datatype)| json!({ "name": name, "datatype": datatype, "shape": shape(name, -1, &served) })),
    })))
}

/// One input, `call`, whose strings are transcripts in any supported format.
#[derive(Deserialize, ToSchema)]
#[schema(example = json!({"inputs": [{"name": "call", "shape": [1], "datatype": "BYTES", "data": ["I lost my bag"]}]}))]
struct InferenceRequest {
    id: Option<String>,
    inputs: Vec<Tensor>,
    /// Any of `theme`, `confidence`, `scores` and `answer`; all by default.
    outputs: Option<Vec<Wanted>>,
}

#[derive(Deserialize, ToSchema)]
struct Wanted {
    name: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Tensor {
    name: String,
    shape: Vec<i64>,
    datatype: String,
    data: Vec<Value>,
}

#[derive(Serialize, ToSchema)]
struct InferenceResponse {
    model_name: String,
    model_version: String,
    id: String,
    outputs: Vec<Tensor>,
}

impl InferenceRequest {
    fn transcripts(&self) -> Result<Vec<&str>, Problem> {
        fn flatten<'a>(values: &'a [Value], strings: &mut Vec<&'a str>) -> Option<()> {
            values.iter().try_for_each(|value| match value {
                Value::Array(values) => flatten(values, strings),
                _ => value.as_str().map(|string| strings.push(string)),
            })
        }
        let [input] = &self.inputs[..] else {
            return Err(Problem::bad_request("inputs: give one, named `call`"));
        };
        let mut strings = Vec::new();
        if input.datatype != "BYTES" || flatten(&input.data, &mut strings).is_none() {
            return Err(Problem::bad_request(
                "inputs[0]: give the datatype BYTES, and a string for each transcript",
            ));
        }
        if input.shape.iter().try_fold(1i64, |all, &size| all.checked_mul(size))
            != Some(strings.len() as i64)
        {
            return Err(Problem::bad_request(format!(
                "inputs[0].shape: it should count the {} strings",
                strings.len()
            )));
        }
        Ok(strings)
    }
}

/// Classify calls by KServe's Open Inference Protocol v2.
///
/// The protocol's health and metadata routes are served too.
#[utoipa::path(post, path = "/v2/models/{name}/infer", tag = "kserve", params(("name" = String, Path, description = "The model's name", example = "transit")), request_body = InferenceRequest, responses(
    (status = OK, description = "The outputs asked for", body = InferenceResponse),
    (status = "default", description = "What went wrong", content((InferenceError = "application/json"), (Problem = "application/problem+json"))),
))]
async fn infer(
    State(app): State<Arc<App>>,
    Path(path): Path<Named>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let served = find(&app, path)?;
    if headers.contains_key("inference-header-content-length") {
        return Err(Problem::bad_request(
            "binary tensors are not supported: send JSON, as with binary_data=False",
        ));
    }
    app.run(Size::guess(&body), served, body, move |app, served, job| {
        let request: InferenceRequest =
            serde_json::from_slice(job.bytes).map_err(Problem::bad_request)?;
        let transcripts = request.transcripts()?;
        app.check_batch(transcripts.len())?;
        if transcripts.len() * served.model.themes().len() > MOST_SCORES {
            return Err(Problem::too_large(format!(
                "calls times themes is over the limit of {MOST_SCORES}: split the request"
            )));
        }
        let outputs = outputs(app, served, &transcripts, job)?;
        let pick = |wanted: &Wanted| {
            let missing =
                || Problem::bad_request("outputs: ask for theme, confidence, scores or answer");
            OUTPUTS.iter().position(|output| output.0 == wanted.name).ok_or_else(missing)
        };
        let wanted: Vec<usize> =
            request.outputs.iter().flatten().map(pick).collect::<Result<_, _>>()?;
        let outputs = outputs
            .into_iter()
            .enumerate()
            .filter(|(at, _)| wanted.is_empty() || wanted.contains(at));
        app.admission.buffer().json(&InferenceResponse {
            model_name: served.model.name().into(),
            model_version: served.model.version().into(),
            id: request.id.clone().unwrap_or_default(),
            outputs: outputs.map(|(_, output)| output).collect(),
        })
    })
    .await
}

fn outputs(
    app: &App,
    served: &Served,
    transcripts: &[&str],
    job: &Job,
) -> Result<[Tensor; 4], Problem> {
    let mut outputs = OUTPUTS.map(|(name, datatype)| Tensor {
        name: name.into(),
        shape: shape(name, transcripts.len() as i64, served),
        datatype: datatype.into(),
        data: Vec::new(),
    });
    let (reader, options) = (Reader::default(), Options { top: usize::MAX, ..Options::default() });
    let order: foldhash::HashMap<&str, usize> = served.model.themes().zip(0..).collect();
    for (at, transcript) in transcripts.iter().take_while(|_| !job.is_abandoned()).enumerate() {
        let call = reader
            .call(transcript.as_bytes())
            .map_err(|error| Problem::bad_request(format!("inputs[0].data[{at}]: {error}")))?;
        let mut answer = served.model.classify(&call, &options)?;
        app.metrics.answer(&answer);
        let mut scores = vec![Value::from(0.0); order.len()];
        answer.themes.iter().for_each(|theme| scores[order[theme.theme]] = theme.score.into());
        answer.themes.truncate(Options::default().top);
        outputs[0].data.push(answer.theme.unwrap_or_default().into());
        outputs[1].data.push(answer.confidence.into());
        outputs[2].data.extend(scores);
        outputs[3]
            .data
            .push(serde_json::to_string(&answer).map_err(|_| Problem::internal())?.into());
    }
    Ok(outputs)
}
