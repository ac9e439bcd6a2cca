//! How much may clients ask of the server?

use std::time::Duration;

use clap::Args;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The largest body of one call, once unzipped
    #[arg(long, env = "CALLTHEME_MAX_BODY_BYTES", value_name = "BYTES", value_parser = count, default_value_t = 16 << 20)]
    pub max_body_bytes: usize,

    /// The largest body of a batch, once unzipped
    #[arg(long, env = "CALLTHEME_MAX_BATCH_BYTES", value_name = "BYTES", value_parser = count, default_value_t = 64 << 20)]
    pub max_batch_bytes: usize,

    /// The most calls in a batch
    #[arg(long, env = "CALLTHEME_MAX_BATCH_CALLS", value_name = "CALLS", value_parser = count, default_value_t = 50_000)]
    pub max_batch_calls: usize,

    /// The most open connections
    #[arg(long, env = "CALLTHEME_MAX_CONNECTIONS", value_name = "COUNT", value_parser = count, default_value_t = 4096)]
    pub max_connections: usize,

    /// The most calls being worked on or waiting for a core; a sixteenth as many batches
    #[arg(long, env = "CALLTHEME_MAX_IN_FLIGHT", value_name = "COUNT", value_parser = count, default_value_t = 128)]
    pub max_in_flight: usize,

    /// The most bytes of large requests and responses held at once
    #[arg(long, env = "CALLTHEME_MAX_BYTES_IN_FLIGHT", value_name = "BYTES", value_parser = count, default_value_t = 256 << 20)]
    pub max_bytes_in_flight: usize,

    /// The time to send a request's headers
    #[arg(long, env = "CALLTHEME_HEADER_TIMEOUT", value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    pub header_timeout: Duration,

    /// The time to send a request's body, and to take its response
    #[arg(long, env = "CALLTHEME_BODY_TIMEOUT", value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    pub body_timeout: Duration,

    /// How long a connection may rest between requests; keep it above the load balancer's
    #[arg(long, env = "CALLTHEME_IDLE_TIMEOUT", value_name = "SECONDS", value_parser = seconds, default_value = "75")]
    pub idle_timeout: Duration,

    /// After SIGTERM, how long to keep serving while readiness fails
    #[arg(long, env = "CALLTHEME_DRAIN_DELAY", value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    pub drain_delay: Duration,

    /// After that, how long requests in flight have to finish
    #[arg(long, env = "CALLTHEME_DRAIN_TIMEOUT", value_name = "SECONDS", value_parser = seconds, default_value = "20")]
    pub drain_timeout: Duration,
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|count| (1..=usize::MAX >> 16).contains(count))
        .ok_or("give a whole number above 0")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 0.5 or 30")
}
