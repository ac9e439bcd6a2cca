//! View 4: how long is the call, and who speaks how much and how fast?

use super::dialogue::Dialogue;
use super::quantiles::Quantiles;
use super::turn_taking::{Exchange, to_milliseconds};
use crate::call::Role;
use crate::features::{MEASURE_WIDTH, MEASURES};

/// Call length, mean turn length, each role's share of the speech, each role's letters a second.
pub type Measures = [Option<f32>; MEASURES];

/// `None` for a call in which no turn has a length.
pub fn measure(dialogue: &Dialogue, exchanges: &[Exchange]) -> Option<Measures> {
    let (mut seconds, mut letters, mut timed) = ([0.0f32; 2], [0; 2], 0);
    for exchange in exchanges {
        if let Some(length) = exchange.seconds {
            seconds[exchange.role as usize] += length;
            letters[exchange.role as usize] += exchange.letters;
            timed += 1;
        }
    }
    // Some exports write zero for every time they do not have.
    let speech = Some(seconds[0] + seconds[1]).filter(|&speech| speech > 0.0)?;
    let share = |role: Role| Some(seconds[role as usize] / speech);
    let rate = |role: Role| {
        (seconds[role as usize] > 0.0)
            .then(|| letters[role as usize] as f32 / seconds[role as usize])
    };
    Some([
        Some(extent(dialogue).unwrap_or(speech)),
        Some(speech / timed as f32),
        share(Role::Customer),
        share(Role::Agent),
        rate(Role::Customer),
        rate(Role::Agent),
    ])
}

/// From the first start to the last time, if the first and last turns are placed in time.
fn extent(dialogue: &Dialogue) -> Option<f32> {
    let start = dialogue.turn_of(dialogue.segments.first()?).begins()?;
    let last_start = dialogue.turn_of(dialogue.segments.last()?).begins()?;
    let end = dialogue.call.turns.iter().filter_map(|turn| turn.ends()).fold(last_start, f64::max);
    Some(to_milliseconds(end - start))
}

pub fn features(measures: Measures, ranges: &[Quantiles; MEASURES]) -> Vec<u32> {
    let class = |measure: usize| {
        measures[measure].map_or(MEASURE_WIDTH - 1, |value| ranges[measure].class(value))
    };
    (0..MEASURES).map(|measure| (measure * MEASURE_WIDTH + class(measure)) as u32).collect()
}

/// A measure and the range that it fell in: `call_length 45.20 to 60.05`.
pub fn name(measure: usize, range: Option<[Option<f32>; 2]>) -> String {
    let name = [
        "call_length",
        "mean_turn_length",
        "customer_share",
        "agent_share",
        "customer_rate",
        "agent_rate",
    ][measure];
    match range {
        Some([Some(low), Some(high)]) => format!("{name} {low:.2} to {high:.2}"),
        Some([Some(low), None]) => format!("{name} over {low:.2}"),
        Some([None, Some(high)]) => format!("{name} up to {high:.2}"),
        Some([None, None]) => name.into(),
        None => format!("{name} missing"),
    }
}
