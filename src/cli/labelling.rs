//! Where does each call's theme come from: a labels file, the call itself, or its folder?

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use indexmap::IndexMap;

use super::input::{self, Input, Reading};
use super::output::printable;
use crate::call::Call;
use crate::formats::read_labels;
use crate::model::{originals, theme_key};
use crate::source::Format;

#[derive(Args)]
pub struct Labelling {
    /// Themes for the calls: CSV with the columns id and theme. An id may be a file's name
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,

    #[command(flatten)]
    pub reading: Reading,
}

/// Each id's theme, and whether a call has claimed it.
type Labels = IndexMap<String, (String, bool)>;

impl Labelling {
    /// The calls that have a theme, for each list of paths. The rest are counted and reported.
    pub fn calls(&self, sets: &[&[PathBuf]]) -> Result<Vec<Vec<Call>>> {
        let labels =
            self.labels.as_deref().map(|path| labels(path).with_context(|| input::name(path)));
        let mut labels = labels.transpose()?.unwrap_or_default();
        let sets = sets
            .iter()
            .map(|paths| self.labelled(paths, &mut labels))
            .collect::<Result<Vec<_>>>()?;
        report(
            "labels match no call",
            labels.iter().filter(|(_, (_, is_used))| !is_used).map(|(id, _)| id.clone()),
        );

        let calls: Vec<&Call> = sets.iter().flatten().collect();
        let copies =
            originals(&calls).into_iter().enumerate().filter(|(at, original)| at != original);
        report(
            "calls are duplicates of another",
            copies
                .map(|(at, _)| calls[at].id.clone().unwrap_or_else(|| format!("call {}", at + 1))),
        );
        Ok(sets)
    }

    fn labelled(&self, paths: &[PathBuf], labels: &mut Labels) -> Result<Vec<Call>> {
        let (mut calls, mut unlabelled) = (Vec::new(), Vec::new());
        let labels_file = self.labels.as_ref().and_then(|path| path.canonicalize().ok());
        for input in self.reading.inputs(paths)? {
            if labels_file.is_some() && input.path.canonicalize().ok() == labels_file {
                continue;
            }
            for (line, mut call) in input.calls()? {
                let folder = input.folder.clone().filter(|_| self.labels.is_none());
                call.theme = claim(labels, &call, &input).or(call.theme.take()).or(folder);
                if call.theme.is_some() {
                    calls.push(call);
                } else if call.source.format == Format::Calltheme
                    && self.labels.is_none()
                    && !input.is_in_folder
                {
                    bail!("{}: line {line}: the call has no `theme`: add one", input.name());
                } else {
                    unlabelled.push(call.id.unwrap_or_else(|| format!("{}:{line}", input.name())));
                }
            }
        }
        report("calls have no label and are left out", unlabelled.into_iter());
        ensure!(
            !calls.is_empty(),
            "no call has a theme: give --labels or --theme-column, or a folder for each theme"
        );
        Ok(calls)
    }
}

fn claim(labels: &mut Labels, call: &Call, input: &Input) -> Option<String> {
    let names =
        [call.id.as_deref(), input.stem(), input.path.file_name().and_then(|name| name.to_str())];
    let at = names.into_iter().flatten().find_map(|name| labels.get_index_of(name.trim()))?;
    labels[at].1 = true;
    Some(labels[at].0.clone())
}

fn labels(path: &Path) -> Result<Labels> {
    let mut labels = Labels::new();
    for [id, theme] in
        read_labels(input::open(path)?)?.into_iter().filter(|[_, theme]| !theme.is_empty())
    {
        if let Some((other, _)) = labels.insert(id.clone(), (theme.clone(), false)) {
            ensure!(
                theme_key(&other) == theme_key(&theme),
                "{id:?} has two themes, {other:?} and {theme:?}: keep one"
            );
        }
    }
    Ok(labels)
}

fn report(what: &str, names: impl Iterator<Item = String>) {
    let names: Vec<String> = names.collect();
    if !names.is_empty() {
        let some = printable(&names[..names.len().min(3)].join(", "));
        eprintln!(
            "warning: {} {what}: {some}{}",
            names.len(),
            if names.len() > 3 { ", ..." } else { "" }
        );
    }
}
