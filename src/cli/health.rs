use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::serve::Listen;

const PATIENCE: Duration = Duration::from_secs(2);

/// Exit with 0 if the server is ready: a container's health check
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme health --listen 127.0.0.1:8080")]
pub struct Health {
    #[command(flatten)]
    listen: Listen,
}

impl Health {
    pub fn run(self) -> Result<()> {
        let mut address = self.listen.address()?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let mut stream = TcpStream::connect_timeout(&address, PATIENCE)
            .with_context(|| format!("cannot reach {address}"))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut status = [0; 12];
        let asked = stream
            .write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
        ensure!(
            asked.and_then(|()| stream.read_exact(&mut status)).is_ok()
                && status.ends_with(b" 200"),
            "{address} is not ready"
        );
        Ok(())
    }
}
