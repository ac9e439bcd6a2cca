use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::input;
use super::labelling::Labelling;
use super::output::{Output, percent, printable, table};
use crate::evaluate::Evaluation;
use crate::model::{Summary, ThemeSummary};

/// Measure a model on labelled calls that it was not trained on
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme evaluate -m support.bin held-out.jsonl")]
pub struct Evaluate {
    /// Files of labelled calls, or a folder with a subfolder for each theme; - is standard input
    #[arg(required = true)]
    calls: Vec<PathBuf>,

    /// The model file
    #[arg(short, long)]
    model: PathBuf,

    /// Also write a self-contained HTML report
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Put the text of the most confident mistakes in the report
    #[arg(long, requires = "report")]
    report_transcripts: bool,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    labelling: Labelling,
}

impl Evaluate {
    pub fn run(self) -> anyhow::Result<()> {
        let model = input::model(Some(&self.model))?;
        let calls = &self.labelling.calls(&[&self.calls])?[0];
        let evaluation = model.evaluate(calls)?;
        if let Some(path) = &self.report {
            input::check_output(
                path,
                self.calls.iter().chain([&self.model]).chain(&self.labelling.labels),
            )?;
            let report = evaluation.report(&model, self.report_transcripts.then_some(calls));
            std::fs::write(path, report).with_context(|| input::name(path))?;
        }
        if !evaluation.unknown_themes.is_empty() {
            let themes = &evaluation.unknown_themes;
            let themes = printable(&themes[..themes.len().min(10)].join(", "))
                + if themes.len() > 10 { ", ..." } else { "" };
            eprintln!(
                "warning: the model does not know these themes, so their calls count as errors: {themes}"
            );
        }
        if resembles_training(&evaluation, &model.summary()) {
            eprintln!("warning: these look like the model's training calls, which flatter it");
        }
        self.output.print(&evaluation, readable)
    }
}

/// A model keeps no calls, but it knows how many each theme had and how it did on unseen ones.
fn resembles_training(evaluation: &Evaluation, summary: &Summary) -> bool {
    let has_as_many = |own: &ThemeSummary| {
        let mut results = evaluation.themes.iter();
        results.any(|result| result.theme == own.theme && result.calls == own.calls as usize)
    };
    summary.themes.iter().all(has_as_many)
        && Some(evaluation.accuracy) >= summary.cross_validated_accuracy
}

fn readable(evaluation: &Evaluation) -> Vec<String> {
    let [low, high] = evaluation.accuracy_interval.map(percent);
    let headline = format!(
        "calls              {}\n\
         accuracy           {} (95% interval {low} to {high})\n\
         macro F1           {}\n\
         calibration error  {:.3}\n\
         abstained          {} (accuracy on the rest {})",
        evaluation.calls,
        percent(evaluation.accuracy),
        percent(evaluation.macro_f1),
        evaluation.calibration_error,
        evaluation.abstained,
        percent(evaluation.accuracy_when_answered),
    );
    let coverage = evaluation.coverage.iter().map(|point| {
        [point.min_confidence.to_string(), percent(point.coverage), percent(point.accuracy)]
    });
    let themes = evaluation.themes.iter().map(|result| {
        [
            result.theme.clone(),
            result.calls.to_string(),
            percent(result.precision),
            percent(result.recall),
            percent(result.f1),
        ]
    });
    let mut paragraphs = vec![
        headline,
        table(["min confidence", "coverage", "accuracy"], coverage),
        table(["theme", "calls", "precision", "recall", "F1"], themes),
    ];
    if !evaluation.confusions.is_empty() {
        let confusions = evaluation.confusions.iter();
        let rows = confusions.map(|mistake| {
            [mistake.theme.clone(), mistake.predicted.clone(), mistake.calls.to_string()]
        });
        paragraphs.push(table(["theme", "mistaken for", "calls"], rows));
    }
    paragraphs
}
