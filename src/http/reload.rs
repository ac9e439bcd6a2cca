//! How does a changed model file get into service?
//!
//! The files are polled: change events miss network volumes and Kubernetes' swaps of links.

use std::path::Path;
use std::sync::Arc;

use tokio::signal::unix::Signal;

use super::App;
use super::loaded::{Catalogue, Stamp, files};
use crate::model::Model;

pub async fn watch(app: Arc<App>, mut hangup: Signal) {
    let Some(path) = app.models.path.clone() else { return };
    loop {
        let is_polling = !app.reload_interval.is_zero();
        let is_asked = tokio::select! {
            _ = hangup.recv() => true,
            () = tokio::time::sleep(app.reload_interval), if is_polling => false,
        };
        let (app, path) = (app.clone(), path.clone());
        _ = tokio::task::spawn_blocking(move || reload(&app, &path, is_asked)).await;
    }
}

/// A model whose file is bad or gone keeps serving. Only SIGHUP retires one, and never the default.
fn reload(app: &App, path: &Path, is_asked: bool) {
    let Ok(files) =
        files(path).inspect_err(|error| tracing::warn!(%error, "cannot list the models"))
    else {
        return;
    };
    let mut catalogue = Catalogue::clone(&app.models.current());
    catalogue.files.retain(|file, _| files.contains(file));
    for file in &files {
        let stamp = Stamp::of(file);
        if !is_asked && catalogue.files.get(file).is_some_and(|known| known.0 == stamp) {
            continue;
        }
        let loaded = Model::load(file);
        catalogue.files.insert(file.clone(), (stamp, loaded.is_ok()));
        match loaded {
            Ok(model) => {
                tracing::info!(model = model.name(), version = model.version(), "loaded a model");
                app.metrics.reloads.inc();
                catalogue.add(model);
            }
            Err(error) => {
                tracing::error!(file = %file.display(), %error, "refused a model file, and kept the model in service");
                app.metrics.reload_failures.inc();
            }
        }
    }
    if is_asked && !files.is_empty() {
        let has_file =
            |name: &str| files.iter().any(|file| file.file_stem().is_some_and(|stem| stem == name));
        catalogue
            .by_name
            .retain(|name, _| has_file(name) || catalogue.default.as_ref() == Some(name));
    }
    app.metrics
        .bad_model_files
        .set(catalogue.files.values().filter(|(_, is_sound)| !is_sound).count() as i64);
    app.models.catalogue.store(Arc::new(catalogue));
}
