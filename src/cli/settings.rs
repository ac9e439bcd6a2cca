//! Which flags set up training?

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::input::{self, Reading};
use super::output::variant;
use super::progress::Bar;
use crate::encoder::Encoder;
use crate::formats::read_entities;
use crate::learners::Method;
use crate::learners::mumbo::{MumboParams, WeakLearner};
use crate::learners::sgmm::{Adaptation, SgmmParams};
use crate::model::{Settings, Summary};
use crate::progress::Progress;
use crate::views::Gazetteer;

#[derive(Args)]
pub struct Training {
    /// The same calls and seed give the same model
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Names to look for in calls: CSV with the columns type and text
    #[arg(long, value_name = "FILE")]
    entities: Option<PathBuf>,

    /// Add the view `meaning` from a sentence encoder: a name on Hugging Face, such as
    /// sentence-transformers/all-MiniLM-L6-v2, or a folder
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    encoder: Option<String>,

    #[command(flatten, next_help_heading = "MuMBo")]
    mumbo: Mumbo,

    #[command(flatten, next_help_heading = "SGMM")]
    sgmm: Sgmm,
}

#[derive(Args)]
struct Mumbo {
    /// The most rounds of boosting [default: 16 of linear learners, 1000 of stumps]
    #[arg(long)]
    rounds: Option<usize>,

    /// What the word views learn in each round
    #[arg(long, value_enum, default_value_t)]
    weak_learner: WeakLearner,
}

#[derive(Args)]
struct Sgmm {
    /// Calls without themes, for the topic spaces and the background mixture; may be repeated
    #[arg(long, value_name = "FILE")]
    unlabelled: Vec<PathBuf>,

    /// How many LDA topic spaces to train
    #[arg(long, default_value_t = SgmmParams::default().spaces)]
    spaces: usize,

    /// The topics of the smallest and the largest space
    #[arg(long, value_name = "FROM..TO", value_parser = range, default_value = default_topics())]
    topics: RangeInclusive<usize>,

    /// Gibbs sweeps for each space
    #[arg(long, default_value_t = SgmmParams::default().sweeps)]
    sweeps: usize,

    /// Keywords for each theme [default: 50, or fewer when themes are many]
    #[arg(long)]
    keywords: Option<usize>,

    /// Gaussians in a mixture
    #[arg(long, default_value_t = SgmmParams::default().gaussians)]
    gaussians: usize,

    /// The rank of the subspace in which calls of one theme vary
    #[arg(long, default_value_t = SgmmParams::default().rank)]
    rank: usize,

    /// How each theme gets its mixture
    #[arg(long, value_enum, default_value_t)]
    adaptation: Adaptation,
}

impl Training {
    pub fn settings(&self, reading: &Reading) -> Result<Settings> {
        let mut unlabelled = Vec::new();
        for input in reading.inputs(&self.sgmm.unlabelled)? {
            unlabelled.extend(input.calls()?.into_iter().map(|(_, call)| call));
        }
        let Sgmm { spaces, sweeps, keywords, gaussians, rank, adaptation, .. } = self.sgmm;
        let gazetteer =
            self.entities.as_deref().map(|path| gazetteer(path).with_context(|| input::name(path)));
        Ok(Settings {
            seed: self.seed,
            gazetteer: gazetteer.transpose()?.unwrap_or_default(),
            mumbo: MumboParams {
                rounds: self.mumbo.rounds,
                weak_learner: self.mumbo.weak_learner,
                ..MumboParams::default()
            },
            sgmm: SgmmParams {
                spaces,
                topics: self.sgmm.topics.clone(),
                sweeps,
                keywords,
                gaussians,
                rank,
                adaptation,
            },
            unlabelled,
            encoder: self.encoder.as_deref().map(encoder).transpose()?,
            ..Settings::default()
        })
    }

    /// Fails if a setting was given that `method` would pass over.
    pub fn check_use(settings: &Settings) -> Result<()> {
        let unused = |own| ![own, Method::Fusion].contains(&settings.method);
        let method = variant(settings.method);
        ensure!(
            !unused(Method::Mumbo) || settings.mumbo == MumboParams::default(),
            "--method {method} has no use for MuMBo's settings: leave them out"
        );
        ensure!(
            !unused(Method::Sgmm) || settings.sgmm == SgmmParams::default(),
            "--method {method} has no use for the SGMM's settings: leave them out"
        );
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.entities.iter().chain(&self.sgmm.unlabelled)
    }

    /// Says so when the calls could not carry what was asked for.
    pub fn warn_if_lowered(&self, summary: &Summary) {
        let rank = if self.sgmm.adaptation == Adaptation::Subspace { self.sgmm.rank } else { 0 };
        for (setting, asked) in [("gaussians", self.sgmm.gaussians), ("rank", rank)] {
            if let Some(used) =
                summary.settings["sgmm"][setting].as_u64().filter(|&used| used < asked as u64)
            {
                eprintln!(
                    "warning: these calls cannot carry --{setting} {asked}, so {used} was used"
                );
            }
        }
    }
}

fn default_topics() -> String {
    let topics = SgmmParams::default().topics;
    format!("{}..{}", topics.start(), topics.end())
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text: &str| text.parse().map_err(|_| "give a number, or a range such as 10..3010");
    Ok(number(from)?..=number(to)?)
}

fn encoder(name: &str) -> Result<Encoder> {
    let encoder = if Path::new(name).is_dir() {
        Encoder::open(name)
    } else {
        let bar = Bar::new();
        bar.begin("fetching the encoder", 0);
        Encoder::fetch(name)
    };
    encoder.with_context(|| format!("--encoder {name}"))
}

fn gazetteer(path: &Path) -> Result<Gazetteer> {
    let mut gazetteer = Gazetteer::default();
    read_entities(input::open(path)?)?.iter().try_for_each(|entity| gazetteer.add(entity))?;
    Ok(gazetteer)
}
