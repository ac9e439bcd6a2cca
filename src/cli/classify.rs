use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use clap::Args;

use super::input;
use super::output::{Output, percent, printable, variant};
use crate::batch::{self, Outcome};
use crate::model::{Contribution, Options};

/// Find the theme of each call
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme classify -m support.bin today.jsonl > answers.jsonl")]
pub struct Classify {
    /// Files of calls; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// The model file [default: the built-in demo]
    #[arg(short, long)]
    model: Option<PathBuf>,

    /// How many themes to list
    #[arg(long, default_value_t = Options::default().top)]
    top: usize,

    /// Give the words and other features behind each contribution
    #[arg(long)]
    explain: bool,

    /// Abstain below this confidence, from 0 to 1 [default: the model's own]
    #[arg(long)]
    min_confidence: Option<f32>,

    #[command(flatten)]
    output: Output,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let options =
            Options { top: self.top, explain: self.explain, min_confidence: self.min_confidence };
        options.check()?;
        let model = input::model(self.model.as_deref())?;
        let mut out = io::stdout().lock();
        let render = if self.output.is_json() {
            batch::json_line
        } else {
            out.write_all(row("id", "theme", "confidence", "rivals").as_bytes())?;
            readable
        };
        let failed = AtomicUsize::new(0);
        for path in &self.files {
            let render = |outcome: Outcome| {
                if let Err(error) = &outcome {
                    failed.fetch_add(1, Relaxed);
                    eprintln!("error: {}: {}", input::name(path), printable(&error.to_string()));
                }
                render(outcome)
            };
            input::each_chunk(path, |chunk| {
                Ok(out.write_all(&batch::classify(&model, &chunk, &options, render).concat())?)
            })?;
        }
        let failed = failed.into_inner();
        ensure!(failed == 0, "{failed} of the calls could not be read");
        Ok(())
    }
}

/// Columns of fixed width, so that rows can be printed as they come.
fn row(id: &str, theme: &str, confidence: &str, rest: &str) -> String {
    printable(&format!("{id:16}  {theme:28}  {confidence:>10}  {rest}")) + "\n"
}

fn readable(outcome: Outcome) -> Vec<u8> {
    let text = match outcome {
        Err(error) => row(error.id.as_deref().unwrap_or("-"), "(error)", "", ""),
        Ok(answer) => {
            let theme = answer
                .theme
                .map_or_else(|| format!("({})", variant(answer.abstained)), str::to_owned);
            let rivals = answer.themes.iter().skip(answer.theme.iter().len());
            let rivals: Vec<_> = rivals
                .map(|rival| format!("{} {}", rival.theme, percent(rival.probability)))
                .collect();
            let mut text = row(
                answer.id.unwrap_or("-"),
                &theme,
                &percent(answer.confidence),
                &rivals.join(", "),
            );
            text.extend(answer.contributions.iter().filter_map(explanation));
            text.extend(answer.warnings.iter().map(|warning| format!("  warning: {warning}\n")));
            text
        }
    };
    text.into_bytes()
}

fn explanation(contribution: &Contribution) -> Option<String> {
    let evidence = contribution
        .evidence
        .as_ref()?
        .iter()
        .map(|clue| format!("{} {:+.2}", clue.feature, clue.score));
    let evidence = printable(&evidence.collect::<Vec<_>>().join(", "));
    Some(format!("  {:16}{:+6.2}  {evidence}\n", contribution.view, contribution.score))
}
