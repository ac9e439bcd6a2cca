use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tokio::net::TcpListener;

use crate::http::{Models, router};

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

    /// The address and port to listen on
    #[arg(long, env = "CALLTHEME_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(false).init();
        let models = Models::load(self.models.as_deref(), self.default_model)?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(rayon::current_num_threads())
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = TcpListener::bind(&self.listen)
                .await
                .with_context(|| format!("cannot listen on {}", self.listen))?;
            tracing::info!(
                models = models.names(),
                "listening on http://{}",
                listener.local_addr()?
            );
            let interrupted = async { _ = tokio::signal::ctrl_c().await };
            Ok(axum::serve(listener, router(models)).with_graceful_shutdown(interrupted).await?)
        })
    }
}
