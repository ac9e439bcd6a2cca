//! CSV and TSV, with a row for each turn or a row for each call.

use indexmap::IndexMap;

use super::detect::Placed;
use super::error::{Fault, ReadError};
use super::sheet::{self, Header, Row, Sheet};
use super::{plain, speech, time};
use crate::call::{Call, Role, Turn};
use crate::source::Format;

const TEXT: &str = "text transcript transcription utterance message content body sentence dialogue \
    conversation texte verbatim contenu call_text call_transcript";
/// The last of these may number the rows instead.
pub const ID: &str = "call_id conversation_id dialogue_id dialog_id contact_id session_id interaction_id \
    id_appel file filename file_name fichier call appel id";
pub const THEME: &str =
    "theme label topic intent category reason call_reason disposition class motif categorie sujet";
const SPEAKER: &str = "speaker participant speaker_label speaker_id speaker_name locuteur who sender from author party role participant_role";
const ROLE: &str = "role participant_role speaker_role";
const START: &str = "start begin start_time begin_time offset timestamp date_time time debut";
const END: &str = "end end_time stop fin";
const DURATION: &str = "duration duree";
/// Nobody takes this many seconds a word, so slower speech means that the times are milliseconds.
const SLOWEST: f64 = 50.0;

/// The names of a table's columns, for those that do not have a usual name.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Columns {
    /// The column with the speech
    #[arg(long = "text-column", value_name = "NAME")]
    pub text: Option<String>,
    /// The column with the call's id
    #[arg(long = "id-column", value_name = "NAME")]
    pub id: Option<String>,
    /// The column with the theme
    #[arg(long = "theme-column", value_name = "NAME")]
    pub theme: Option<String>,
    /// The column with the speaker
    #[arg(long = "speaker-column", value_name = "NAME")]
    pub speaker: Option<String>,
    /// The column with each turn's start
    #[arg(long = "start-column", value_name = "NAME")]
    pub start: Option<String>,
    /// The column with each turn's end
    #[arg(long = "end-column", value_name = "NAME")]
    pub end: Option<String>,
}

/// Where each thing is.
struct Layout {
    text: Option<usize>,
    id: Option<usize>,
    theme: Option<usize>,
    speaker: Option<usize>,
    role: Option<usize>,
    /// Start, end and duration, each with the seconds in its unit if the header names one.
    times: [Option<(usize, Option<f64>)>; 3],
}

impl Columns {
    fn text_column(&self, header: &Header) -> Option<usize> {
        self.text.as_ref().map_or_else(|| header.column(TEXT), |name| header.named(name))
    }

    fn layout(&self, header: &Header) -> Layout {
        let find = |given: &Option<String>, usual| {
            given.as_ref().map_or_else(|| header.column(usual), |name| header.named(name))
        };
        let time = |given: &Option<String>, usual| {
            given
                .as_ref()
                .map_or_else(|| header.timed(usual), |name| Some((header.named(name)?, None)))
        };
        Layout {
            text: self.text_column(header),
            id: find(&self.id, ID).or_else(|| header.identifier().filter(|_| self.id.is_none())),
            theme: find(&self.theme, THEME),
            speaker: find(&self.speaker, SPEAKER),
            role: header.column(ROLE),
            times: [time(&self.start, START), time(&self.end, END), time(&None, DURATION)],
        }
    }

    fn given(&self) -> impl Iterator<Item = &String> {
        [&self.text, &self.id, &self.theme, &self.speaker, &self.start, &self.end]
            .into_iter()
            .flatten()
    }

    /// A line of speech can hold the word "message", so a header needs more than that.
    fn is_header(&self, header: &Header) -> bool {
        if self.text_column(header).is_none() {
            return false;
        }
        let Layout { id, theme, speaker, times, .. } = self.layout(header);
        // Alone on the first line, any name but `text` is more likely a title: "Call transcript".
        let leads = header.line == 1
            && header.is_terse()
            && (header.width() > 1 || header.named("text").is_some());
        id.or(theme).or(speaker).is_some() || times[0].is_some() || leads
    }
}

pub fn is_table(text: &str, columns: &Columns) -> bool {
    columns.given().next().is_some()
        || Sheet::find(text, |header| columns.is_header(header)).is_some()
        || sheet::is_regular(text)
}

pub fn calls(text: &str, columns: &Columns) -> Result<Vec<Placed>, ReadError> {
    let sheet = Sheet::find(text, |header| columns.is_header(header))
        .or_else(|| Sheet::find(text, |header| columns.text_column(header).is_some()))
        .ok_or_else(|| {
            no_column(
                columns.text.as_deref().unwrap_or("text"),
                "name the one with the speech with --text-column",
            )
        })?;
    if let Some(name) = columns.given().find(|name| sheet.header.named(name).is_none()) {
        return Err(no_column(name, "check its spelling"));
    }
    let mut layout = columns.layout(&sheet.header);
    let is_plain_id = columns.id.is_none() && layout.id == sheet.header.named("id");
    let has_other_columns = sheet.header.width()
        > 2 + layout.times.iter().flatten().count() - usize::from(layout.id.is_none());
    let mut rows: Vec<Row> = sheet.collect();
    // Totals and units are rows with no speaker and no speech.
    let has_content = |row: &Row| {
        [layout.speaker, layout.text, layout.theme].iter().any(|&column| row.cell(column).is_some())
    };
    rows.retain(|row| layout.speaker.is_none() || has_content(row));
    if rows.is_empty() {
        return Err(Fault::Empty.into());
    }

    let distinct = |columns: [Option<usize>; 2]| {
        let cells =
            rows.iter().filter_map(|row| Some((row.cell(columns[0])?, row.cell(columns[1]))));
        cells.collect::<foldhash::HashSet<_>>().len()
    };
    let ids = distinct([layout.id, None]);
    // Beside a theme or other facts, a time is the date of a whole call rather than of a segment.
    let has_segments = layout.times[0].is_some() && layout.id.is_none() && !has_other_columns;
    let has_turns =
        layout.speaker.is_some() || has_segments || distinct([layout.id, layout.text]) > ids;
    if layout.speaker.is_some()
        && is_plain_id
        && ids == rows.len()
        && distinct([layout.theme, None]) < 2
    {
        layout.id = None;
    }
    let mut groups =
        IndexMap::<(Option<&str>, usize), Vec<&Row>, foldhash::fast::RandomState>::default();
    let mut id = None;
    for row in &rows {
        // A merged cell leaves the id blank on a call's later rows.
        id = row.cell(layout.id).or(id.filter(|_| has_turns));
        groups.entry((id, if has_turns { 0 } else { row.line })).or_default().push(row);
    }
    if !has_turns {
        layout.times = [None; 3];
    }
    let call = |((id, _), rows): ((Option<&str>, _), Vec<&Row>)| {
        let id = id.map(str::to_owned);
        (rows[0].line, layout.call(id.clone(), &rows).map_err(|error| ReadError { id, ..error }))
    };
    Ok(groups.into_iter().map(call).collect())
}

fn no_column(name: &str, advice: &str) -> ReadError {
    Fault::field("the table", format!("no column is named {name:?}: {advice}")).into()
}

/// What a time's cell says of its unit.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Seconds,
    Unknown,
    Date,
}

impl Layout {
    fn call(&self, id: Option<String>, rows: &[&Row]) -> Result<Call, ReadError> {
        let (mut turns, mut theme, mut kinds) = (Vec::new(), None::<&str>, Vec::new());
        for row in rows {
            row.check()?;
            if let Some(new) = row.cell(self.theme)
                && theme.replace(new).is_some_and(|old| old.to_lowercase() != new.to_lowercase())
            {
                return Err(row.fault(
                    "the theme",
                    match &id {
                        Some(id) => format!(
                            "it changes within the call {id:.40}: give each call its own id"
                        ),
                        None => "it changes within one call: name the calls' ids with --id-column"
                            .into(),
                    },
                ));
            }
            let text = row.cell(self.text).unwrap_or_default();
            if self.speaker.is_none() && self.times[0].is_none() {
                turns.extend(plain::turns(text));
                continue;
            }
            let mut times = [None; 3];
            for ((time, column), name) in
                times.iter_mut().zip(self.times).zip(["start", "end", "duration"])
            {
                if let Some((cell, unit)) = column
                    .and_then(|(column, unit)| Some((row.cell(Some(column))?, unit)))
                    .filter(|(cell, _)| !is_missing(cell))
                {
                    let (value, kind) = read_time(cell, unit)
                        .ok_or_else(|| row.fault(name, format!("{cell:.40} is not a time")))?;
                    *time = Some(value);
                    kinds.push(kind);
                }
            }
            let [start, end, duration] = times;
            if start.zip(end).is_some_and(|(start, end)| end < start) {
                return Err(row.fault("end", "it is before the start"));
            }
            let (speaker, role) = (
                row.cell(self.speaker).map(str::to_owned),
                row.cell(self.role).and_then(Role::named_by),
            );
            turns.push(Turn {
                speaker,
                role,
                text: text.into(),
                start,
                end,
                duration,
                ..Turn::default()
            });
        }
        settle_times(&mut turns, &kinds);
        Ok(Call { theme: theme.map(str::to_owned), ..speech::call(Format::Csv, id, turns) })
    }
}

fn is_missing(cell: &str) -> bool {
    ["na", "n/a", "#n/a", "nan", "null", "none", "-"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

fn read_time(cell: &str, unit: Option<f64>) -> Option<(f64, Kind)> {
    let number = || {
        Some((
            time::number(cell)? * unit.unwrap_or(1.0),
            if unit.is_some() { Kind::Seconds } else { Kind::Unknown },
        ))
    };
    number()
        .or_else(|| Some((time::length(cell)?, Kind::Seconds)))
        .or_else(|| Some((time::moment(cell)?, Kind::Date)))
}

fn settle_times(turns: &mut [Turn], kinds: &[Kind]) {
    let first = turns.iter().find_map(|turn| turn.start).unwrap_or(0.0);
    if !kinds.contains(&Kind::Unknown) {
        speech::settle_clock(turns);
    }
    if kinds.contains(&Kind::Date) || first > 1e9 {
        speech::from_zero(turns);
    }
    let moments = turns.iter().flat_map(|turn| [turn.start, turn.end]).flatten();
    let extent = moments.clone().fold(0.0, f64::max) - moments.fold(f64::INFINITY, f64::min);
    let seconds = extent.max(turns.iter().filter_map(|turn| turn.duration).sum());
    let words: usize = turns.iter().map(|turn| turn.text.split_whitespace().count()).sum();
    if kinds.iter().all(|&kind| kind == Kind::Unknown) && seconds > SLOWEST * words as f64 {
        turns
            .iter_mut()
            .flat_map(|turn| [&mut turn.start, &mut turn.end, &mut turn.duration])
            .flatten()
            .for_each(|time| *time /= 1e3);
    }
}
