//! Where does a call fall in a model's topic spaces?

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::call::Call;
use crate::http::App;
use crate::http::error::{Failures, Problem};
use crate::http::extract::Query;
use crate::http::loaded::Served;
use crate::http::reading::Reading;
use crate::model::Projections;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// Give only the space that has this many topics.
    space: Option<usize>,
}

/// Project a call into an SGMM model's topic spaces.
#[utoipa::path(post, path = "/v1/projections", tag = "classify", params(Reading, Parameters), request_body = Call, responses(
    (status = OK, description = "The topic mixture and keyword probabilities in each space", body = Projections),
    Failures,
))]
pub async fn projections(
    State(app): State<Arc<App>>,
    Query(reading): Query<Reading>,
    Query(query): Query<Parameters>,
    body: Body,
) -> Result<Response, Problem> {
    let has_spaces = |served: &Arc<Served>| served.summary.space.is_some();
    let mut served = app.models.get(reading.model.as_deref())?;
    // With no name, and a default that has no topic spaces, the only model that has them is meant.
    if reading.model.is_none()
        && !has_spaces(&served)
        && let [only] = app
            .models
            .current()
            .by_name
            .values()
            .filter(|served| has_spaces(served))
            .collect::<Vec<_>>()[..]
    {
        served = only.clone();
    }
    app.run_on_call(served, reading, body, move |app, model, call| {
        app.admission
            .buffer()
            .json(&model.projections(call, query.space).map_err(Problem::bad_request)?)
    })
    .await
}
