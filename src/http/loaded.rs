//! Which models are in service?

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::http::StatusCode;

use super::error::Problem;
use crate::model::Model;

pub struct Models {
    by_name: BTreeMap<String, Arc<Model>>,
    default: Option<String>,
}

impl Models {
    /// Loads a model file, every `.bin` file in a folder, or else the demo models.
    pub fn load(path: Option<&Path>, default: Option<String>) -> anyhow::Result<Self> {
        let models = path.map_or_else(|| Ok(Model::demos()?), load_from)?;
        let default = default
            .or_else(|| (path.is_none() || models.len() == 1).then(|| models[0].name().to_owned()));
        let by_name =
            models.into_iter().map(|model| (model.name().to_owned(), Arc::new(model))).collect();
        let models = Self { by_name, default };
        if let Some(name) = &models.default {
            ensure!(
                models.by_name.contains_key(name),
                "the default model {name:?} is not among {}",
                models.names()
            );
        }
        Ok(models)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.by_name.values()
    }

    pub fn default_name(&self) -> Option<&str> {
        self.default.as_deref()
    }

    pub fn names(&self) -> String {
        self.by_name.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn get(&self, name: Option<&str>) -> Result<Arc<Model>, Problem> {
        let name = name.or(self.default_name()).ok_or_else(|| {
            Problem::bad_request(format!(
                "several models are loaded: set `model` to one of {}",
                self.names()
            ))
        })?;
        self.by_name.get(name).cloned().ok_or_else(|| {
            Problem::new(
                StatusCode::NOT_FOUND,
                format!("there is no model {name:?}: set `model` to one of {}", self.names()),
            )
        })
    }
}

fn load_from(path: &Path) -> anyhow::Result<Vec<Model>> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "bin"));
        ensure!(
            !files.is_empty(),
            "{} holds no .bin file: make one with `calltheme train`",
            path.display()
        );
    }
    files.iter().map(|file| Model::load(file).with_context(|| file.display().to_string())).collect()
}
