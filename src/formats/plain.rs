//! Plain text: `Agent: ...` on each line or paragraph, or no labels at all.

use super::labels::{self, Labelled};
use super::speech::Piece;
use crate::call::{Role, Turn};

/// More words than this before the first label are speech, not a title.
const LONGEST_TITLE: usize = 25;

pub fn turns(text: &str) -> Vec<Turn> {
    let mut lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("```"))
        .collect();
    if let [line] = lines[..] {
        lines = split_at_roles(line);
    }
    let labelled = labels::find(&lines);
    let first = labelled.iter().position(Option::is_some);
    let is_title = |end: &usize| {
        lines[..*end].iter().flat_map(|line| line.split_whitespace()).count() <= LONGEST_TITLE
    };
    let mut turns: Vec<Turn> = Vec::new();
    for (line, labelled) in lines.iter().zip(labelled).skip(first.filter(is_title).unwrap_or(0)) {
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
    turns
}

/// Restores the line breaks that a spreadsheet cell or `curl -d` lost, before each `Customer:`.
fn split_at_roles(line: &str) -> Vec<&str> {
    let starts = line.match_indices(':').filter_map(|(colon, _)| {
        let before = line[..colon].trim_end_matches([' ', '*']);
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
