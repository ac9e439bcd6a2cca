use std::path::PathBuf;

use clap::Args;

use super::input::Reading;
use super::stream;
use crate::lines::json_line;

/// Show what is read from transcripts, as JSON Lines of calls
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme convert meeting.vtt recognised.json > calls.jsonl")]
pub struct Convert {
    /// Transcripts, or folders of them; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<()> {
        stream::each_call(&self.reading.inputs(&self.files)?, |call, out| {
            if let Ok(call) = call {
                call.source.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
                json_line(call, out);
            }
        })
    }
}
