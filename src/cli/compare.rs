use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::input;
use super::labelling::Labelling;
use super::output::{Output, percent, table};
use super::progress::Bar;
use super::settings::Training;
use crate::evaluate::{Comparison, compare};

/// Train every method and baseline, and print one table
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme compare calls.jsonl --test held-out.jsonl")]
pub struct Compare {
    /// Files of labelled calls, or a folder with a subfolder for each theme; - is standard input
    #[arg(required = true)]
    calls: Vec<PathBuf>,

    /// Calls to test on; repeat it for more columns [default: five-fold cross-validation]
    #[arg(long, value_name = "CALLS")]
    test: Vec<PathBuf>,

    /// Add the SGMM paper's grid of 16 to 128 Gaussians by rank 20 to 150
    #[arg(long)]
    grid: bool,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    training: Training,

    #[command(flatten)]
    labelling: Labelling,
}

#[derive(Serialize)]
struct Results {
    /// What each method's `errors` were measured on.
    tests: Vec<String>,
    methods: Vec<Comparison>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let sets: Vec<&[PathBuf]> =
            [&self.calls[..]].into_iter().chain(self.test.iter().map(slice::from_ref)).collect();
        let sets = self.labelling.calls(&sets)?;
        let settings = self.training.settings(&self.labelling.reading)?;
        let methods = compare(&sets[0], &sets[1..], &settings, self.grid, &Bar::new())?;
        let mut tests: Vec<String> = self.test.iter().map(|path| input::name(path)).collect();
        tests.extend(tests.is_empty().then(|| "cross-validation".into()));
        self.output.print(&Results { tests, methods }, readable)
    }
}

fn readable(results: &Results) -> Vec<String> {
    let rows = results.methods.iter().map(|row| {
        let errors: Vec<String> =
            row.errors.iter().map(|&error| format!("{:>6}", percent(error))).collect();
        [
            row.method.clone(),
            errors.join(" / "),
            format!("{:6.1} s", row.training_seconds),
            format!("{:7.1} µs", row.microseconds_a_call),
        ]
    });
    vec![
        table(["method", "error", "training", "a call"], rows),
        format!("Error is measured on: {}", results.tests.join(" / ")),
    ]
}
