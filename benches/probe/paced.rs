//! Posts calls at a steady rate, and gives the 99th percentile of the wait in microseconds.
//!
//! A wait runs from when the request was due, so a stalled server cannot hide by slowing its client.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;

use anyhow::{Result, ensure};

const CONNECTIONS: usize = 16;
/// Seconds of load that come before those that count.
const WARM_UP: f64 = 0.5;

pub fn load(address: &str, calls: &str, rate: f64, seconds: f64) -> Result<serde_json::Value> {
    let address: SocketAddr = address.parse()?;
    ensure!(address.ip().is_loopback(), "load goes only to this machine");
    let request = |call: &str| {
        format!(
            "POST /v1/classify HTTP/1.1\r\nhost: bench\r\ncontent-length: {}\r\n\r\n{call}",
            call.len()
        )
    };
    let requests: Vec<String> = std::fs::read_to_string(calls)?.lines().map(request).collect();
    let (mut idle, mut busy, mut waits) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..CONNECTIONS {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        idle.push(stream);
    }

    let (started, mut sent, mut buffer) = (Instant::now(), 0, vec![0; 1 << 16]);
    let now = || started.elapsed().as_secs_f64();
    while now() < WARM_UP + seconds {
        let due = sent as f64 / rate;
        if let Some(mut stream) = idle.pop_if(|_| due <= now()) {
            stream.write_all(requests[sent % requests.len()].as_bytes())?;
            busy.push((stream, due));
            sent += 1;
        }
        for at in (0..busy.len()).rev() {
            let read = match busy[at].0.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                read => &buffer[..read?],
            };
            let is_refusal = read.starts_with(b"HTTP") && !read.starts_with(b"HTTP/1.1 200");
            ensure!(!read.is_empty() && !is_refusal, "the server refused a call");
            // Every answer is one JSON object.
            if read.ends_with(b"}") {
                let (stream, due) = busy.remove(at);
                waits.extend((due > WARM_UP).then(|| now() - due));
                idle.push(stream);
            }
        }
    }
    waits.sort_by(f64::total_cmp);
    Ok(waits.get(waits.len() * 99 / 100).map(|wait| 1e6 * wait).into())
}
