//! How do the commands read their files?

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::call::Call;
use crate::formats::{Record, Records};
use crate::model::Model;

/// How to name a path in a message.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Loads a model file, or else the demo model.
pub fn model(path: Option<&Path>) -> Result<Model> {
    path.map_or_else(|| Ok(Model::demo()?), |path| Model::load(path).with_context(|| name(path)))
}

/// Hands the records of a file to `visit`, a chunk at a time.
pub fn each_chunk(path: &Path, mut visit: impl FnMut(Vec<Record>) -> Result<()>) -> Result<()> {
    let named = || name(path);
    let mut records = Records::new(open(path).with_context(named)?).with_context(named)?;
    while let Some(chunk) = records.next_chunk() {
        visit(chunk.with_context(named)?)?;
    }
    Ok(())
}

/// Reads calls that must all have a theme.
pub fn labelled_calls(paths: &[PathBuf]) -> Result<Vec<Call>> {
    read_all(paths, |record| {
        let call = record.parse()?;
        ensure!(call.theme.is_some(), "line {}: the call has no `theme`: add one", record.line());
        Ok(call)
    })
}

pub fn calls(paths: &[PathBuf]) -> Result<Vec<Call>> {
    read_all(paths, |record| Ok(record.parse()?))
}

fn read_all(
    paths: &[PathBuf],
    parse: impl Fn(&Record) -> Result<Call> + Sync,
) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    for path in paths {
        let before = calls.len();
        each_chunk(path, |chunk| {
            for call in chunk.par_iter().map(&parse).collect::<Vec<_>>() {
                calls.push(call.with_context(|| name(path))?);
            }
            Ok(())
        })?;
        ensure!(calls.len() > before, "{}: there are no calls", name(path));
    }
    Ok(calls)
}
