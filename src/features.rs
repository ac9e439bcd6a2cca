//! What does a call look like as numbers? The views write these types and the learners read them.

use serde::{Deserialize, Serialize};

use crate::math::Ragged;

/// One of the five ways of looking at a call (MuMBo paper, section 4.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// What the customer said.
    CustomerWords,
    /// What the agent said.
    AgentWords,
    /// The rhythm of the turns.
    TurnTaking,
    /// Lengths, shares and rates of speech.
    Timing,
    /// The things named.
    Entities,
}

impl View {
    pub(crate) const ALL: [Self; 5] =
        [Self::CustomerWords, Self::AgentWords, Self::TurnTaking, Self::Timing, Self::Entities];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CustomerWords => "customer_words",
            Self::AgentWords => "agent_words",
            Self::TurnTaking => "turn_taking",
            Self::Timing => "timing",
            Self::Entities => "entities",
        }
    }

    pub(crate) fn is_words(self) -> bool {
        matches!(self, Self::CustomerWords | Self::AgentWords)
    }

    /// Whether the view is blind to a call that has no times.
    pub(crate) fn needs_times(self) -> bool {
        matches!(self, Self::TurnTaking | Self::Timing)
    }
}

/// How many measures the timing view takes.
pub const MEASURES: usize = 6;
/// A measure's features: its ranges in rising order, then one for a missing value.
pub const MEASURE_WIDTH: usize = 33;
/// The turn-taking feature of every call that has times.
pub const TIMED: u32 = 0;

/// A word or a pair of words, and how often each role said it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub id: u32,
    /// The customer's count, then the agent's.
    pub counts: [u32; 2],
    /// How many of those mentions were in the call's opening, which fades out gradually.
    pub opening: f32,
}

impl Term {
    pub fn unsaid(id: u32) -> Self {
        Self { id, counts: [0; 2], opening: 0.0 }
    }
}

/// The features of one call. No id occurs twice in a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// How many words were said.
    pub length: usize,
    pub words: Vec<Term>,
    /// Numbered after the words.
    pub pairs: Vec<Term>,
    /// Words that are not in the vocabulary, numbered after the pairs for this call only.
    pub rare: Vec<Term>,
    /// The gram keys of each rare word.
    pub rare_spellings: Ragged<u32>,
    pub turn_taking: Vec<u32>,
    /// One feature a measure, or none at all for a call without times.
    pub timing: Vec<u32>,
    pub entities: Vec<u32>,
    /// Empty until an encoder is consulted. The call's embedding is the sum of these.
    pub meaning: Vec<Passage>,
}

/// One turn's part of a call's embedding.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// Its position in the call as sent.
    pub turn: u32,
    pub vector: Vec<f32>,
}

/// What a contribution's evidence is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grounds {
    View(View),
    /// Words that either side said.
    Words,
    Turns,
}

impl Features {
    /// The features that are present in a view.
    pub fn present(&self, view: View) -> impl Iterator<Item = u32> + Clone {
        let (words, pairs, others): (&[Term], &[Term], &[u32]) = match view {
            View::CustomerWords | View::AgentWords => (&self.words, &self.pairs, &[]),
            View::TurnTaking => (&[], &[], &self.turn_taking),
            View::Timing => (&[], &[], &self.timing),
            View::Entities => (&[], &[], &self.entities),
        };
        let said = words.iter().chain(pairs).filter(move |term| term.counts[view as usize] > 0);
        said.map(|term| term.id).chain(others.iter().copied())
    }

    /// Without spare room, and with the turns' meanings merged: for training, not for evidence.
    pub fn trimmed(mut self) -> Self {
        self.words.shrink_to_fit();
        self.pairs.shrink_to_fit();
        self.meaning = Vec::from_iter(self.embedding().map(|vector| Passage { turn: 0, vector }));
        self
    }

    pub fn embedding(&self) -> Option<Vec<f32>> {
        let (first, rest) = self.meaning.split_first()?;
        let mut sum = first.vector.clone();
        for passage in rest {
            sum.iter_mut().zip(&passage.vector).for_each(|(sum, value)| *sum += value);
        }
        Some(sum)
    }

    pub fn has_times(&self) -> bool {
        !self.timing.is_empty()
    }
}

/// How many features of each kind there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub words: usize,
    pub pairs: usize,
    pub turn_taking: usize,
    pub entities: usize,
}

impl Shape {
    pub fn of(&self, view: View) -> usize {
        match view {
            View::CustomerWords | View::AgentWords => self.words + self.pairs,
            View::TurnTaking => self.turn_taking,
            View::Timing => MEASURES * MEASURE_WIDTH,
            View::Entities => self.entities,
        }
    }
}
