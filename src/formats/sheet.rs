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
}

/// The columns' names, in lower case and without spaces or punctuation.
pub struct Header(Vec<String>);

/// A row that is not empty.
pub struct Row {
    pub line: usize,
    cells: StringRecord,
}

impl<'a> Sheet<'a> {
    /// Finds the first row that `is_header` accepts, with the separator that gives most columns.
    pub fn find(text: &'a str, is_header: impl Fn(&Header) -> bool) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().filter_map(|separator| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).flexible(true);
            let mut rows = reader.from_reader(text.as_bytes()).into_records();
            let headers = rows
                .by_ref()
                .take(TITLE_ROWS)
                .flatten()
                .map(|row| Header(row.iter().map(plain).collect()));
            let (at, header) = headers.enumerate().find(|(_, header)| is_header(header))?;
            Some((at, Self { header, rows }))
        });
        let best =
            candidates.min_by_key(|(at, sheet)| (*at, std::cmp::Reverse(sheet.header.0.len())));
        best.map(|(_, sheet)| sheet)
    }
}

impl Iterator for Sheet<'_> {
    type Item = Result<Row, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_blank = |cell: &str| cell.trim().is_empty();
        let cells = self.rows.by_ref().flatten().find(|cells| !cells.iter().all(is_blank))?;
        let row =
            Row { line: cells.position().map_or(1, |position| position.line() as usize), cells };
        if !row.cells.iter().skip(self.header.0.len()).all(is_blank) {
            let cause =
                "it has more cells than the header: put quotes round text that holds the separator";
            return Some(Err(row.fault("the row", cause)));
        }
        Some(Ok(row))
    }
}

impl Header {
    /// The column with the earliest of `names` that any has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names
            .iter()
            .map(|name| plain(name))
            .find_map(|name| self.0.iter().position(|column| *column == name))
    }
}

impl Row {
    /// A cell's text, unless it is blank or there is no such column.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(str::trim).filter(|cell| !cell.is_empty())
    }

    pub fn fault(&self, field: &str, cause: impl ToString) -> ReadError {
        Fault::Field { field: field.into(), cause: cause.to_string() }.at(self.line)
    }
}

fn plain(name: &str) -> String {
    crate::text::folded_phrase(name).unwrap_or_default().replace(' ', "")
}

/// Reads the two columns named by `names`. A file that has just those two may leave out the header.
pub fn pairs(text: &str, names: [&[&str]; 2]) -> Result<Vec<[String; 2]>, ReadError> {
    let has_both = |header: &Header| names.iter().all(|names| header.column(names).is_some());
    let [first, second] = names.map(|names| names[0]);
    let separator = text.bytes().find(|byte| SEPARATORS.contains(byte)).map_or(',', char::from);
    let headed = format!("{first}{separator}{second}\n{text}");
    let (sheet, added_lines) = match Sheet::find(text, has_both) {
        Some(sheet) => (sheet, 0),
        None => (Sheet::find(&headed, has_both).ok_or(Fault::Empty)?, 1),
    };
    let columns = names.map(|names| sheet.header.column(names));
    let pairs = sheet.map(|row| {
        let row = row?;
        let advice = format!("it is missing: each row needs a `{first}` and a `{second}`");
        let cell = |at: usize| {
            row.cell(columns[at]).map(str::to_owned).ok_or_else(|| row.fault(names[at][0], &advice))
        };
        Ok([cell(0)?, cell(1)?])
    });
    let pairs: Result<Vec<_>, ReadError> = pairs.collect();
    let pairs = pairs
        .map_err(|error| ReadError { line: error.line.map(|line| line - added_lines), ..error })?;
    if pairs.is_empty() {
        return Err(
            Fault::Field { field: "the table".into(), cause: "it has no rows".into() }.into()
        );
    }
    Ok(pairs)
}
