//! How do labelled calls become a model?

use rayon::prelude::*;

use super::familiarity::Familiarity;
use super::{Labels, Model, ModelError, Saved, file, originals};
use crate::call::{Call, InvalidCall, Turn};
use crate::encoder::Encoder;
use crate::features::Features;
use crate::learners::folds::Folds;
use crate::learners::fusion::Params;
use crate::learners::mumbo::MumboParams;
use crate::learners::sgmm::SgmmParams;
use crate::learners::{BadSetting, Cost, Examples, Method};
use crate::math::stream;
use crate::progress::Progress;
use crate::views::{Gazetteer, Views};

/// How to train.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Which learner to train.
    pub method: Method,
    /// The same calls, settings and seed give the same model, on any number of threads.
    pub seed: u64,
    /// Names for the entity view to look for. They are stored in the model.
    pub gazetteer: Gazetteer,
    /// Settings for MuMBo, alone or in a fusion.
    pub mumbo: MumboParams,
    /// Settings for the SGMM, alone or in a fusion.
    pub sgmm: SgmmParams,
    /// More calls for the topic spaces and the background mixture. Their themes are not read.
    pub unlabelled: Vec<Call>,
    /// A sentence encoder, which adds the view `meaning` to a fusion. It is stored in the model.
    pub encoder: Option<Encoder>,
}

/// Why no model could be trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum TrainError {
    #[error("there are no calls to train on")]
    NoCalls,
    #[error("call {number} has no theme: training needs a `theme` on every call")]
    NoTheme { number: usize },
    #[error("call {number}: {cause}")]
    InvalidCall { number: usize, cause: InvalidCall },
    #[error("every call has the theme {theme:?}: training needs at least two themes")]
    OneTheme { theme: String },
    #[error("there are {themes} themes and the limit is {limit}: check that `theme` is not an id")]
    TooManyThemes { themes: usize, limit: usize },
    #[error("no word occurs in two calls, so there is nothing to learn from: add calls")]
    NoWords,
    #[error("only topic spaces learn from unlabelled calls, and this method has none")]
    UnlabelledUnused,
    #[error("only the default method, fusion, can use an encoder")]
    EncoderUnused,
    #[error(
        "these settings need about {:.1} GB of {what}, and the limit is {:.1} GB: \
         use fewer themes, or lower spaces, topics, keywords, gaussians or rank",
        needed / 1e9,
        limit / 1e9
    )]
    TooLarge { what: &'static str, needed: f64, limit: f64 },
    #[error(transparent)]
    Setting(#[from] BadSetting),
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl Model {
    /// Learns the themes of labelled calls, on the current rayon pool.
    pub fn train(
        calls: &[Call],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self, TrainError> {
        settings.mumbo.check()?;
        settings.sgmm.check()?;
        if matches!(settings.method, Method::Linear | Method::Mumbo)
            && !settings.unlabelled.is_empty()
        {
            return Err(TrainError::UnlabelledUnused);
        }
        let encoder = settings.encoder.as_ref();
        if encoder.is_some() && settings.method != Method::Fusion {
            return Err(TrainError::EncoderUnused);
        }
        let Labels { themes, labels } = Labels::new(calls)?;

        progress.begin("gathering the words", 0);
        let calls: Vec<&Call> = calls.iter().chain(&settings.unlabelled).collect();
        for (number, call) in (1..).zip(&calls) {
            call.check().map_err(|cause| TrainError::InvalidCall { number, cause })?;
        }
        // A copy is not a second caller, so it cannot make a private word common.
        let originals = originals(&calls);
        let distinct: Vec<&Call> = (0..calls.len())
            .filter(|&call| originals[call] == call)
            .map(|call| calls[call])
            .collect();
        let views = Views::fit(&distinct, &settings.gazetteer);
        let read = |call: &Call, encoder: Option<&Encoder>| {
            let dialogue = views.read(call);
            let meaning = encoder.map_or(Vec::new(), |encoder| dialogue.meaning(encoder).passages);
            Features { meaning, ..views.features(&dialogue, |_| true) }.trimmed()
        };
        progress.begin(
            if encoder.is_some() { "encoding the calls" } else { "reading the views" },
            calls.len(),
        );
        let features = calls
            .par_iter()
            .enumerate()
            .map(|(at, call)| read(call, encoder.filter(|_| at < labels.len())));
        let features: Vec<Features> = features.inspect(|_| progress.step()).collect();
        if features[..labels.len()].iter().all(|call| call.words.is_empty()) {
            return Err(TrainError::NoWords);
        }
        let names: Vec<Features> =
            themes.par_iter().map(|theme| read(&spoken(&theme.name), encoder)).collect();
        let (labelled, unlabelled) = features.split_at(labels.len());
        let examples = Examples {
            calls: labelled.iter().collect(),
            labels,
            unlabelled,
            names: &names,
            spellings: &views.spellings(),
            themes: themes.len(),
            shape: views.shape(),
            embedding_width: encoder.map_or(0, |encoder| encoder.pretrained().width()),
        };
        let Settings { method, seed, ref mumbo, ref sgmm, .. } = *settings;
        let params = Params { method, mumbo, sgmm, seed };
        afford(params.cost(&examples))?;

        // Only a fusion has members to weigh against each other on misheard speech.
        progress.begin("holding out calls", 0);
        let mishearing = (method == Method::Fusion).then(|| views.mishearing());
        let folds = Folds::new(&examples.labels, &originals, params.trials(), seed, |call| {
            let (mishearing, mut dialogue) = (mishearing.as_ref()?, views.read(calls[call]));
            mishearing.apply(&mut dialogue, &mut stream(seed, call));
            let meaning =
                encoder.map_or(Vec::new(), |encoder| dialogue.heard_meaning(encoder).passages);
            Some(Features { meaning, ..views.features(&dialogue, |_| true) }.trimmed())
        });
        let (fusion, held_out) = params.fit(&examples, &folds, progress);

        let familiarity = Familiarity::fit(&features, views.shape().words);
        let pretrained = encoder.map(|encoder| encoder.pretrained().clone());
        let saved =
            Saved { themes, seed, views, fusion, held_out, familiarity, encoder: pretrained };
        Ok(Self::new("model", file::checksum(&saved)?, saved, encoder.cloned()))
    }
}

/// A theme's name as a call, since a name such as `lost_card` is the purest example of its theme.
fn spoken(name: &str) -> Call {
    Call { turns: vec![Turn::new("customer", name.replace('_', " "))], ..Call::default() }
}

/// Refuses, before any long work, what would not fit in a model file or in this machine.
fn afford(cost: Cost) -> Result<(), TrainError> {
    let memory = sysinfo::System::new().map_or(u64::MAX, |mut system| {
        system.refresh_memory();
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
    });
    for (what, needed, limit) in [
        ("model file", cost.file, file::LARGEST_FILE as f64),
        ("memory", cost.memory, memory as f64),
    ] {
        if needed > limit && limit > 0.0 {
            return Err(TrainError::TooLarge { what, needed, limit });
        }
    }
    Ok(())
}
