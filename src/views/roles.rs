//! Which speaker is the customer, and which the agent?

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::dialogue::Dialogue;
use super::vocabulary::Vocabulary;
use crate::call::Role;
use crate::math::is_sound;
use crate::text::Packed;

/// Words that give a side away in English and French, before anything is learned.
const AGENT_CUES: &str = "you your you're you'll help assist calling sorry sir madam welcome \
    vous votre vos aider madame monsieur desole bienvenue";
const CUSTOMER_CUES: &str = "i my i'm i've i'd need want je j' mon ma mes voudrais besoin";
/// How many sightings a cue is worth, and how many every word is given on each side.
const CUE_COUNT: f32 = 5.0;
const SMOOTHING: f32 = 2.0;

/// How the speakers' roles were settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoleSource {
    /// The call or the request names them.
    Given,
    /// From what each speaker says.
    Inferred,
    /// Nothing tells speakers apart, so all speech counts as the customer's.
    Unknown,
}

/// For each known word, the log-odds that an agent rather than a customer says it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Habits(Vec<f32>);

impl Habits {
    /// `counts` says in how many calls each role used each word.
    pub fn new(vocabulary: &Vocabulary, counts: &[[f32; 2]]) -> Self {
        let mut counts = counts.to_vec();
        let totals = [0, 1].map(|role| {
            1.0 + counts.iter().map(|count| f64::from(count[role])).sum::<f64>() as f32
        });
        let scales = totals.map(|total| (totals[0] + totals[1]) / (2.0 * total));
        counts
            .iter_mut()
            .for_each(|count| *count = [0, 1].map(|role| count[role] * scales[role] + SMOOTHING));
        for (role, cues) in [(Role::Customer, CUSTOMER_CUES), (Role::Agent, AGENT_CUES)] {
            for (id, _) in cues.split(' ').filter_map(|cue| vocabulary.find(cue, Packed::word(cue)))
            {
                counts[id as usize][role as usize] += CUE_COUNT;
            }
        }
        Self(counts.iter().map(|[customer, agent]| (agent / customer).ln()).collect())
    }

    pub fn fits(&self, words: usize) -> bool {
        self.0.len() == words && self.0.iter().copied().all(is_sound)
    }

    /// Gives every segment a role. Where only one side is named, the other speaker is the other side.
    pub fn assign(&self, dialogue: &mut Dialogue) {
        let turns = &dialogue.call.turns;
        let mut named = dialogue
            .segments
            .iter_mut()
            .map(|segment| turns[segment.turn].named_role().map(|role| segment.role = role));
        if !turns.is_empty() && named.all(|role| role.is_some()) {
            dialogue.roles = RoleSource::Given;
            return;
        }

        let mut speakers =
            IndexMap::<Option<&str>, Speaker, foldhash::fast::RandomState>::default();
        for segment in &dialogue.segments {
            let speaker = speakers.entry(turns[segment.turn].speaker.as_deref()).or_default();
            speaker.role = speaker.role.or(turns[segment.turn].named_role());
            speaker.odds += dialogue
                .tokens_of(segment)
                .iter()
                .filter_map(|token| self.0.get(token.word as usize))
                .sum::<f32>();
            speaker.tokens += segment.tokens.len();
        }
        // Among two or more speakers, a turn without one is a gap in the labels, not a third person.
        if speakers.len() > 2 {
            speakers.shift_remove(&None);
        }
        dialogue.roles = settle(speakers.values_mut().collect());
        let mut role = Role::Customer;
        for segment in &mut dialogue.segments {
            let turn = &turns[segment.turn];
            role = turn
                .named_role()
                .or_else(|| speakers.get(&turn.speaker.as_deref())?.role)
                .unwrap_or(role);
            segment.role = role;
        }
    }
}

#[derive(Default)]
struct Speaker {
    role: Option<Role>,
    odds: f32,
    tokens: usize,
}

fn settle(speakers: Vec<&mut Speaker>) -> RoleSource {
    let (named, mut unnamed): (Vec<_>, Vec<_>) =
        speakers.into_iter().partition(|speaker| speaker.role.is_some());
    let is_missing = |role| named.iter().all(|speaker| speaker.role != Some(role));
    let missing: Vec<Role> =
        [Role::Customer, Role::Agent].into_iter().filter(|&role| is_missing(role)).collect();
    let leaning = |speaker: &Speaker| speaker.odds / (speaker.tokens as f32 + 1.0).sqrt();
    unnamed.sort_by(|a, b| leaning(a).total_cmp(&leaning(b)));
    match (&mut unnamed[..], &missing[..]) {
        ([], []) | ([], [_]) => return RoleSource::Given,
        ([only], [role]) => {
            only.role = Some(*role);
            return RoleSource::Given;
        }
        ([] | [_], [_, _]) => return RoleSource::Unknown,
        ([first, .., last], [_, _]) if leaning(first) == leaning(last) => {
            return RoleSource::Unknown;
        }
        _ => {}
    }
    let last = unnamed.len() - 1;
    for (at, speaker) in unnamed.into_iter().enumerate() {
        let is_customer = (at == 0 && missing.contains(&Role::Customer))
            || (speaker.odds < 0.0 && !(at == last && missing.contains(&Role::Agent)));
        speaker.role = Some(if is_customer { Role::Customer } else { Role::Agent });
    }
    RoleSource::Inferred
}
