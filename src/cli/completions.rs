use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;

/// Print a script that completes commands and flags in your shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(calltheme completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> anyhow::Result<()> {
        // The generator panics if its output is closed.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "calltheme", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
