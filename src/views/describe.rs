//! What does each view see in a call, in a form that a person can read?

use serde::Serialize;
use utoipa::ToSchema;

use super::{Views, entities, timing, turn_taking};
use crate::call::{Call, Entity, Role};

/// The five views of one call.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CallViews {
    /// The customer's words in order, without case or accents.
    pub customer_words: Vec<String>,
    /// The agent's words in order, without case or accents.
    pub agent_words: Vec<String>,
    /// Each turn of known length: `O` (agent) or `U` (customer), and 1 (shortest) to 6.
    pub turn_taking: Vec<String>,
    /// Lengths, shares and rates of speech.
    pub timing: Timing,
    /// The things named. E-mail addresses and long numbers have an empty `text`.
    pub entities: Vec<Entity>,
}

/// Measures of a call's time; null where the call does not give them.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Timing {
    /// In seconds.
    pub call_length: Option<f32>,
    /// In seconds.
    pub mean_turn_length: Option<f32>,
    /// The customer's share of the speaking time.
    pub customer_share: Option<f32>,
    /// The agent's share of the speaking time.
    pub agent_share: Option<f32>,
    /// The customer's letters a second.
    pub customer_rate: Option<f32>,
    /// The agent's letters a second.
    pub agent_rate: Option<f32>,
}

impl Views {
    pub fn describe(&self, call: &Call) -> CallViews {
        let dialogue = self.read(call);
        let words = |role| {
            let segments = dialogue.segments.iter().filter(|segment| segment.role == role);
            let tokens = segments.flat_map(|segment| dialogue.tokens_of(segment));
            tokens.filter_map(|token| dialogue.word(token)).map(str::to_owned).collect()
        };
        let exchanges = turn_taking::exchanges(&dialogue);
        let measures = timing::measure(&dialogue, &exchanges);
        let symbols = exchanges
            .iter()
            .filter_map(|exchange| turn_taking::symbol(exchange, &self.turn_lengths));
        let [call_length, mean_turn_length, customer_share, agent_share, customer_rate, agent_rate] =
            measures.unwrap_or_default();
        let mut entities = Vec::new();
        entities::mentions(&dialogue, &self.phrases, |mention| {
            entities.push(Entity {
                kind: mention.kind.into(),
                text: mention.value.unwrap_or_default().into(),
            });
        });
        CallViews {
            customer_words: words(Role::Customer),
            agent_words: words(Role::Agent),
            turn_taking: symbols.filter(|_| measures.is_some()).map(turn_taking::name).collect(),
            timing: Timing {
                call_length,
                mean_turn_length,
                customer_share,
                agent_share,
                customer_rate,
                agent_rate,
            },
            entities,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::views::Gazetteer;

    fn describe(turns: Value) -> CallViews {
        let call: Call = serde_json::from_value(json!({ "turns": turns })).unwrap();
        let mut gazetteer = Gazetteer::default();
        for (kind, text) in
            [("Location", "Gare"), ("location", "Gare de l'Est"), ("line", "bus 38")]
        {
            gazetteer.add(&Entity { kind: kind.into(), text: text.into() }).unwrap();
        }
        Views::fit(&[&call], &gazetteer).describe(&call)
    }

    #[test]
    fn unsorted_overlapping_segments_are_ordered_and_joined() {
        let views = describe(json!([
            {"speaker": "Bob", "text": "bag", "start": 5, "end": 9},
            {"speaker": "agent", "text": "Hello", "start": 1, "end": 3},
            {"speaker": "Bob", "text": "My red", "start": 2, "duration": 2},
            {"speaker": "agent", "text": "Right", "start": 10, "end": 11},
        ]));
        assert_eq!(views.customer_words, ["my", "red", "bag"]);
        assert_eq!(views.agent_words, ["hello", "right"]);
        assert_eq!(views.turn_taking, ["O2", "U3", "O1"]);
        let expected = Timing {
            call_length: Some(10.0),
            mean_turn_length: Some(10.0 / 3.0),
            customer_share: Some(0.7),
            agent_share: Some(0.3),
            customer_rate: Some(8.0 / 7.0),
            agent_rate: Some(10.0 / 3.0),
        };
        assert_eq!(views.timing, expected);
    }

    #[test]
    fn missing_times_stay_missing() {
        let none =
            describe(json!([{"speaker": "agent", "text": "a"}, {"speaker": "user", "text": "b"}]));
        assert_eq!((none.turn_taking.len(), none.timing.call_length), (0, None));

        let starts = describe(json!([
            {"speaker": "agent", "text": "ab", "start": 100},
            {"speaker": "user", "text": "b", "start": 104},
        ]));
        assert_eq!(starts.turn_taking, ["O1"]);
        assert_eq!((starts.timing.agent_rate, starts.timing.customer_rate), (Some(0.5), None));
    }

    #[test]
    fn entities_come_from_the_turn_the_gazetteer_and_the_rules() {
        let found = |turn: Value| {
            let entities = describe(json!([turn])).entities;
            entities
                .iter()
                .map(|entity| format!("{}={}", entity.kind, entity.text))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let given =
            json!([{"type": "PLACE", "text": "Opéra"}, {"type": "phone", "text": "555 123 4567"}]);
        assert_eq!(found(json!({"text": "", "entities": given})), "place=opera, phone=");
        for (text, expected) in [
            (
                "GARE DE L’EST, bus 38, la gare de Lyon",
                "location=gare de l' est, line=bus 38, location=gare",
            ),
            (
                "$2.50, 3 €, deux euros cinquante, fifty cents",
                "money=$ 2.50, money=3 €, money=deux euros cinquante, money=fifty cents",
            ),
            (
                "at 10:30 pm, six o'clock, à 8h15 ou une heure vingt",
                "time=10:30 pm, time=six o'clock, time=8h15, time=une heure vingt",
            ),
            (
                "May 27th, le 3 août, demain, 2026-05-12",
                "date=may 27th, date=3 aout, date=demain, date=",
            ),
            ("I am the one, may I, un billet, twenty one", "number=twenty one"),
            ("a@b.org, four five three two one nine", "email=, reference="),
        ] {
            assert_eq!(found(json!({ "text": text })), expected);
        }
    }
}
