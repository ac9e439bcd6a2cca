//! How is a spreadsheet's export read: which separator, which row is the header, which column?

use csv::StringRecord;

use super::error::{Fault, ReadError};

const SEPARATORS: [u8; 4] = [b'\t', b',', b';', b'|'];
/// How far down a header is looked for, past titles and notes.
const TITLE_ROWS: usize = 20;

/// A table whose header has been found.
pub struct Sheet<'a> {
    pub header: Header,
    rows: csv::StringRecordsIntoIter<&'a [u8]>,
    text: &'a str,
    separator: u8,
}

pub struct Header {
    pub line: usize,
    /// The columns' names, in lower case and without spaces or punctuation.
    names: Vec<String>,
    cells: StringRecord,
}

/// A row that is not empty.
pub struct Row {
    pub line: usize,
    cells: StringRecord,
    flaw: Option<&'static str>,
}

impl<'a> Sheet<'a> {
    /// Finds the first row that `is_header` accepts, with the separator that gives most columns.
    pub fn find(text: &'a str, is_header: impl Fn(&Header) -> bool) -> Option<Self> {
        let candidates = separators(text).filter_map(|separator| {
            let mut rows = rows(text, separator);
            let header = rows
                .by_ref()
                .take(TITLE_ROWS)
                .flatten()
                .filter_map(Header::new)
                .find(&is_header)?;
            Some(Self { header, rows, text, separator })
        });
        candidates
            .min_by_key(|sheet| (sheet.header.line, std::cmp::Reverse(sheet.header.names.len())))
    }
}

/// The separators that `text` could be using. A table of one column counts as having commas.
fn separators(text: &str) -> impl Iterator<Item = u8> {
    SEPARATORS
        .into_iter()
        .filter(|&separator| separator == b',' || text.as_bytes().contains(&separator))
}

fn rows(text: &str, separator: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
}

/// Whether `text` is plainly a table, whatever its columns are called.
pub fn is_regular(text: &str) -> bool {
    separators(text).any(|separator| {
        let mut rows = rows(text, separator).take(TITLE_ROWS).flatten().peekable();
        let is_title =
            |row: &StringRecord| row.iter().filter(|cell| !cell.trim().is_empty()).count() < 2;
        let has_title = std::iter::from_fn(|| rows.next_if(is_title)).count() > 0;
        let header = rows
            .next()
            .and_then(Header::new)
            .filter(|header| header.names.len() > 1 && header.is_terse());
        let widths: Vec<usize> = rows.map(|row| row.len()).collect();
        header.is_some_and(|header| {
            widths.len() > usize::from(has_title)
                && widths.iter().all(|&width| width == header.names.len())
        })
    })
}

fn line_of(cells: &StringRecord) -> usize {
    cells.position().map_or(1, |position| position.line() as usize)
}

impl Sheet<'_> {
    /// The CSV reader lets an unclosed quote run on, taking later rows into one cell.
    fn swallows_rows(&self, row: &Row) -> bool {
        let bytes = row.cells.position().map_or(0, |position| position.byte() as usize)
            ..self.rows.reader().position().byte() as usize;
        let has_lines = row
            .cells
            .iter()
            .any(|cell| cell.contains('\n') && cell.as_bytes().contains(&self.separator));
        has_lines && memchr::memchr_iter(b'"', &self.text.as_bytes()[bytes]).count() % 2 == 1
    }
}

impl Iterator for Sheet<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let is_blank = |cell: &str| cell.trim().is_empty();
        let cells = self.rows.by_ref().flatten().find(|cells| !cells.iter().all(is_blank))?;
        let mut row = Row { line: line_of(&cells), cells, flaw: None };
        if self.swallows_rows(&row) {
            row.flaw = Some("a quote opens here and is never closed");
        } else if !row.cells.iter().skip(self.header.width()).all(is_blank) {
            row.flaw = Some(
                "it has more cells than the header: put quotes round text that holds the separator",
            );
        }
        Some(row)
    }
}

impl Header {
    fn new(cells: StringRecord) -> Option<Self> {
        let is_plausible = cells.len() <= 1000 && cells.iter().all(|cell| cell.len() <= 500);
        is_plausible.then(|| Self {
            line: line_of(&cells),
            names: cells.iter().map(plain).collect(),
            cells,
        })
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// A column such as `Ticket No`, `Call Ref` or `N° appel`.
    pub fn identifier(&self) -> Option<usize> {
        let is_among = |words: &str, part: &str| words.split(' ').any(|word| word == part);
        let things = "call appel ticket case dossier chat record recording conv";
        let kinds = "id n no nr num number numero ref reference";
        self.names.iter().position(|name| {
            let mut splits = name.char_indices().map(|(at, _)| name.split_at(at));
            is_among("ref reference ticket case", name)
                || splits.any(|(thing, kind)| {
                    (is_among(things, thing) && is_among(kinds, kind))
                        || (is_among(kinds, thing) && is_among(things, kind))
                })
        })
    }

    /// The column that a user's name for it means.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.position(plain(name).bytes())
    }

    /// The column with the earliest of `names`, which are folded and have spaces between them.
    pub fn column(&self, names: &str) -> Option<usize> {
        names.split(' ').find_map(|name| self.position(name.bytes()))
    }

    fn position(&self, name: impl Iterator<Item = u8> + Clone) -> Option<usize> {
        self.names
            .iter()
            .position(|column| column.bytes().eq(name.clone().filter(|&byte| byte != b'_')))
    }

    /// Like [`Header::column`], but the name may end in a unit, which is given in seconds.
    pub fn timed(&self, names: &str) -> Option<(usize, Option<f64>)> {
        let units = [
            ("", None),
            ("s", Some(1.0)),
            ("sec", Some(1.0)),
            ("seconds", Some(1.0)),
            ("ms", Some(1e-3)),
            ("millis", Some(1e-3)),
        ];
        let find = |name: &str| {
            units.into_iter().find_map(|(unit, seconds)| {
                Some((self.position(name.bytes().chain(unit.bytes()))?, seconds))
            })
        };
        names.split_whitespace().find_map(find)
    }

    /// Whether the cells look like names, and not like a sentence cut at its commas.
    pub fn is_terse(&self) -> bool {
        self.cells.iter().all(|cell| {
            !cell.starts_with(' ')
                && cell.split(' ').count() <= 3
                && !cell.contains([':', '?', '!'])
        })
    }
}

impl Row {
    pub fn check(&self) -> Result<(), ReadError> {
        self.flaw.map_or(Ok(()), |flaw| Err(self.fault("the row", flaw)))
    }

    /// A cell's text, unless it is blank or there is no such column.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(str::trim).filter(|cell| !cell.is_empty())
    }

    pub fn fault(&self, field: &str, cause: impl ToString) -> ReadError {
        Fault::field(field, cause).at(self.line)
    }
}

fn plain(name: &str) -> String {
    crate::text::folded_phrase(name).unwrap_or_default().replace(' ', "")
}

/// Reads the two columns named by `names`. A file that has just those two may leave out the header.
pub fn pairs(text: &str, names: [&str; 2]) -> Result<Vec<[String; 2]>, ReadError> {
    let has_both = |header: &Header| names.iter().all(|names| header.column(names).is_some());
    let [first, second] = names.map(|names| names.split(' ').next().unwrap_or_default());
    let separator = text.bytes().find(|byte| SEPARATORS.contains(byte)).map_or(',', char::from);
    let headed = format!("{first}{separator}{second}\n{text}");
    let (sheet, added_lines) = match Sheet::find(text, has_both) {
        Some(sheet) => (sheet, 0),
        None => (Sheet::find(&headed, has_both).ok_or(Fault::Empty)?, 1),
    };
    let columns = names.map(|names| sheet.header.column(names));
    let pairs = sheet.map(|row| {
        row.check()?;
        let missing = || {
            row.fault(first, format!("it is missing: each row needs a `{first}` and a `{second}`"))
        };
        Ok([
            row.cell(columns[0]).ok_or_else(missing)?.to_owned(),
            row.cell(columns[1]).unwrap_or_default().to_owned(),
        ])
    });
    let pairs: Result<Vec<_>, ReadError> = pairs.collect();
    let pairs = pairs
        .map_err(|error| ReadError { line: error.line.map(|line| line - added_lines), ..error })?;
    if pairs.is_empty() {
        return Err(Fault::field("the table", "it has no rows").into());
    }
    Ok(pairs)
}
