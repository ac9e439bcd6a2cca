//! What was said, by whom, and when?

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalar;
use crate::source::Source;

/// One transcribed conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(example = example)]
#[serde(expecting = "a call: an object with `turns`")]
pub struct Call {
    /// Your name for the call, echoed in its answer.
    #[serde(alias = "Id", alias = "ID", default, deserialize_with = "scalar::label")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Why the customer called: the label for training and evaluation.
    #[serde(alias = "Theme", alias = "THEME", default, deserialize_with = "scalar::label")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The speech. Turns may overlap, and are put in order by `start`.
    #[serde(alias = "Turns", alias = "TURNS")]
    pub turns: Vec<Turn>,
    /// How it was read.
    #[serde(skip)]
    pub source: Source,
}

/// A stretch of speech by one speaker. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(expecting = "a turn: an object with `text`")]
pub struct Turn {
    /// Any label. `agent`, `customer` and their like name a role.
    #[serde(alias = "Speaker", alias = "SPEAKER", default, deserialize_with = "scalar::label")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// The speaker's side, where the label does not name it.
    #[serde(alias = "Role", alias = "ROLE", default, deserialize_with = "role")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The words.
    #[serde(alias = "Text", alias = "TEXT")]
    pub text: String,
    /// When the turn begins.
    #[serde(alias = "Start", alias = "START", default, deserialize_with = "scalar::seconds")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub start: Option<f64>,
    /// When the turn ends.
    #[serde(alias = "End", alias = "END", default, deserialize_with = "scalar::seconds")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub end: Option<f64>,
    /// How long the turn lasts, when `start` and `end` do not say.
    #[serde(alias = "Duration", alias = "DURATION", default, deserialize_with = "scalar::seconds")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0)]
    pub duration: Option<f64>,
    /// Named things that another tool found in this turn.
    #[serde(alias = "Entities", alias = "ENTITIES", default, deserialize_with = "scalar::list")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<Entity>,
}

/// A named thing: a place, a product, an amount.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(expecting = "an entity: an object with `type` and `text`")]
pub struct Entity {
    /// What sort of thing it is, such as `location`.
    #[serde(rename = "type", alias = "Type", alias = "TYPE")]
    pub kind: String,
    /// Its name, such as `Bastille`.
    #[serde(alias = "Text", alias = "TEXT")]
    pub text: String,
}

/// A stretch of one turn's text.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Span {
    /// The turn's position in the call as it was sent.
    pub turn: usize,
    /// Its first character, counted in Unicode scalar values from 0.
    pub from: usize,
    /// One past its last character.
    pub to: usize,
    /// When the turn begins, if the call says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
}

/// Which side of the conversation a speaker is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The person who called.
    Customer,
    /// The person or program that answered.
    Agent,
}

fn example() -> serde_json::Value {
    serde_json::from_str(include_str!("../examples/call.json")).unwrap_or_default()
}

fn role<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<Role>, D::Error> {
    Ok(scalar::label(input)?.as_deref().and_then(Role::named_by))
}

/// A call whose times cannot be right.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum InvalidCall {
    #[error("turns[{turn}].{field} is {value}: give seconds, from 0 to {MAX_SECONDS:e}")]
    Time { turn: usize, field: &'static str, value: f64 },
    #[error("turns[{turn}].end is {end}, before its start at {start}: swap or correct them")]
    Reversed { turn: usize, start: f64, end: f64 },
}

/// Roomy enough for Unix timestamps, small enough that sums of times stay finite.
const MAX_SECONDS: f64 = 1e11;

impl Call {
    /// Checks that no time is negative or reversed.
    pub fn check(&self) -> Result<(), InvalidCall> {
        for (turn, Turn { start, end, duration, .. }) in self.turns.iter().enumerate() {
            for (field, time) in [("start", start), ("end", end), ("duration", duration)] {
                if let Some(value) = time.filter(|time| !(0.0..=MAX_SECONDS).contains(time)) {
                    return Err(InvalidCall::Time { turn, field, value });
                }
            }
            if let (Some(start), Some(end)) = (*start, *end)
                && end < start
            {
                return Err(InvalidCall::Reversed { turn, start, end });
            }
        }
        Ok(())
    }
}

impl Turn {
    /// A turn without times.
    pub fn new(speaker: impl Into<String>, text: impl Into<String>) -> Self {
        Self { speaker: Some(speaker.into()), text: text.into(), ..Self::default() }
    }

    /// The turns' positions in order of time. A turn without a start stays behind the one before it.
    pub(crate) fn chronological(turns: &[Self]) -> impl Iterator<Item = usize> {
        let mut latest = f64::NEG_INFINITY;
        let starts = turns.iter().map(|turn| {
            latest = turn.begins().unwrap_or(latest);
            latest
        });
        let mut order: Vec<(usize, f64)> = starts.enumerate().collect();
        order.sort_by(|a, b| a.1.total_cmp(&b.1));
        order.into_iter().map(|(turn, _)| turn)
    }

    pub(crate) fn named_role(&self) -> Option<Role> {
        self.role.or_else(|| Role::named_by(self.speaker.as_deref()?))
    }

    /// The start, given or implied by the other two times.
    pub(crate) fn begins(&self) -> Option<f64> {
        self.start.or_else(|| Some(self.end? - self.duration?))
    }

    /// The end, given or implied by the other two times.
    pub(crate) fn ends(&self) -> Option<f64> {
        self.end.or_else(|| Some(self.start? + self.duration?))
    }
}

impl Role {
    const CUSTOMERS: [&str; 13] = [
        "customer",
        "caller",
        "user",
        "client",
        "cliente",
        "usager",
        "usagère",
        "appelant",
        "appelante",
        "end_user",
        "consumer",
        "visitor",
        "contact",
    ];
    const AGENTS: [&str; 25] = [
        "agent",
        "agente",
        "operator",
        "opérateur",
        "opératrice",
        "operateur",
        "operatrice",
        "advisor",
        "adviser",
        "conseiller",
        "conseillère",
        "conseillere",
        "téléconseiller",
        "bot",
        "assistant",
        "representative",
        "rep",
        "support",
        "automated_agent",
        "ivr",
        "system",
        "human_agent",
        "any_agent",
        "custom_bot",
        "supervisor",
    ];

    /// The role that a speaker's label names, in any letter case: `Agent`, `caller 2`.
    pub fn named_by(label: &str) -> Option<Self> {
        let name = label.trim_matches(|c: char| !c.is_alphabetic());
        let among = |names: &[&str]| names.contains(&name);
        if among(&Self::CUSTOMERS) {
            Some(Self::Customer)
        } else if among(&Self::AGENTS) {
            Some(Self::Agent)
        } else {
            let lower = name.to_lowercase();
            (lower != name).then(|| Self::named_by(&lower))?
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_name_roles_in_any_case() {
        for label in ["agent", "AGENT", " Agent 2", "OPÉRATEUR", "Conseillère", "bot"] {
            assert_eq!(Role::named_by(label), Some(Role::Agent), "{label}");
        }
        for label in ["Customer", "caller_1", "USAGER", "END_USER"] {
            assert_eq!(Role::named_by(label), Some(Role::Customer), "{label}");
        }
        for label in ["spk_0", "Alice", "", "agenda"] {
            assert_eq!(Role::named_by(label), None, "{label}");
        }
    }

    #[test]
    fn impossible_times_name_their_field() {
        let check = |start, end| {
            let turns = vec![Turn::default(), Turn { start, end, ..Turn::default() }];
            Call { turns, ..Call::default() }.check().map_err(|error| error.to_string())
        };
        assert!(check(Some(1.0), Some(1.0)).is_ok());
        assert!(check(Some(-1.0), None).unwrap_err().starts_with("turns[1].start is -1"));
        assert!(check(None, Some(f64::NAN)).unwrap_err().starts_with("turns[1].end is NaN"));
        assert!(check(Some(2.0), Some(1.0)).unwrap_err().contains("before its start"));
    }
}
