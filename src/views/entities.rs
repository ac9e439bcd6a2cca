//! View 5: which things does the call name?
//!
//! Each mention gives two features: its type (`location`) and its value (`location=bastille`).

use super::dialogue::{Dialogue, Segment, Token};
use super::gazetteer::Phrases;
use super::rules::{self, Cue};
use crate::text::{Lexicon, folded_phrase};

pub struct Mention<'a> {
    pub kind: &'a str,
    /// Folded words; `None` where they would identify the caller.
    pub value: Option<&'a str>,
}

impl Mention<'_> {
    /// Visits the names of this mention's features.
    pub fn names(&self, buffer: &mut String, mut visit: impl FnMut(&str)) {
        visit(self.kind);
        if let Some(value) = self.value {
            buffer.clear();
            buffer.extend([self.kind, "=", value]);
            visit(buffer);
        }
    }
}

pub fn folded_type(kind: &str) -> Option<String> {
    folded_phrase(kind).map(|words| words.replace(' ', "_"))
}

/// Visits the entities given on each turn, then those that the gazetteer or else a rule finds.
pub fn mentions(dialogue: &Dialogue, phrases: &Phrases, mut visit: impl FnMut(Mention)) {
    let mut buffer = String::new();
    for segment in &dialogue.segments {
        for entity in &dialogue.turn_of(segment).entities {
            let kind = folded_type(&entity.kind);
            let value = folded_phrase(&entity.text);
            visit(Mention { kind: kind.as_deref().unwrap_or("entity"), value: value.as_deref() });
        }
        found_in(dialogue, segment, phrases, |kind, tokens| {
            let value = joined(dialogue, tokens, &mut buffer).filter(|_| kind != rules::REFERENCE);
            visit(Mention { kind, value });
        });
    }
}

fn found_in(
    dialogue: &Dialogue,
    segment: &Segment,
    phrases: &Phrases,
    mut visit: impl FnMut(&str, &[Token]),
) {
    let mut rest = dialogue.tokens_of(segment);
    while let Some(skipped) =
        rest.iter().position(|token| token.cue != Cue::None || !phrases.is_empty())
    {
        rest = &rest[skipped..];
        let length = if let Some((kinds, length)) = phrases.find(rest) {
            kinds.for_each(|kind| visit(kind, &rest[..length]));
            length
        } else if let Some((kind, length)) = rules::find(rest, &dialogue.turn_of(segment).text) {
            visit(kind, &rest[..length]);
            length
        } else {
            1
        };
        rest = &rest[length..];
    }
}

fn joined<'a>(dialogue: &Dialogue, tokens: &[Token], buffer: &'a mut String) -> Option<&'a str> {
    buffer.clear();
    for token in tokens {
        buffer.extend([dialogue.word(token)?, " "]);
    }
    buffer.strip_suffix(' ')
}

pub fn features(dialogue: &Dialogue, phrases: &Phrases, known: &Lexicon) -> Vec<u32> {
    let (mut features, mut buffer) = (Vec::new(), String::new());
    mentions(dialogue, phrases, |mention| {
        mention.names(&mut buffer, |name| {
            features.extend(known.get_index_of(name).map(|id| id as u32))
        });
    });
    features.sort_unstable();
    features.dedup();
    features
}
