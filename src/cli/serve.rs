use std::io::{self, IsTerminal};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use tokio::net::TcpSocket;
use tracing_subscriber::EnvFilter;

use crate::http::{App, Limits, Models, SPARE_CONNECTIONS, seconds, serve};

/// Answer calls over HTTP
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme serve --models support.bin")]
pub struct Serve {
    /// A model file, or a folder of .bin files [default: the built-in demos]
    #[arg(long, env = "CALLTHEME_MODELS", value_name = "PATH")]
    models: Option<PathBuf>,

    /// The model for requests that name none
    #[arg(long, env = "CALLTHEME_DEFAULT_MODEL", value_name = "NAME")]
    default_model: Option<String>,

    #[command(flatten)]
    listen: Listen,

    /// The key that requests must bear; several have commas between. Prefer the variable
    #[arg(
        long,
        env = "CALLTHEME_API_KEY",
        value_name = "KEY",
        value_delimiter = ',',
        hide_env_values = true
    )]
    api_key: Vec<String>,

    /// Listen beyond loopback without a key
    #[arg(long, env = "CALLTHEME_NO_AUTH", value_parser = BoolishValueParser::new())]
    no_auth: bool,

    /// How often to look for changed model files; 0 leaves it to SIGHUP
    #[arg(long, env = "CALLTHEME_RELOAD_INTERVAL", value_name = "SECONDS", value_parser = seconds, default_value = "2")]
    reload_interval: Duration,

    /// Which log lines to write; debug adds one for every request
    #[arg(long, env = "CALLTHEME_LOG", value_name = "FILTER", default_value = "info")]
    log: String,

    /// The form of log lines
    #[arg(long, env = "CALLTHEME_LOG_FORMAT", value_enum, default_value = "text")]
    log_format: LogFormat,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
pub struct Listen {
    /// The server's address and port
    #[arg(long, env = "CALLTHEME_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Listen {
    pub fn address(&self) -> Result<SocketAddr> {
        let address = self
            .listen
            .to_socket_addrs()
            .ok()
            .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
        address.with_context(|| {
            format!("{:?} is not an address and port, such as 127.0.0.1:8080", self.listen)
        })
    }
}

impl Serve {
    pub fn run(self) -> Result<()> {
        self.start_logging()?;
        // Huge pages double a small server's memory, and clearing one stalls a request.
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(true);
        let address = self.listen.address()?;
        let keys: Vec<String> = self
            .api_key
            .iter()
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty())
            .collect();
        ensure!(
            address.ip().is_loopback() || !keys.is_empty() || self.no_auth,
            "other machines can reach {address}: set CALLTHEME_API_KEY, or pass --no-auth"
        );

        // Beside the connections, the process needs a few files of its own.
        let (mut limits, reserved) = (self.limits, SPARE_CONNECTIONS + 64);
        let files = rlimit::increase_nofile_limit((limits.max_connections + reserved) as u64)?;
        let room = usize::try_from(files).unwrap_or(usize::MAX).saturating_sub(reserved).max(1);
        if room < limits.max_connections {
            tracing::warn!(connections = room, "the limit on open files lowers --max-connections");
            limits.max_connections = room;
        }

        let app = App::new(
            Models::load(self.models, self.default_model)?,
            limits,
            keys,
            self.reload_interval,
        )?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(rayon::current_num_threads())
            .enable_all()
            .build()?;
        let served = runtime.block_on(async {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(true)?;
            socket.bind(address).with_context(|| format!("cannot listen on {address}"))?;
            Ok(serve(socket.listen(4096)?, app).await?)
        });
        runtime.shutdown_background();
        served
    }

    fn start_logging(&self) -> Result<()> {
        let filter = EnvFilter::try_new(&self.log).context("--log")?;
        let logs = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(io::stderr)
            .with_target(false);
        match self.log_format {
            LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
            LogFormat::Json => logs.json().flatten_event(true).init(),
        }
        // A panic's message can quote the text being worked on, so only its place is logged.
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(place = panic.location().map(ToString::to_string), "panic")
        }));
        Ok(())
    }
}
