//! How does an evaluation look to someone who must decide whether to trust the model?

use askama::Template;

use super::Evaluation;
use crate::call::Call;
use crate::model::Model;

/// The side of a cell of the confusion matrix, and the room for the themes' names, in pixels.
const CELL: usize = 20;
const SMALL_CELL: usize = 12;
const LETTER: usize = 6;
const LONGEST_NAME: usize = 32;
const STYLE: &str = include_str!("../theme.css");

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    model: &'a Model,
    results: &'a Evaluation,
    transcripts: Option<&'a [Call]>,
    cell: usize,
    margin: usize,
    names: Vec<String>,
    cells: Vec<Cell>,
}

struct Cell {
    row: usize,
    column: usize,
    calls: usize,
    /// Its share of the row's calls.
    share: f64,
}

impl Evaluation {
    /// One self-contained HTML page. It names calls by id, and shows the text of the most confident
    /// mistakes only if given the evaluated calls as `transcripts`.
    pub fn report(&self, model: &Model, transcripts: Option<&[Call]>) -> String {
        let position =
            |theme: &str| self.themes.partition_point(|result| result.theme.as_str() < theme);
        let right = self
            .themes
            .iter()
            .enumerate()
            .map(|(at, theme)| (at, at, (theme.recall * theme.calls as f64).round() as usize));
        let wrong = self
            .all_confusions
            .iter()
            .map(|pair| (position(&pair.theme), position(&pair.predicted), pair.calls));
        let cell = |(row, column, calls): (usize, usize, usize)| Cell {
            row,
            column,
            calls,
            share: calls as f64 / self.themes[row].calls as f64,
        };
        let names: Vec<String> = self
            .themes
            .iter()
            .map(|result| result.theme.chars().take(LONGEST_NAME).collect())
            .collect();
        let report = Report {
            model,
            results: self,
            transcripts,
            cell: if names.len() > 30 { SMALL_CELL } else { CELL },
            margin: 12 + LETTER * names.iter().map(|name| name.chars().count()).max().unwrap_or(0),
            names,
            cells: right.chain(wrong).filter(|cell| cell.2 > 0).map(cell).collect(),
        };
        report.to_string()
    }
}

impl Report<'_> {
    fn percent(&self, share: &f64) -> String {
        format!("{:.1}%", 100.0 * share)
    }

    /// A point of a chart whose axes run from 0 to 1 across and from `floor` to 1 up.
    fn point(&self, x: &f64, y: &f64, floor: f64) -> String {
        format!("{:.1} {:.1}", 300.0 * x, 200.0 * (1.0 - y) / (1.0 - floor))
    }

    /// The round figure below every accuracy on the coverage curve.
    fn floor(&self) -> f64 {
        let answered = self.results.coverage.iter().filter(|point| point.coverage > 0.0);
        (answered.map(|point| point.accuracy).fold(0.99, f64::min) * 10.0).floor() / 10.0
    }

    fn transcript(&self, call: &usize) -> Option<&Call> {
        self.transcripts?.get(*call)
    }
}
