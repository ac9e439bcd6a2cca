use std::path::PathBuf;

use clap::Args;

use super::input;
use super::output::{Output, printable, table, variant};
use crate::model::Summary;

/// Show what is in a model
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme inspect support.bin")]
pub struct Inspect {
    /// The model file
    model: PathBuf,

    #[command(flatten)]
    output: Output,
}

impl Inspect {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.print(&input::model(Some(&self.model))?.summary(), readable)
    }
}

fn readable(summary: &Summary) -> Vec<String> {
    let Summary { version, settings, calls, words, .. } = summary;
    let (name, method) = (printable(&summary.name), variant(summary.method));
    let facts = format!(
        "model     {name}, version {version}\nmethod    {method}\nsettings  {settings}\ntraining  {calls} calls, {words} known words"
    );
    let themes = summary.themes.iter().map(|theme| {
        [theme.theme.clone(), theme.calls.to_string(), theme.strongest_words.join(", ")]
    });
    [vec![facts], findings(summary), vec![table(["theme", "calls", "strongest words"], themes)]]
        .concat()
}

/// What training found out, which `train` also prints.
pub fn findings(summary: &Summary) -> Vec<String> {
    let chosen = summary
        .views_chosen
        .iter()
        .map(|choice| [choice.view.to_owned(), choice.rounds.to_string()]);
    vec![table(["view", "rounds chosen"], chosen)]
}
