//! How does a request say which model to use and how to read its body?

use serde::Deserialize;
use utoipa::IntoParams;

use crate::formats::{Columns, Reader};
use crate::source::Format;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Reading {
    /// The model's name; needed when several are loaded and none is the default.
    pub model: Option<String>,
    /// The transcript's format, if it should not be recognised by its content.
    #[param(inline)]
    format: Option<Format>,
    /// The agent's speaker label, such as `spk_0`; several have commas between.
    agent: Option<String>,
    /// A table's column with the speech.
    #[serde(alias = "text-column")]
    text_column: Option<String>,
    /// A table's column with the call's id.
    #[serde(alias = "id-column")]
    id_column: Option<String>,
    /// A table's column with the speaker.
    #[serde(alias = "speaker-column")]
    speaker_column: Option<String>,
    /// A table's column with each turn's start.
    #[serde(alias = "start-column")]
    start_column: Option<String>,
    /// A table's column with each turn's end.
    #[serde(alias = "end-column")]
    end_column: Option<String>,
}

impl Reading {
    pub fn reader(self, limit: usize) -> Reader {
        let Self {
            text_column: text,
            id_column: id,
            speaker_column: speaker,
            start_column: start,
            end_column: end,
            ..
        } = self;
        Reader {
            format: self.format,
            agent: self.agent,
            columns: Columns { text, id, theme: None, speaker, start, end },
            limit: Some(limit),
        }
    }
}
