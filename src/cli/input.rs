//! How do the commands find and read their files?

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::call::Call;
use crate::formats::{Columns, ReadError, Reader, Record};
use crate::model::Model;
use crate::source::Format;

/// The files in a folder that can be transcripts. Recordings often lie beside them.
const ENDINGS: [&str; 13] = [
    "json", "jsonl", "ndjson", "gz", "vcon", "vtt", "srt", "trs", "xml", "csv", "tsv", "txt", "md",
];

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The transcripts' format [default: recognised by content]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// The agent's speaker label, such as spk_0; several have commas between
    #[arg(long, value_name = "LABEL")]
    agent: Option<String>,

    #[command(flatten)]
    columns: Columns,
}

/// One file of calls, or standard input.
pub struct Input {
    pub path: PathBuf,
    /// The folder that it was found in, which may name its theme.
    pub folder: Option<String>,
    pub is_in_folder: bool,
    reader: Reader,
}

impl Reading {
    /// The files that `paths` name, with those in folders in order of name.
    pub fn inputs(&self, paths: &[PathBuf]) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for path in paths {
            if !path.is_dir() {
                inputs.push(self.input(path.clone(), None, false));
                continue;
            }
            let is_hidden = |entry: &walkdir::DirEntry| {
                entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            let walk = WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(|entry| !is_hidden(entry));
            let mut files = walk.collect::<Result<Vec<_>, _>>()?;
            files.retain(|entry| entry.file_type().is_file());
            let found = files.len();
            files.retain(|entry| ENDINGS.contains(&ending(entry.path()).as_str()));
            ensure!(
                !files.is_empty(),
                "{}: no file here ends in {}",
                name(path),
                ENDINGS.join(", ")
            );
            if found > files.len() {
                eprintln!(
                    "warning: {}: passed over {} files that are not named like transcripts",
                    name(path),
                    found - files.len()
                );
            }
            // The theme is the subfolder; a folder without subfolders is one theme itself.
            let has_subfolders = files.iter().any(|entry| entry.depth() > 1);
            let whole = path.canonicalize()?;
            inputs.extend(files.into_iter().map(|entry| {
                let folder = if has_subfolders {
                    entry
                        .depth()
                        .checked_sub(1)
                        .filter(|&up| up > 0)
                        .and_then(|up| entry.path().ancestors().nth(up))
                } else {
                    Some(&*whole)
                };
                let folder = folder
                    .and_then(Path::file_name)
                    .map(|name| name.to_string_lossy().into_owned());
                self.input(entry.into_path(), folder, true)
            }));
        }
        Ok(inputs)
    }

    fn input(&self, path: PathBuf, folder: Option<String>, is_in_folder: bool) -> Input {
        // A table with unusual columns then gets an error, rather than being read as plain text.
        let format =
            self.format.or(["csv", "tsv"].contains(&ending(&path).as_str()).then_some(Format::Csv));
        let reader = Reader {
            format,
            agent: self.agent.clone(),
            columns: self.columns.clone(),
            limit: None,
        };
        Input { path, folder, is_in_folder, reader }
    }
}

impl Input {
    pub fn name(&self) -> String {
        name(&self.path)
    }

    /// The file's name without its endings.
    pub fn stem(&self) -> Option<&str> {
        let name =
            self.path.file_name()?.to_str().filter(|&name| name != "-")?.trim_end_matches(".gz");
        Some(Path::new(name).file_stem()?.to_str()?.trim_end_matches(".vcon"))
    }

    /// The calls of a record. A transcript that has no id is named after its file.
    pub fn parse(&self, record: Record) -> Result<Vec<Call>, ReadError> {
        let is_whole_file = record.is_first();
        let mut calls = self.reader.parse(record)?;
        for call in calls.iter_mut().filter(|call| {
            is_whole_file && !matches!(call.source.format, Format::Calltheme | Format::Csv)
        }) {
            call.id = call.id.take().or_else(|| self.stem().map(str::to_owned));
        }
        Ok(calls)
    }

    /// Hands the records to `visit`, a chunk at a time. A fault in the file is the last of them.
    pub fn each_chunk(&self, mut visit: impl FnMut(Vec<Record>) -> Result<()>) -> Result<()> {
        let mut records = match open(&self.path)
            .map_err(ReadError::from)
            .and_then(|file| self.reader.records(file))
        {
            Ok(records) => records,
            Err(error) => {
                return visit(vec![
                    ReadError { id: self.stem().map(str::to_owned), ..error }.into(),
                ]);
            }
        };
        while let Some(chunk) = records.next_chunk() {
            visit(chunk.unwrap_or_else(|error| vec![error.into()]))?;
        }
        Ok(())
    }

    /// Every call, with the line that it begins on. The first fault ends the reading.
    pub fn calls(&self) -> Result<Vec<(usize, Call)>> {
        let mut calls = Vec::new();
        self.each_chunk(|chunk| {
            for (line, parsed) in chunk
                .into_par_iter()
                .map(|record| (record.line(), self.parse(record)))
                .collect::<Vec<_>>()
            {
                calls.extend(
                    parsed.with_context(|| self.name())?.into_iter().map(|call| (line, call)),
                );
            }
            Ok(())
        })?;
        ensure!(!calls.is_empty(), "{}: there are no calls", self.name());
        Ok(calls)
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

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

/// Fails if a result could not be written to `output`, or would replace one of `inputs`.
pub fn check_output<'a>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let (name, output) = (name(output), std::path::absolute(output)?);
    ensure!(output.parent().is_some_and(Path::is_dir), "{name}: its folder does not exist");
    ensure!(!output.exists() || output.is_file(), "{name}: this is not a file: name one");
    let is_same = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|path| Some(path) == output.canonicalize().ok())
    };
    ensure!(!inputs.any(is_same), "{name}: this is also an input: name another file");
    Ok(())
}
