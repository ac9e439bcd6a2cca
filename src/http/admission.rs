//! Which requests are taken on, and where does their work run?
//!
//! Nothing waits without bound: a request that finds no room gets a 503 at once.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use super::error::Problem;
use super::limits::Limits;
use crate::formats::is_gzipped;

/// Bodies up to this size are bounded by the limit on connections. They are not charged for, so
/// large requests cannot crowd them out, and a quick model answers them in less time than handing
/// them to another thread would take.
const SMALL: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Call,
    Batch,
}

pub struct Admission {
    limits: Limits,
    bytes: Arc<Semaphore>,
    /// Calls and batches queue apart, so that a call never waits behind a batch.
    lanes: [Lane; 2],
    /// An encoder shares one call's products among the global threads, so batches have their own.
    batch_threads: Arc<rayon::ThreadPool>,
}

/// A request's body, as its work sees it.
pub struct Job<'a> {
    pub bytes: &'a [u8],
    abandoned: Option<&'a CancellationToken>,
}

impl Job<'_> {
    /// Long work asks between calls, so that a client who hung up stops costing a core.
    pub fn is_abandoned(&self) -> bool {
        self.abandoned.is_some_and(CancellationToken::is_cancelled)
    }
}

impl Size {
    /// For a route that takes one call or many, and cannot tell which until the body is parsed.
    pub fn guess(body: &Body) -> Self {
        let is_small = body.size_hint().upper().is_some_and(|bytes| bytes <= SMALL as u64);
        if is_small { Self::Call } else { Self::Batch }
    }
}

struct Lane {
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
}

/// Bytes that count against the limit until they are dropped.
pub struct Charged {
    bytes: Vec<u8>,
    budget: Arc<Semaphore>,
    permit: Option<OwnedSemaphorePermit>,
}

impl Admission {
    pub fn new(limits: &Limits) -> Result<Self, rayon::ThreadPoolBuildError> {
        let lane = |places, workers| Lane {
            places: Semaphore::new(places).into(),
            workers: Semaphore::new(workers).into(),
        };
        let calls = lane(limits.max_in_flight, rayon::current_num_threads());
        // A batch spreads over every core by itself.
        let batches = lane(limits.max_in_flight.div_ceil(16), 2);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        Ok(Self {
            limits: limits.clone(),
            bytes: Semaphore::new(limits.max_bytes_in_flight).into(),
            lanes: [calls, batches],
            batch_threads: threads.build()?.into(),
        })
    }

    pub fn limit(&self, size: Size) -> usize {
        if size == Size::Call { self.limits.max_body_bytes } else { self.limits.max_batch_bytes }
    }

    pub fn bytes_in_flight(&self) -> usize {
        self.limits.max_bytes_in_flight - self.bytes.available_permits()
    }

    pub fn buffer(&self) -> Charged {
        Charged { bytes: Vec::new(), budget: self.bytes.clone(), permit: None }
    }

    /// Receives `body` and runs `work` on it. Only quick work on a small body stays on this thread.
    pub async fn run(
        &self,
        size: Size,
        is_quick: bool,
        body: Body,
        work: impl FnOnce(&Job) -> Result<Response, Problem> + Send + 'static,
    ) -> Result<Response, Problem> {
        let lane = &self.lanes[size as usize];
        if body.size_hint().lower() > SMALL as u64 && lane.places.available_permits() == 0 {
            return Err(Problem::busy("requests in flight"));
        }
        let timeout = self.limits.body_timeout;
        let late = |_| {
            Problem::new(
                StatusCode::REQUEST_TIMEOUT,
                format!("the body did not arrive within {timeout:?}: send it faster"),
            )
        };
        let body = tokio::time::timeout(timeout, self.receive(body, self.limit(size)))
            .await
            .map_err(late)??;
        if size == Size::Call && body.bytes.len() <= SMALL && !is_gzipped(&body.bytes) && is_quick {
            return work(&Job { bytes: &body.bytes, abandoned: None });
        }

        let place = lane
            .places
            .clone()
            .try_acquire_owned()
            .map_err(|_| Problem::busy("requests in flight"))?;
        let worker = lane.workers.clone().acquire_owned().await;
        let (abandoned, threads) = (CancellationToken::new(), self.batch_threads.clone());
        let _until_dropped = abandoned.clone().drop_guard();
        // The permits go with the work, which outlives a client that hangs up.
        let job = tokio::task::spawn_blocking(move || {
            let _permits = (place, worker);
            let work = || work(&Job { bytes: &body.bytes, abandoned: Some(&abandoned) });
            if size == Size::Batch { threads.install(work) } else { work() }
        });
        job.await.map_err(|_| Problem::internal())?
    }

    async fn receive(&self, mut body: Body, limit: usize) -> Result<Charged, Problem> {
        let limit = limit.min(self.limits.max_bytes_in_flight.max(SMALL));
        let mut received = self.buffer();
        loop {
            if body.size_hint().lower().saturating_add(received.bytes.len() as u64) > limit as u64 {
                return Err(Problem::too_large(format!(
                    "the body is over the limit of {limit} bytes: split it"
                )));
            }
            let Some(frame) = body.frame().await else { return Ok(received) };
            let frame = frame.map_err(|_| {
                Problem::bad_request("the body did not arrive whole: send it again")
            })?;
            received.push(frame.data_ref().map_or(&[], |data| data))?;
        }
    }
}

impl Charged {
    pub fn push(&mut self, more: &[u8]) -> Result<(), Problem> {
        self.bytes.extend_from_slice(more);
        self.charge()
    }

    fn charge(&mut self) -> Result<(), Problem> {
        let held = self.permit.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let owed = self.bytes.len().saturating_sub(SMALL + held);
        if owed > 0 {
            let more = u32::try_from(owed)
                .ok()
                .and_then(|owed| self.budget.clone().try_acquire_many_owned(owed).ok());
            let more = more.ok_or_else(|| Problem::busy("bytes in flight"))?;
            match &mut self.permit {
                Some(permit) => permit.merge(more),
                None => self.permit = Some(more),
            }
        }
        Ok(())
    }

    pub fn json(mut self, value: &impl Serialize) -> Result<Response, Problem> {
        self.bytes.reserve(1024);
        serde_json::to_writer(&mut self.bytes, value).map_err(|_| Problem::internal())?;
        self.charge()?;
        Ok(self.respond("application/json"))
    }

    /// The bytes stay charged until the client has taken them.
    pub fn respond(self, content_type: &'static str) -> Response {
        (
            [(header::CONTENT_TYPE, header::HeaderValue::from_static(content_type))],
            Body::from(Bytes::from_owner(self)),
        )
            .into_response()
    }
}

impl AsRef<[u8]> for Charged {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
