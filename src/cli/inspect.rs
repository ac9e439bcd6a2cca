use std::path::PathBuf;

use clap::Args;

use super::input;
use super::output::{Output, percent, printable, table, variant};
use crate::model::Summary;

/// Show what is in a model
#[derive(Args)]
#[command(after_help = "Example:\n  calltheme inspect support.bin")]
pub struct Inspect {
    /// The model file
    model: PathBuf,

    /// Show the topic space that has this many topics [default: the smallest]
    #[arg(long, value_name = "TOPICS")]
    space: Option<usize>,

    #[command(flatten)]
    output: Output,
}

impl Inspect {
    pub fn run(self) -> anyhow::Result<()> {
        let model = input::model(Some(&self.model))?;
        let mut summary = model.summary();
        if self.space.is_some() {
            summary.space = Some(model.space(self.space)?);
        }
        self.output.print(&summary, readable)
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
    let mut paragraphs = vec![facts];
    paragraphs.extend(findings(summary));
    paragraphs.push(table(["theme", "calls", "strongest words"], themes));
    if let Some(space) = &summary.space {
        paragraphs.push(format!("keywords: {}", printable(&summary.keywords.join(", "))));
        let topics = space
            .top_words
            .iter()
            .enumerate()
            .map(|(topic, words)| [topic.to_string(), words.join(", ")]);
        paragraphs
            .push(table(["topic", &format!("top words in the space of {}", space.topics)], topics));
    }
    paragraphs
}

/// What training found out, which `train` also prints.
pub fn findings(summary: &Summary) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if !summary.views_chosen.is_empty() {
        let chosen = summary
            .views_chosen
            .iter()
            .map(|choice| [choice.view.to_owned(), choice.rounds.to_string()]);
        paragraphs.push(table(["view", "rounds chosen"], chosen));
    }
    let members = summary.members.iter().map(|member| {
        [variant(member.method), format!("{:.3}", member.weight), percent(member.consulted)]
    });
    paragraphs.push(table(["member", "weight", "consulted"], members));
    paragraphs.push(match summary.cross_validated_accuracy {
        Some(accuracy) => format!(
            "Cross-validated accuracy: {} on {} calls. It abstains below a confidence of {:.2}.",
            percent(accuracy),
            summary.held_out_calls,
            summary.min_confidence,
        ),
        None => "No theme has two calls, so accuracy was not measured and confidences are not calibrated.".into(),
    });
    paragraphs
}
