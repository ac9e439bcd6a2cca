//! Which names has the user listed, and where do they occur in a call?

use compact_str::CompactString;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::dialogue::Token;
use super::vocabulary::Vocabulary;
use crate::call::Entity;
use crate::text::folded_phrase;

/// Bounds the work of matching at each word of a call.
const LONGEST_NAME: usize = 32;

/// Names to look for in calls: stations, products, plans.
#[derive(Clone, Debug, Default)]
pub struct Gazetteer {
    /// Folded types and names.
    entries: Vec<(String, String)>,
}

/// An entry that could never match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} cannot be matched: a name or type needs 1 to {LONGEST_NAME} words, \
     and no e-mail address or long number"
)]
pub struct GazetteerError(String);

impl Gazetteer {
    /// Adds a name. Matching ignores case, accents and punctuation.
    pub fn add(&mut self, entity: &Entity) -> Result<(), GazetteerError> {
        let usable = |text: &String, folded: Option<String>| {
            folded
                .filter(|phrase| phrase.split(' ').count() <= LONGEST_NAME)
                .ok_or_else(|| GazetteerError(text.clone()))
        };
        let kind = usable(&entity.kind, super::entities::folded_type(&entity.kind))?;
        self.entries.push((kind, usable(&entity.text, folded_phrase(&entity.text))?));
        Ok(())
    }
}

/// A gazetteer as a trie over word ids.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Phrases {
    /// `(node, word)` leads to the node numbered by that entry's position plus one; the root is
    /// zero. The value lists the types of the names that end there.
    steps: IndexMap<(u32, u32), Vec<u32>, foldhash::fast::RandomState>,
    types: Vec<CompactString>,
}

impl Phrases {
    /// Adds the gazetteer's words to `vocabulary`, so that each has an id.
    pub fn compile(gazetteer: &Gazetteer, vocabulary: &mut Vocabulary) -> Self {
        let mut entries: Vec<_> = gazetteer.entries.iter().collect();
        entries.sort_unstable();
        entries.dedup();
        let mut phrases = Self::default();
        for (kind, name) in entries {
            if phrases.types.last().is_none_or(|last| last != kind) {
                phrases.types.push(kind.into());
            }
            let mut node = 0;
            for word in name.split(' ') {
                let step = phrases.steps.entry((node as u32, vocabulary.intern(word)));
                node = step.index() + 1;
                step.or_default();
            }
            phrases.steps[node - 1].push(phrases.types.len() as u32 - 1);
        }
        phrases
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The types and length of the longest name that opens `tokens`.
    pub fn find(&self, tokens: &[Token]) -> Option<(impl Iterator<Item = &str>, usize)> {
        let (mut node, mut longest) = (0, None);
        for (at, token) in tokens.iter().take(LONGEST_NAME).enumerate() {
            let Some((step, _, types)) = self.steps.get_full(&(node, token.word)) else { break };
            node = step as u32 + 1;
            if !types.is_empty() {
                longest = Some((types, at + 1));
            }
        }
        longest.map(|(types, length)| {
            (types.iter().map(|&kind| self.types[kind as usize].as_str()), length)
        })
    }

    pub fn is_sound(&self) -> bool {
        self.steps.values().flatten().all(|&kind| (kind as usize) < self.types.len())
    }
}
