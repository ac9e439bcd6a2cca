//! How is a client stopped from holding a connection by sending or reading slowly?
//!
//! hyper has one timer for both headers and idleness, and none for writes. So hyper gets the idle
//! time, and this wrapper keeps the other two.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep, timeout};

use super::error::Problem;
use super::limits::Limits;

/// Closing with input unread resets the connection, which can destroy a refusal on its way.
const LINGER: Duration = Duration::from_secs(2);

/// What the connection's requests tell its socket.
#[derive(Default)]
pub struct Phase {
    /// A request's headers have arrived and its response is not yet made.
    is_serving: AtomicBool,
    has_served: AtomicBool,
}

impl Phase {
    pub fn begin(&self) {
        self.is_serving.store(true, Relaxed);
        self.has_served.store(true, Relaxed);
    }

    pub fn end(&self) {
        self.is_serving.store(false, Relaxed);
    }
}

pub struct Socket<'a> {
    stream: TcpStream,
    phase: &'a Phase,
    limits: &'a Limits,
    awaits_headers: bool,
    headers: Deadline,
    writes: Deadline,
    headers_are_late: bool,
}

/// A timer that starts when something first has to wait, so prompt clients never start one.
#[derive(Default)]
struct Deadline(Option<Pin<Box<Sleep>>>);

impl Deadline {
    fn poll<T>(&mut self, context: &mut Context, allowed: Duration) -> Poll<io::Result<T>> {
        ready!(self.0.get_or_insert_with(|| Box::pin(sleep(allowed))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl<'a> Socket<'a> {
    pub fn new(stream: TcpStream, phase: &'a Phase, limits: &'a Limits) -> Self {
        Self {
            stream,
            phase,
            limits,
            awaits_headers: true,
            headers: Deadline(None),
            writes: Deadline(None),
            headers_are_late: false,
        }
    }

    /// Says why, if the headers were late, and lets the client finish sending.
    pub async fn close(mut self) {
        let farewell = async {
            if self.headers_are_late {
                self.stream
                    .write_all(
                        Problem::late_headers(self.limits.header_timeout).to_wire().as_bytes(),
                    )
                    .await?;
            }
            self.stream.shutdown().await?;
            let mut unread = vec![0; 4096];
            while self.stream.read(&mut unread).await? > 0 {}
            io::Result::Ok(())
        };
        _ = timeout(LINGER, farewell).await;
    }

    fn catch_up(&mut self) {
        if self.phase.has_served.swap(false, Relaxed) {
            (self.awaits_headers, self.headers.0, self.writes.0) = (false, None, None);
        }
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let socket = self.get_mut();
        socket.catch_up();
        let read = Pin::new(&mut socket.stream).poll_read(context, buffer);
        if read.is_ready() {
            socket.awaits_headers = !socket.phase.is_serving.load(Relaxed);
        } else if socket.awaits_headers {
            let late = socket.headers.poll(context, socket.limits.header_timeout);
            socket.headers_are_late = late.is_ready();
            return late;
        }
        read
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let socket = self.get_mut();
        socket.catch_up();
        match Pin::new(&mut socket.stream).poll_write_vectored(context, slices) {
            Poll::Pending => socket.writes.poll(context, socket.limits.body_timeout),
            written => written,
        }
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Left to [`Socket::close`], which may have a last word to write.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
