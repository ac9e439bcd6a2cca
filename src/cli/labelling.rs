//! Where does each call's theme come from: a labels file, the call itself, or its folder?

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use indexmap::{IndexMap, IndexSet};

use super::input::{self, Input, Reading};
use super::output::printable;
use crate::call::Call;
use crate::formats::read_labels;
use crate::model::{originals, theme_key};
use crate::source::Format;

#[derive(Args)]
pub struct Labelling {
    /// Themes for the calls: CSV with the columns id and theme. An id may be a file's name
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    pub labels: Option<PathBuf>,

    #[command(flatten)]
    pub reading: Reading,
}

/// Each id's theme, and the file that has claimed it.
type Labels = IndexMap<String, (String, Option<PathBuf>)>;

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
            labels.iter().filter(|(_, (_, file))| file.is_none()).map(|(id, _)| id.clone()),
        );

        let calls: Vec<&Call> = sets.iter().flatten().collect();
        let copies =
            originals(&calls).into_iter().enumerate().filter(|(at, original)| at != original);
        report(
            "calls are duplicates of another",
            copies.filter_map(|(at, _)| calls[at].id.clone()),
        );
        let silent =
            calls.iter().filter(|call| call.turns.iter().all(|turn| turn.text.trim().is_empty()));
        report("calls have no speech", silent.filter_map(|call| call.id.clone()));
        report("themes are spelled in several ways, which count as one", respelled(&calls));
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
                call.theme = claim(labels, &call, &input)?.or(call.theme.take()).or(folder);
                // Warnings and reports then name the place to look.
                call.id.get_or_insert_with(|| format!("{}:{line}", input.name()));
                if call.theme.is_some() {
                    calls.push(call);
                } else if call.source.format == Format::Calltheme
                    && self.labels.is_none()
                    && !input.is_in_folder
                {
                    bail!("{}: line {line}: the call has no `theme`: add one", input.name());
                } else {
                    unlabelled.extend(call.id);
                }
            }
        }
        report("calls have no label and are left out", unlabelled.into_iter());
        ensure!(
            !calls.is_empty(),
            "no call has a theme: name a --theme-column, give --labels with matching ids, or use a folder for each theme"
        );
        Ok(calls)
    }
}

/// An id is the call's own, or its file's name, or the end of its file's path.
fn claim(labels: &mut Labels, call: &Call, input: &Input) -> Result<Option<String>> {
    let path = input.path.to_str().unwrap_or_default();
    let tails = std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
    let mut names = tails.chain(call.id.as_deref()).chain(input.stem()).map(str::trim);
    let own = call.id.as_deref().filter(|&id| Some(id) != input.stem());
    let found = own
        .and_then(|id| labels.get_index_of(id.trim()))
        .or_else(|| names.find_map(|name| labels.get_index_of(name)));
    let Some((id, (theme, claimant))) = found.and_then(|at| labels.get_index_mut(at)) else {
        return Ok(None);
    };
    if let Some(other) =
        claimant.replace(input.path.clone()).filter(|other| *other != input.path && own != Some(id))
    {
        bail!(
            "the label {id:?} fits both {} and {}: give their paths as ids",
            other.display(),
            input.name()
        );
    }
    Ok(Some(theme.clone()))
}

fn respelled(calls: &[&Call]) -> impl Iterator<Item = String> {
    let names: IndexSet<&str> =
        calls.iter().filter_map(|call| Some(call.theme.as_deref()?.trim())).collect();
    let mut spellings = IndexMap::<String, Vec<&str>>::new();
    names.into_iter().for_each(|name| spellings.entry(theme_key(name)).or_default().push(name));
    spellings.into_values().filter(|names| names.len() > 1).map(|names| names.join("/"))
}

fn labels(path: &Path) -> Result<Labels> {
    let mut labels = Labels::new();
    for [id, theme] in
        read_labels(input::open(path)?)?.into_iter().filter(|[_, theme]| !theme.is_empty())
    {
        if let Some((other, _)) = labels.insert(id.clone(), (theme.clone(), None)) {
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
