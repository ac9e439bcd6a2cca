use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::input::{self, Reading};
use super::output::{Output, percent, printable, variant};
use super::{spreadsheet, stream};
use crate::lines::{Outcome, outcome, outcome_line};
use crate::model::{Contribution, Options};

/// Find the theme of each call
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme classify -m support.bin today.jsonl > answers.jsonl")]
pub struct Classify {
    /// Transcripts, or folders of them; - is standard input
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

    /// Write CSV, in which no cell can become a formula
    #[arg(long, conflicts_with_all = ["json", "explain", "top"])]
    csv: bool,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    reading: Reading,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let options =
            Options { top: self.top, explain: self.explain, min_confidence: self.min_confidence };
        options.check()?;
        let model = input::model(self.model.as_deref())?;
        let inputs = self.reading.inputs(&self.files)?;
        let (header, render): (String, fn(Outcome, &mut Vec<u8>)) = if self.csv {
            (spreadsheet::HEADER.into(), spreadsheet::row)
        } else if self.output.is_json() {
            (String::new(), outcome_line)
        } else {
            (row("id", "theme", "confidence", "rivals"), readable)
        };
        io::stdout().write_all(header.as_bytes())?;
        stream::each_call(&inputs, |call, out| render(outcome(&model, call, &options), out))
    }
}

/// Columns of fixed width, so that rows can be printed as they come.
fn row(id: &str, theme: &str, confidence: &str, rest: &str) -> String {
    printable(&format!("{id:16}  {theme:28}  {confidence:>10}  {rest}")) + "\n"
}

fn readable(outcome: Outcome, out: &mut Vec<u8>) {
    let text = match outcome {
        Err(error) => row(error.id.unwrap_or("-"), "(error)", "", ""),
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
    out.extend(text.as_bytes());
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
