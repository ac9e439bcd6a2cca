//! How do bytes become calls?
//!
//! Input is unzipped and decoded, cut into [`Record`]s, and only then parsed. So a broken call in
//! JSON fails alone, and records can be parsed on many threads. Each format is recognised by its
//! content, and maps itself onto the shared code in `speech` and `time`.

mod decode;
mod detect;
mod error;
mod json;
mod labels;
mod lists;
mod nesting;
mod plain;
mod records;
mod sheet;
mod speech;
mod subtitles;
mod table;
mod time;
mod transcriber;
mod vendors;

use std::io::Read;

pub use self::decode::is_gzipped;
pub use self::error::{Fault, ReadError};
pub use self::lists::{read_entities, read_labels};
pub use self::records::{Record, Records};
pub use self::table::Columns;
use crate::call::{Call, Role};
use crate::source::Format;

const NO_SUCH_AGENT: &str = "no speaker has the label given as `agent`";

/// How to read transcripts. The default recognises every format by its content.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    /// Read this format, whatever the content looks like.
    pub format: Option<Format>,
    /// The agent's speaker label, or several with commas between. Everyone else is the customer.
    pub agent: Option<String>,
    /// The columns of a table, where they do not have the usual names.
    pub columns: Columns,
    /// Fail after this many bytes, once unzipped.
    pub limit: Option<usize>,
}

/// Reads every call, in any supported format, gzipped or not.
pub fn read_calls(input: impl Read) -> Result<Vec<Call>, ReadError> {
    Reader::default().calls(input)
}

impl Reader {
    /// Opens a stream of calls. JSON is read in constant memory; other formats are read whole.
    pub fn records<'a>(&'a self, input: impl Read + 'a) -> Result<Records<'a>, ReadError> {
        Records::new(input, self)
    }

    /// Reads every call.
    pub fn calls(&self, input: impl Read) -> Result<Vec<Call>, ReadError> {
        let mut calls = Vec::new();
        for record in self.records(input)? {
            calls.extend(self.parse(record?)?);
        }
        Ok(calls)
    }

    /// Reads exactly one call.
    pub fn call(&self, bytes: &[u8]) -> Result<Call, ReadError> {
        // The usual request is one JSON object, which needs no cutting into records.
        let object = str::from_utf8(bytes)
            .ok()
            .filter(|text| text.starts_with('{') && detect::may_be_json(self.format));
        if let Some(Ok([call])) = object
            .and_then(|text| json::calls(text, 1, self.format).ok())
            .map(<[Call; 1]>::try_from)
        {
            return self.finish(call, 1);
        }
        let mut records = self.records(bytes)?;
        let mut calls = self.parse(records.next().unwrap_or(Err(Fault::Empty.into()))?)?;
        if let Some(record) = records.next() {
            calls.extend(self.parse(record?)?);
        }
        let call = calls.pop().ok_or(Fault::Empty)?;
        if calls.is_empty() { Ok(call) } else { Err(Fault::Several.into()) }
    }

    /// The calls of one record: nearly always one.
    pub fn parse(&self, record: Record) -> Result<Vec<Call>, ReadError> {
        let calls = match record.content {
            records::Content::Json(bytes) => {
                json::calls(&decode::text(&bytes), record.line, self.format)?
            }
            records::Content::Call(call) => vec![call?],
        };
        calls.into_iter().map(|call| self.finish(call, record.line)).collect()
    }

    fn finish(&self, mut call: Call, line: usize) -> Result<Call, ReadError> {
        if let Err(invalid) = call.check() {
            return Err(ReadError { id: call.id, ..Fault::Call(invalid).at(line) });
        }
        if let Some(agents) = &self.agent {
            name_agents(&mut call, agents);
        }
        Ok(call)
    }
}

fn name_agents(call: &mut Call, agents: &str) {
    let agents: Vec<String> =
        agents.split(',').chain([agents]).map(|agent| agent.trim().to_lowercase()).collect();
    // A channel's number also names each speaker on that channel.
    let is_agent = |speaker: &str| {
        let speaker = speaker.trim().to_lowercase();
        agents.iter().any(|agent| *agent == speaker || speaker.split(':').next() == Some(agent))
    };
    if !call.turns.iter().any(|turn| turn.speaker.as_deref().is_some_and(is_agent)) {
        return call.source.warnings.push(NO_SUCH_AGENT);
    }
    for turn in &mut call.turns {
        turn.role = turn
            .speaker
            .as_deref()
            .map(|speaker| if is_agent(speaker) { Role::Agent } else { Role::Customer });
    }
}
