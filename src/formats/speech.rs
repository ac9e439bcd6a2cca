//! How do words and segments, from any format, become the turns of a call?

use foldhash::{HashMap, HashSet};

use super::time::DAY;
use crate::call::{Call, Turn};
use crate::source::{Format, Source};

/// A silence this long ends a turn, so that another channel's reply can come between.
const PAUSE: f64 = 1.0;
/// Two turns that begin within this many seconds may be one sound on two channels.
const TOGETHER: f64 = 0.5;
const COPIED: &str = "both channels hold the same audio, so the copy was left out";

/// A word or a segment.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub speaker: Option<&'a str>,
    pub text: &'a str,
    pub start: Option<f64>,
    pub end: Option<f64>,
}

impl Piece<'_> {
    pub fn turn(self) -> Turn {
        let Self { speaker, text, start, end } = self;
        Turn {
            speaker: speaker.map(str::to_owned),
            text: text.trim().into(),
            start,
            end,
            ..Turn::default()
        }
    }
}

/// Groups one channel's words into turns. A word with no speaker or time joins its neighbours.
pub fn group<'a>(words: impl IntoIterator<Item = Piece<'a>>) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    for word in words {
        let continues = |turn: &&mut Turn| {
            let is_same =
                turn.speaker.as_deref().zip(word.speaker).is_none_or(|(last, next)| last == next);
            is_same && turn.end.zip(word.start).is_none_or(|(end, start)| start - end < PAUSE)
        };
        if let Some(turn) = turns.last_mut().filter(continues) {
            let is_punctuation = word.text.chars().all(|c| ".,?!;:…。、？！".contains(c));
            turn.text.extend([if is_punctuation { "" } else { " " }, word.text.trim()]);
            turn.speaker = turn.speaker.take().or_else(|| word.speaker.map(str::to_owned));
            turn.start = turn.start.into_iter().chain(word.start).reduce(f64::min);
            turn.end = turn.end.into_iter().chain(word.end).reduce(f64::max);
        } else {
            let speaker = word.speaker.or_else(|| turns.last()?.speaker.as_deref());
            turns.push(Piece { speaker, ..word }.turn());
        }
    }
    turns
}

/// The words as turns or, if the file lists none, its whole text as one turn.
pub fn group_or<'a>(words: impl IntoIterator<Item = Piece<'a>>, text: &str) -> Vec<Turn> {
    let turns = group(words);
    if turns.is_empty() {
        vec![Piece { speaker: None, text, start: None, end: None }.turn()]
    } else {
        turns
    }
}

/// Joins channels. Speakers are numbered afresh on each, so with several a label is `channel:speaker`.
pub fn merge(mut turns: Vec<(Option<String>, Turn)>) -> Vec<Turn> {
    if turns.iter().any(|(channel, _)| *channel != turns[0].0) {
        for (channel, turn) in &mut turns {
            turn.speaker = channel
                .take()
                .into_iter()
                .chain(turn.speaker.take())
                .reduce(|channel, speaker| format!("{channel}:{speaker}"));
        }
    }
    turns.into_iter().map(|(_, turn)| turn).collect()
}

/// Makes times count from the first turn, for formats that give dates.
pub fn from_zero(turns: &mut [Turn]) {
    let first = turns.iter().filter_map(|turn| turn.start).fold(f64::INFINITY, f64::min);
    shift(turns, if first.is_finite() { -first } else { 0.0 });
}

/// Puts right times that are dates or read off a wall clock, which may pass midnight.
pub fn settle_clock(turns: &mut [Turn]) {
    let first = turns.iter().find_map(|turn| turn.start).unwrap_or(0.0);
    if (DAY * 0.75..DAY).contains(&first) {
        times(turns).filter(|time| **time < DAY * 0.25).for_each(|time| *time += DAY);
    }
    if first > DAY * 0.75 {
        from_zero(turns);
    }
}

pub fn shift(turns: &mut [Turn], seconds: f64) {
    times(turns).for_each(|time| *time += seconds);
}

fn times(turns: &mut [Turn]) -> impl Iterator<Item = &mut f64> {
    turns.iter_mut().flat_map(|turn| [&mut turn.start, &mut turn.end]).flatten()
}

/// The call that these turns make: in order of time, with each word once.
pub fn call(format: Format, id: Option<String>, mut turns: Vec<Turn>) -> Call {
    turns.retain(|turn| !turn.text.is_empty());
    // Recognisers' times carry float noise, such as 25.439999.
    times(&mut turns).for_each(|time| *time = (*time * 1e3).round() / 1e3);
    let order: Vec<usize> = Turn::chronological(&turns).collect();
    let mut turns: Vec<Turn> = order.into_iter().map(|at| std::mem::take(&mut turns[at])).collect();
    let warnings = if drop_copied_channel(&mut turns) { vec![COPIED] } else { Vec::new() };
    Call { id, theme: None, turns, source: Source { format, warnings } }
}

/// Mono audio copied to both channels puts every sentence under two speakers.
fn drop_copied_channel(turns: &mut Vec<Turn>) -> bool {
    let together =
        |a: &Turn, b: &Turn| a.start.zip(b.start).is_some_and(|(a, b)| (a - b).abs() < TOGETHER);
    let original_of = |at: usize| {
        let (turn, near) = (&turns[at], turns[at.saturating_sub(3)..].iter().take(7));
        near.filter(move |other| other.speaker < turn.speaker && together(other, turn))
    };
    // For each speaker: the words that someone else says at the same moment, and all words.
    let mut counts = HashMap::<&Option<String>, (usize, usize)>::default();
    for (at, turn) in turns.iter().enumerate() {
        let theirs: HashSet<&str> =
            original_of(at).flat_map(|other| other.text.split_whitespace()).collect();
        let (copied, all) = counts.entry(&turn.speaker).or_default();
        for word in turn.text.split_whitespace() {
            (*copied, *all) =
                (*copied + usize::from(!theirs.is_empty() && theirs.contains(word)), *all + 1);
        }
    }
    let is_copy = |at: usize| {
        let (copied, all) = counts[&turns[at].speaker];
        copied >= 3 && 4 * copied >= 3 * all && original_of(at).next().is_some()
    };
    let copies: Vec<bool> = (0..turns.len()).map(is_copy).collect();
    if !copies.contains(&true) {
        return false;
    }
    let mut copies = copies.into_iter();
    turns.retain(|_| copies.next() == Some(false));
    // The one channel that is left holds both people, so its label says nothing.
    if turns.iter().all(|turn| turn.speaker == turns[0].speaker) {
        turns.iter_mut().for_each(|turn| (turn.speaker, turn.role) = (None, None));
    }
    true
}
