//! View 5: which things does the call name?
//!
//! Each mention gives two features: its type (`location`) and its value (`location=bastille`).

use std::ops::Range;

use super::dialogue::{Dialogue, Segment, Token};
use super::gazetteer::Phrases;
use super::rules::{self, Cue};
use crate::text::{Lexicon, folded_phrase};

pub struct Mention<'a> {
    pub kind: &'a str,
    /// Folded words; `None` where they would identify the caller.
    pub value: Option<&'a str>,
    pub segment: &'a Segment,
    /// Its tokens within the segment; `None` for an entity that was given on the turn.
    found_at: Option<Range<usize>>,
}

impl Mention<'_> {
    pub fn is_named(&self, name: &str) -> bool {
        name.split_once('=').map_or(name == self.kind, |(kind, value)| {
            kind == self.kind && Some(value) == self.value
        })
    }

    /// Its tokens within the segment, if the turn's text has them.
    pub fn tokens(&self, dialogue: &Dialogue) -> Option<Range<usize>> {
        self.found_at.clone().or_else(|| {
            let words: Vec<_> = self.value?.split(' ').map(Some).collect();
            let is_it = |tokens: &[Token]| {
                tokens.iter().map(|token| dialogue.word(token)).eq(words.iter().copied())
            };
            let at = dialogue.tokens_of(self.segment).windows(words.len()).position(is_it)?;
            Some(at..at + words.len())
        })
    }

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
            visit(Mention {
                kind: kind.as_deref().unwrap_or("entity"),
                value: value.as_deref(),
                segment,
                found_at: None,
            });
        }
        found_in(dialogue, segment, phrases, |kind, found_at| {
            let tokens = &dialogue.tokens_of(segment)[found_at.clone()];
            let value = joined(dialogue, tokens, &mut buffer).filter(|_| kind != rules::REFERENCE);
            visit(Mention { kind, value, segment, found_at: Some(found_at) });
        });
    }
}

fn found_in(
    dialogue: &Dialogue,
    segment: &Segment,
    phrases: &Phrases,
    mut visit: impl FnMut(&str, Range<usize>),
) {
    let mut rest = dialogue.tokens_of(segment);
    while let Some(skipped) =
        rest.iter().position(|token| token.cue != Cue::None || !phrases.is_empty())
    {
        rest = &rest[skipped..];
        let at = segment.tokens.len() - rest.len();
        let length = if let Some((kinds, length)) = phrases.find(rest) {
            kinds.for_each(|kind| visit(kind, at..at + length));
            length
        } else if let Some((kind, length)) = rules::find(rest, &dialogue.turn_of(segment).text) {
            visit(kind, at..at + length);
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
