//! Plain text: `Agent: ...` on each line or paragraph, or no labels at all.

use super::labels::{self, Labelled};
use super::speech::{self, Piece};
use crate::call::{Role, Turn};

/// A heading has no more words than this.
const LONGEST_TITLE: usize = 10;

pub fn turns(text: &str) -> Vec<Turn> {
    let mut lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("```"))
        .collect();
    if let [line] = lines[..] {
        lines = split_at_roles(line);
    }
    let labelled = labels::find(&lines, lines.len());
    let first = labelled.iter().position(Option::is_some).unwrap_or(0);
    let spoken = lines
        .iter()
        .zip(labelled)
        .enumerate()
        .filter(|(at, (line, _))| *at >= first || !is_title(line));
    let mut turns: Vec<Turn> = Vec::new();
    for (_, (line, labelled)) in spoken {
        match (labelled, turns.last_mut().filter(|turn| turn.speaker.is_some())) {
            (Some(Labelled { label, start, text }), _) => {
                turns.push(Piece { speaker: Some(label), text, start, end: None }.turn())
            }
            (None, Some(turn)) => {
                turn.text.extend([if turn.text.is_empty() { "" } else { " " }, line])
            }
            (None, None) => turns.push(Turn { text: (*line).into(), ..Turn::default() }),
        }
    }
    speech::settle_clock(&mut turns);
    turns
}

/// Whether a line before the first label is a heading or a field, rather than unlabelled speech.
fn is_title(line: &str) -> bool {
    let words = line.split_whitespace();
    let is_field =
        line.split_once(':').is_some_and(|(name, _)| name.split_whitespace().count() <= 3);
    let capitals = words.clone().filter(|word| !word.starts_with(char::is_lowercase)).count();
    let names_itself = ["transcri", "export"].iter().any(|word| line.to_lowercase().contains(word));
    let is_heading = 2 * capitals > words.clone().count() || names_itself;
    let is_sentence = line.ends_with(['.', '?', '!']);
    words.count() <= LONGEST_TITLE
        && (line.starts_with(['#', '*']) || is_field || (is_heading && !is_sentence))
}

/// Restores the line breaks that a spreadsheet cell or `curl -d` lost, before each `Customer:`.
fn split_at_roles(line: &str) -> Vec<&str> {
    let starts = line.match_indices(':').filter_map(|(colon, _)| {
        let before = line[..colon].trim_end_matches(labels::space_or("*"));
        let letters = before.char_indices().rev().take(16).take_while(|(_, c)| c.is_alphabetic());
        letters
            .filter(|&(at, c)| c.is_uppercase() && Role::named_by(&before[at..]).is_some())
            .last()
    });
    let mut cuts: Vec<usize> =
        starts.map(|(at, _)| line[..at].trim_end_matches('*').len()).collect();
    if cuts.len() < 2 {
        return vec![line];
    }
    cuts.insert(0, 0);
    cuts.push(line.len());
    cuts.windows(2).map(|cut| line[cut[0]..cut[1]].trim()).filter(|part| !part.is_empty()).collect()
}
