//! What happens around every request: its id, its key, its metrics and its log line.
//!
//! Nothing from a body, a path or a query is logged or counted, as any may hold a caller's words.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::error::Problem;
use super::routes::kserve;
use super::{App, PROBES, page};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

pub async fn around(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let path = request.extensions().get::<MatchedPath>().cloned();
    let route = path.as_ref().map_or("unknown", MatchedPath::as_str);
    let given_id = request.headers().get(REQUEST_ID).filter(|id| is_plain(id.as_bytes())).cloned();
    let trace = request
        .headers()
        .get(TRACEPARENT)
        .filter(|trace| is_traceparent(trace.as_bytes()))
        .cloned();
    let is_probe = PROBES.contains(&route);

    let is_kserve = request.uri().path().split('/').nth(1) == Some("v2");
    let is_allowed = is_probe || page::is_public(route) || has_key(&app.keys, request.headers());
    let mut response = if is_allowed { next.run(request).await } else { unauthorised() };
    if is_kserve {
        response = kserve::reword(response);
    }

    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    app.metrics.request(route, status, seconds);
    // A line for each request would cost as much as its answer, so the rest are logged at debug.
    let is_notable = !is_probe && (status >= 400 || given_id.is_some() || trace.is_some());
    let id = given_id.unwrap_or_else(|| RandomState::new().hash_one(()).into());
    let (request_id, traceparent) =
        (id.to_str().ok(), trace.as_ref().and_then(|trace| trace.to_str().ok()));
    if is_notable {
        tracing::info!(request_id, traceparent, route, status, seconds, "request");
    } else {
        tracing::debug!(request_id, route, status, seconds, "request");
    }
    response.headers_mut().insert(REQUEST_ID, id);
    response.headers_mut().extend(trace.map(|trace| (TRACEPARENT, trace)));
    response
}

fn is_plain(id: &[u8]) -> bool {
    (1..=128).contains(&id.len())
        && id.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:=/+".contains(byte))
}

/// W3C Trace Context: lower-case hexadecimal, no version `ff`, and neither id all zeros.
fn is_traceparent(value: &[u8]) -> bool {
    let is_sound = |field: &[u8]| {
        field.iter().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
            && (field.len() == 2 || field.iter().any(|&digit| digit != b'0'))
    };
    let fields = value.split(|&byte| byte == b'-');
    !value.starts_with(b"ff")
        && fields.map(|field| is_sound(field).then_some(field.len())).eq([2, 32, 16, 2].map(Some))
}

fn has_key(keys: &[String], headers: &HeaderMap) -> bool {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let offered = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, key)| key.trim());
    // Every key is compared in full, so the time taken says nothing of how near the offer was.
    keys.iter().fold(keys.is_empty(), |found, key| {
        found | bool::from(key.as_bytes().ct_eq(offered.as_bytes()))
    })
}

fn unauthorised() -> Response {
    let problem = Problem::new(
        StatusCode::UNAUTHORIZED,
        "this server needs its API key: send `Authorization: Bearer KEY`",
    );
    ([(header::WWW_AUTHENTICATE, "Bearer")], problem).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_valid_traceparent_is_kept() {
        let sound = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00";
        assert!(is_traceparent(sound.as_bytes()));
        let zero = sound.replace("00f067aa0ba902b7", &"0".repeat(16));
        for bad in [zero, sound.to_uppercase(), sound.replacen("00", "ff", 1), sound[1..].into()] {
            assert!(!is_traceparent(bad.as_bytes()), "{bad}");
        }
    }
}
