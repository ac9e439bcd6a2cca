use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;

use super::labelling::Labelling;
use super::progress::Bar;
use super::settings::Training;
use super::{input, inspect, output};
use crate::learners::Method;
use crate::model::{Model, Settings};

/// Learn themes from labelled calls
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme train calls.jsonl -o support.bin")]
pub struct Train {
    /// Files of labelled calls, or a folder with a subfolder for each theme; - is standard input
    #[arg(required = true)]
    calls: Vec<PathBuf>,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// The way of learning
    #[arg(long, value_enum, default_value_t)]
    method: Method,

    #[command(flatten)]
    training: Training,

    #[command(flatten)]
    labelling: Labelling,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let started = Instant::now();
        input::check_output(
            &self.output,
            self.calls.iter().chain(self.training.files()).chain(&self.labelling.labels),
        )?;
        let settings =
            Settings { method: self.method, ..self.training.settings(&self.labelling.reading)? };
        Training::check_use(&settings)?;
        let model =
            Model::train(&self.labelling.calls(&[&self.calls])?[0], &settings, &Bar::new())?;
        model.save(&self.output).with_context(|| input::name(&self.output))?;

        let summary = model.summary();
        eprintln!(
            "Trained {} on {} calls and {} themes in {:.1} s.",
            output::variant(summary.method),
            summary.calls,
            summary.themes.len(),
            started.elapsed().as_secs_f64(),
        );
        self.training.warn_if_lowered(&summary);
        inspect::findings(&summary).iter().for_each(|paragraph| eprintln!("\n{paragraph}"));
        eprintln!("\nWrote {}, version {}.", self.output.display(), summary.version);
        Ok(())
    }
}
