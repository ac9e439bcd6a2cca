//! Which lines of text begin with a speaker's label? A colon alone does not say: `Error code: 5`.

use foldhash::HashMap;

use super::time;
use crate::call::Role;

const LONGEST: usize = 40;

/// A line that may begin with a label.
#[derive(Clone, Copy)]
pub struct Labelled<'a> {
    pub label: &'a str,
    pub start: Option<f64>,
    pub text: &'a str,
}

/// The label of each line that has one. The lines make up `blocks` cues or paragraphs.
pub fn find<'a>(lines: &[&'a str], blocks: usize) -> Vec<Option<Labelled<'a>>> {
    let candidates: Vec<_> =
        lines.iter().map(|line| heading(line).or_else(|| candidate(line))).collect();
    let mut counts = HashMap::<&str, usize>::default();
    candidates.iter().flatten().for_each(|line| *counts.entry(line.label).or_default() += 1);
    let certain = counts.keys().filter(|label| is_certain(label)).count();
    let are_usual = blocks > 1 && 2 * candidates.iter().flatten().count() > blocks;
    let regulars = counts.iter().filter(|(label, count)| is_certain(label) || **count > 1).count();
    let mut has_begun = false;
    let mut is_speaker = |line: &Labelled| {
        let is_name = is_name(line.label);
        let is_regular =
            is_certain(line.label) || (counts[line.label] > 1 && (is_name || certain == 0));
        has_begun |= is_regular;
        // Before the first turn, a label seen once is a title such as `Date: 3 May`.
        is_regular
            || (is_name
                && are_usual
                && certain < 2
                && (has_begun || regulars < 2 || line.start.is_some()))
    };
    candidates.into_iter().map(|line| line.filter(&mut is_speaker)).collect()
}

/// `Ann Lee`, `Maria de la Cruz (she/her)` or `Bob's iPhone`, but not `Error code`.
fn is_name(label: &str) -> bool {
    let mut words = label.split('(').next().unwrap_or(label).split_whitespace();
    let is_proper =
        |word: &str| word.contains(char::is_uppercase) || !word.contains(char::is_lowercase);
    [words.next(), words.next_back()].into_iter().flatten().all(is_proper)
}

/// A role, or a recogniser's label such as `SPEAKER_00`.
fn is_certain(label: &str) -> bool {
    let first = label.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    Role::named_by(label).is_some()
        || ["speaker", "spk", "locuteur", "channel", "ch"]
            .iter()
            .any(|name| first.eq_ignore_ascii_case(name))
}

/// `Agent: text`, `**Agent:** text`, `[00:12] Client : text`, `Ann (0:12): text` or `[speaker 0] text`.
fn candidate(line: &str) -> Option<Labelled<'_>> {
    let (before, rest) = stamp(line.trim_start_matches(space_or("*_->")));
    let rest = rest.trim_start_matches(space_or("*_-"));
    let (end, _) = rest.char_indices().take(LONGEST).find(|&(at, c)| {
        let opens_stamp = matches!(c, '(' | '[') && at > 0 && stamp(&rest[at..]).0.is_some();
        matches!(c, ':' | '：' | ']') || opens_stamp
    })?;
    let label = rest[..end].trim_matches(space_or("*_["));
    let is_bracketed = rest.starts_with('[') && rest[end..].starts_with(']');
    let (after, rest) = stamp(&rest[end + usize::from(is_bracketed)..]);
    let text = match rest.trim_start_matches(space_or("*")).strip_prefix([':', '：']) {
        Some(text) if is_certain(label) || text.is_empty() || text.starts_with(space_or("*")) => {
            text
        }
        None if is_bracketed && is_certain(label) => rest,
        _ => return None,
    };
    // Meeting tools name someone who dials in by their number.
    let has_name = label.contains(char::is_alphabetic)
        || label.bytes().filter(u8::is_ascii_digit).count() >= 7;
    let is_label =
        has_name && label.split_whitespace().count() <= 5 && !label.contains(['?', '!', '"']);
    let text = text.strip_prefix("**").unwrap_or(text).trim();
    is_label.then_some(Labelled { label, start: before.or(after), text })
}

/// Any space counts: French and pasted text have no-break ones.
pub fn space_or(marks: &str) -> impl Fn(char) -> bool {
    move |c| c.is_whitespace() || marks.contains(c)
}

/// Splits off a leading `[00:12]`, `(0:12)`, `10:02 AM` or `[2026-05-01 10:02:03]`.
fn stamp(text: &str) -> (Option<f64>, &str) {
    let inside = text.trim_start().trim_start_matches(['[', '(']);
    if !inside.starts_with(|c: char| c.is_ascii_digit()) {
        return (None, text);
    }
    let breaks = inside
        .char_indices()
        .chain([(inside.len(), ' ')])
        .take(LONGEST)
        .filter(|&(_, c)| space_or("])")(c));
    let times = breaks.filter_map(|(end, _)| {
        Some((
            time::clock(&inside[..end])
                .or_else(|| time::moment(&inside[..end]).filter(|_| inside[..end].contains(':')))?,
            end,
        ))
    });
    times.last().map_or((None, text), |(seconds, end)| {
        (Some(seconds), inside[end..].trim_start_matches([']', ')']))
    })
}

/// `Speaker 1  0:12` on a line of its own, above the speech.
fn heading(line: &str) -> Option<Labelled<'_>> {
    let (label, start) = line.rsplit_once(char::is_whitespace).filter(|_| line.len() <= LONGEST)?;
    let is_set_apart =
        !label.contains(':') && (is_certain(label) || label.ends_with(char::is_whitespace));
    Some(Labelled {
        label: label.trim(),
        start: Some(time::clock(start).filter(|_| is_set_apart)?),
        text: "",
    })
}
