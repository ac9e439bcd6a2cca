//! How are connections accepted, and how does the server stop without losing a request?

use std::io::Write;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::http::{HeaderValue, Request, StatusCode, header};
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use super::error::Problem;
use super::socket::{Phase, Socket};
use super::{App, PROBES, router};

/// Connections beyond the limit get a moment to ask for a probe; anything else is refused.
pub const SPARE_CONNECTIONS: usize = 128;
const SPARE_TIME: Duration = Duration::from_secs(1);
const LARGEST_HEADERS: usize = 64 << 10;

/// Serves until SIGTERM or SIGINT, then lets requests in flight finish.
pub async fn serve(listener: TcpListener, app: Arc<App>) -> std::io::Result<()> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tokio::spawn(super::reload::watch(app.clone(), signal(SignalKind::hangup())?));
    tracing::info!(
        models = app.models.current().names(),
        "listening on http://{}",
        listener.local_addr()?
    );

    let (router, connections, closing) =
        (router(app.clone()), TaskTracker::new(), CancellationToken::new());
    let mut stop = pin!(async {
        tokio::select! {
            _ = interrupt.recv() => return,
            _ = terminate.recv() => app.is_draining.store(true, Relaxed),
        }
        tracing::info!("draining: readiness now fails");
        _ = timeout(app.limits.drain_delay, interrupt.recv()).await;
    });
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, _))
                if connections.len() < app.limits.max_connections + SPARE_CONNECTIONS =>
            {
                let is_spare = connections.len() >= app.limits.max_connections;
                connections.spawn(converse(
                    stream,
                    is_spare,
                    app.clone(),
                    router.clone(),
                    closing.child_token(),
                ));
            }
            Ok((stream, _)) => {
                app.metrics.refused_connections.inc();
                _ = stream.into_std().and_then(|mut stream| {
                    stream.write_all(Problem::busy("connections").to_wire().as_bytes())
                });
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }

    drop(listener);
    closing.cancel();
    connections.close();
    if timeout(app.limits.drain_timeout, connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "gave up waiting for requests in flight");
    }
    tracing::info!("stopped");
    Ok(())
}

async fn converse(
    stream: TcpStream,
    is_spare: bool,
    app: Arc<App>,
    router: Router,
    closing: CancellationToken,
) {
    _ = stream.set_nodelay(true);
    app.metrics.connections.inc();
    let phase = Phase::default();
    let mut socket = Socket::new(stream, &phase, &app.limits);
    let service = service_fn(|request: Request<hyper::body::Incoming>| {
        phase.begin();
        let (app, phase, router) = (&app, &phase, router.clone());
        let has_body = !request.body().is_end_stream();
        async move {
            let mut response = if is_spare && !PROBES.contains(&request.uri().path()) {
                app.metrics.refused_connections.inc();
                Problem::busy("connections").into_response()
            } else {
                router.oneshot(request).await?
            };
            // A refusal may leave the body unread, which ends the connection, as does draining.
            // Saying so keeps the client from sending its next request into a closed socket.
            let is_refusal = response.status() >= StatusCode::BAD_REQUEST;
            if (has_body && is_refusal) || app.is_draining.load(Relaxed) {
                response
                    .headers_mut()
                    .insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            phase.end();
            Ok::<_, std::convert::Infallible>(response)
        }
    });
    {
        let mut builder = http1::Builder::new();
        let patience = if is_spare { SPARE_TIME } else { app.limits.idle_timeout };
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .keep_alive(!is_spare)
            .max_buf_size(LARGEST_HEADERS);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(&mut socket), service));
        if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
    socket.close().await;
    app.metrics.connections.dec();
}
