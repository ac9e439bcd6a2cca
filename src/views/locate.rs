//! What is a feature called, and where in the call is it?

use std::ops::Range;

use super::dialogue::{Dialogue, Segment};
use super::{Views, entities, timing, turn_taking};
use crate::call::Span;
use crate::features::{Grounds, MEASURE_WIDTH, View};

/// A common word in a long call is shown this many times.
const MOST_SPANS: usize = 50;

/// Names features and finds them in one call.
pub struct Locator<'a> {
    views: &'a Views,
    dialogue: &'a Dialogue<'a>,
    /// Each token's offsets, counted in characters.
    offsets: Vec<[usize; 2]>,
}

impl Views {
    pub fn locator<'a>(&'a self, dialogue: &'a Dialogue) -> Locator<'a> {
        let mut offsets = Vec::with_capacity(dialogue.tokens.len());
        for segment in &dialogue.segments {
            let text = &dialogue.turn_of(segment).text;
            let (is_ascii, mut bytes, mut characters) = (text.is_ascii(), 0, 0);
            let mut advance = |to: u32| {
                characters += if is_ascii {
                    to as usize - bytes
                } else {
                    text[bytes..to as usize].chars().count()
                };
                bytes = to as usize;
                characters
            };
            offsets.extend(
                dialogue
                    .tokens_of(segment)
                    .iter()
                    .map(|token| [advance(token.from), advance(token.to)]),
            );
        }
        Locator { views: self, dialogue, offsets }
    }
}

impl Locator<'_> {
    /// A feature's name and spans.
    pub fn find(&self, grounds: Grounds, id: u32) -> (String, Vec<Span>) {
        match grounds {
            Grounds::View(View::TurnTaking) => (turn_taking::name(id), Vec::new()),
            Grounds::View(View::Timing) => {
                let (measure, class) = (id as usize / MEASURE_WIDTH, id as usize % MEASURE_WIDTH);
                (timing::name(measure, self.views.measures[measure].range(class)), Vec::new())
            }
            Grounds::View(View::Entities) => self.entity(&self.views.entities[id as usize]),
            Grounds::View(view) => self.term(id, |segment| view as usize == segment.role as usize),
            Grounds::Words => self.term(id, |_| true),
            Grounds::Turns => {
                let (turn, said) = (id as usize, &self.dialogue.call.turns[id as usize]);
                let to = said.text.chars().count();
                (format!("turn {turn}"), vec![Span { turn, from: 0, to, start: said.begins() }])
            }
        }
    }

    fn term(&self, id: u32, is_heard: impl Fn(&Segment) -> bool) -> (String, Vec<Span>) {
        let (known, pairs) = (self.dialogue.known.len() as u32, self.views.pairs.len() as u32);
        let (name, first, second) = match id.checked_sub(known + pairs) {
            Some(rare) => (self.dialogue.unknown[rare as usize].to_string(), known + rare, None),
            None if id < known => (self.views.term(id), id, None),
            None => {
                let [first, second] = self.views.pairs.words((id - known) as usize);
                (self.views.term(id), first, Some(second))
            }
        };
        let mut spans = Vec::new();
        for segment in self.dialogue.segments.iter().filter(|segment| is_heard(segment)) {
            let tokens = self.dialogue.tokens_of(segment);
            for at in (0..tokens.len()).filter(|&at| tokens[at].word == first) {
                if spans.len() < MOST_SPANS
                    && (second.is_none() || second == tokens.get(at + 1).map(|token| token.word))
                {
                    spans.push(self.span(segment, at..at + 1 + second.iter().len()));
                }
            }
        }
        (name, spans)
    }

    fn entity(&self, name: &str) -> (String, Vec<Span>) {
        let (mut spans, mut mentions) = (Vec::new(), 0);
        entities::mentions(self.dialogue, &self.views.phrases, |mention| {
            if mentions < MOST_SPANS && mention.is_named(name) {
                mentions += 1;
                spans.extend(
                    mention.tokens(self.dialogue).map(|tokens| self.span(mention.segment, tokens)),
                );
            }
        });
        // A given entity may also have been found in the text.
        spans.dedup();
        (name.to_owned(), spans)
    }

    /// `tokens` counts from the start of the segment.
    fn span(&self, segment: &Segment, tokens: Range<usize>) -> Span {
        let offsets = &self.offsets[segment.tokens.clone()];
        Span {
            turn: segment.turn,
            from: offsets[tokens.start][0],
            to: offsets[tokens.end - 1][1],
            start: self.dialogue.turn_of(segment).begins(),
        }
    }
}
