//! The ceiling for any service on axum: it parses a call and does nothing with it.

use axum::body::Bytes;
use axum::routing::{get, post};
use serde::Deserialize;

#[derive(Deserialize)]
#[allow(dead_code, reason = "parsing is the work")]
struct Call {
    id: Option<String>,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
#[allow(dead_code, reason = "parsing is the work")]
struct Turn {
    speaker: Option<String>,
    text: String,
    start: Option<f64>,
    end: Option<f64>,
}

#[tokio::main]
pub async fn serve(address: &str) -> anyhow::Result<serde_json::Value> {
    let count = async |body: Bytes| {
        axum::Json(serde_json::from_slice(&body).map(|call: Call| call.turns.len()).ok())
    };
    let router = axum::Router::new().route("/v1/classify", post(count)).route("/readyz", get("ok"));
    axum::serve(tokio::net::TcpListener::bind(address).await?, router).await?;
    Ok(().into())
}
