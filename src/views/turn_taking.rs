//! View 3: in what rhythm do the two sides take turns?
//!
//! Each turn becomes a symbol: `O` (operator) or `U` (user) as in the paper, and a class of length
//! from 1 to 6. The features are the runs of one to three symbols.

use super::dialogue::{Dialogue, Segment};
use super::quantiles::Quantiles;
use crate::call::Role;
use crate::features::TIMED;

pub const CLASSES: usize = 6;
const LONGEST_RUN: usize = 3;
/// A run's id has its symbols as digits. None is zero, which leaves that id for [`TIMED`].
const BASE: u32 = 2 * CLASSES as u32 + 1;
pub const FEATURES: usize = BASE.pow(LONGEST_RUN as u32) as usize;

/// All that one speaker says before another speaks, however the transcript cuts it up.
pub struct Exchange {
    pub role: Role,
    pub letters: usize,
    pub seconds: Option<f32>,
}

pub fn exchanges(dialogue: &Dialogue) -> Vec<Exchange> {
    let turn = |segment: &Segment| dialogue.turn_of(segment);
    let mut exchanges = Vec::with_capacity(dialogue.segments.len());
    let mut runs = dialogue
        .segments
        .chunk_by(|a, b| a.role == b.role && turn(a).speaker == turn(b).speaker)
        .peekable();
    while let Some(run) = runs.next() {
        let start = turn(&run[0]).begins();
        let stated = || {
            let last_end = turn(run.last()?).ends()?;
            Some(
                run.iter().filter_map(|segment| turn(segment).ends()).fold(last_end, f64::max)
                    - start?,
            )
        };
        let summed = || run.iter().map(|segment| turn(segment).duration).sum();
        let until_next = || Some(turn(&runs.peek()?[0]).begins()? - start?);
        exchanges.push(Exchange {
            role: run[0].role,
            letters: run.iter().map(|segment| segment.letters).sum(),
            seconds: stated().or_else(summed).or_else(until_next).map(to_milliseconds),
        });
    }
    exchanges
}

/// Rounds away the noise of subtraction, so that `end - start` and `duration` agree.
pub fn to_milliseconds(seconds: f64) -> f32 {
    ((seconds * 1000.0 + 0.5) as u64) as f32 / 1000.0
}

pub fn symbol(exchange: &Exchange, lengths: &Quantiles) -> Option<u32> {
    Some((1 + exchange.role as usize * CLASSES + lengths.class(exchange.seconds?)) as u32)
}

pub fn features(exchanges: &[Exchange], lengths: &Quantiles) -> Vec<u32> {
    let mut seen = [false; FEATURES];
    let mut features = Vec::with_capacity((1 + LONGEST_RUN * exchanges.len()).min(FEATURES));
    features.push(TIMED);
    let (mut recent, mut known) = (0, 0);
    for exchange in exchanges {
        // A turn of unknown length breaks a run.
        (recent, known) = match symbol(exchange, lengths) {
            Some(symbol) => ((recent * BASE + symbol) % FEATURES as u32, known + 1),
            None => (0, 0),
        };
        for id in [recent % BASE, recent % BASE.pow(2), recent].into_iter().take(known) {
            if !std::mem::replace(&mut seen[id as usize], true) {
                features.push(id);
            }
        }
    }
    features
}

/// A run as the paper writes it: `O1 U4 O2`.
pub fn name(id: u32) -> String {
    if id == TIMED {
        return "has times".into();
    }
    let digits = (0..LONGEST_RUN as u32).rev().map(|place| id / BASE.pow(place) % BASE);
    let symbols = digits.filter_map(|digit| (digit as usize).checked_sub(1));
    let names =
        symbols.map(|symbol| format!("{}{}", ['U', 'O'][symbol / CLASSES], symbol % CLASSES + 1));
    names.collect::<Vec<_>>().join(" ")
}
