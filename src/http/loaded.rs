//! Which models are in service?

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arc_swap::ArcSwap;
use axum::http::StatusCode;

use super::error::Problem;
use crate::call::{Call, Turn};
use crate::model::{Model, Options, Summary};

/// A request keeps the model that it began with, whatever is swapped in meanwhile.
pub struct Models {
    pub(super) path: Option<PathBuf>,
    pub(super) catalogue: ArcSwap<Catalogue>,
}

#[derive(Clone, Default)]
pub struct Catalogue {
    pub by_name: BTreeMap<String, Arc<Served>>,
    pub default: Option<String>,
    /// Each file as it was when last tried, and whether it loaded.
    pub(super) files: BTreeMap<PathBuf, (Stamp, bool)>,
}

pub struct Served {
    pub model: Model,
    pub summary: Summary,
}

/// Changes whenever a file is written or replaced, or a link on its path is swapped.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<(u64, u64, i64, i64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(
            path.metadata()
                .ok()
                .map(|file: Metadata| (file.ino(), file.len(), file.ctime(), file.ctime_nsec())),
        )
    }
}

impl Models {
    /// Loads a model file, every `.bin` file in a folder, or else the demo models.
    pub fn load(path: Option<PathBuf>, default: Option<String>) -> Result<Self> {
        let (mut catalogue, mut models) = (Catalogue::default(), Vec::new());
        match &path {
            None => models = Model::demos()?,
            Some(path) => {
                for file in files(path).with_context(|| path.display().to_string())? {
                    catalogue.files.insert(file.clone(), (Stamp::of(&file), true));
                    models.push(Model::load(&file).with_context(|| file.display().to_string())?);
                }
                ensure!(
                    !models.is_empty(),
                    "{} holds no .bin file: make one with `calltheme train`",
                    path.display()
                );
            }
        }
        // A lone model stays the default when others arrive, so that its clients keep working.
        catalogue.default = default
            .or_else(|| (path.is_none() || models.len() == 1).then(|| models[0].name().to_owned()));
        models.into_iter().for_each(|model| catalogue.add(model));
        if let Some(name) = &catalogue.default {
            ensure!(
                catalogue.by_name.contains_key(name),
                "the default model {name:?} is not among {}",
                catalogue.names()
            );
        }
        Ok(Self { path, catalogue: ArcSwap::from_pointee(catalogue) })
    }

    pub fn current(&self) -> Arc<Catalogue> {
        self.catalogue.load_full()
    }

    pub(super) fn get(&self, name: Option<&str>) -> Result<Arc<Served>, Problem> {
        let catalogue = self.catalogue.load();
        let advice = || format!("set `model` to one of {}", catalogue.names());
        let name = name.or(catalogue.default.as_deref());
        let name = name.ok_or_else(|| {
            Problem::bad_request(format!("several models are loaded: {}", advice()))
        })?;
        let missing = || {
            Problem::new(StatusCode::NOT_FOUND, format!("there is no model {name:?}: {}", advice()))
        };
        catalogue.by_name.get(name).cloned().ok_or_else(missing)
    }
}

impl Catalogue {
    /// Warms the model first, so that no request pays for its tables.
    pub(super) fn add(&mut self, model: Model) {
        let call = Call {
            turns: model
                .themes()
                .map(|theme| Turn::new("customer", format!("{theme} à 2 €")))
                .collect(),
            ..Call::default()
        };
        _ = model.classify(&call, &Options::default());
        self.by_name
            .insert(model.name().into(), Arc::new(Served { summary: model.summary(), model }));
    }

    pub fn names(&self) -> String {
        self.by_name.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files =
        path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "bin") && !is_hidden(file)
    });
    Ok(files)
}
