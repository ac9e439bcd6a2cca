//! How do results reach a person or a program?

use std::io::{self, IsTerminal, Write};

use clap::Args;
use comfy_table::{Table, presets};
use serde::Serialize;

#[derive(Args)]
pub struct Output {
    /// Write JSON on a terminal too; a pipe always gets JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.json || !io::stdout().is_terminal()
    }

    /// Prints `value` as a line of JSON, or as the paragraphs that `readable` makes of it.
    pub fn print<T: Serialize>(
        &self,
        value: &T,
        readable: impl FnOnce(&T) -> Vec<String>,
    ) -> anyhow::Result<()> {
        let text = if self.is_json() {
            serde_json::to_string(value)?
        } else {
            readable(value).join("\n\n")
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// Users' text without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

pub fn percent(share: impl Into<f64>) -> String {
    format!("{:.1}%", 100.0 * share.into())
}

/// The name that a unit variant has in JSON.
pub fn variant(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}
