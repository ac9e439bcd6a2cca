//! Who said which words, in what order?

use std::ops::Range;

use super::roles::RoleSource;
use super::rules::Cue;
use super::vocabulary::{Traits, Vocabulary};
use crate::call::{Call, Role, Turn};
use crate::text::{self, Kind, Lexicon, Scratch};

/// A call cut into tokens, with its turns in order of time.
pub struct Dialogue<'a> {
    pub(super) call: &'a Call,
    pub(super) known: &'a Vocabulary,
    /// This call's other words, numbered after the known ones.
    pub(super) unknown: Lexicon,
    pub(super) segments: Vec<Segment>,
    pub(super) tokens: Vec<Token>,
    pub words: usize,
    pub roles: RoleSource,
}

/// One turn as it was sent.
pub struct Segment {
    /// Its position in the call as sent.
    pub turn: usize,
    pub role: Role,
    pub tokens: Range<usize>,
    pub letters: usize,
}

#[derive(Clone, Copy)]
pub struct Token {
    /// [`NOT_A_WORD`] for masks and private details.
    pub word: u32,
    pub cue: Cue,
    /// Byte offsets in the turn's text.
    pub from: u32,
    pub to: u32,
}

pub const NOT_A_WORD: u32 = u32::MAX;

impl<'a> Dialogue<'a> {
    pub(super) fn read(call: &'a Call, known: &'a Vocabulary) -> Self {
        let bytes: usize = call.turns.iter().map(|turn| turn.text.len()).sum();
        let mut tokens = Vec::with_capacity(bytes / 4 + 1);
        let mut segments = Vec::with_capacity(call.turns.len());
        let (mut unknown, mut scratch, mut words) = (Lexicon::default(), Scratch::default(), 0);
        for turn in Turn::chronological(&call.turns) {
            let (first, mut letters) = (tokens.len(), 0);
            text::tokenize(
                &call.turns[turn].text,
                &mut scratch,
                #[inline(always)]
                |token| {
                    let (word, cue) = match token.kind {
                        Kind::Word => {
                            let (id, traits) =
                                known.find(token.word, token.packed).unwrap_or_else(|| {
                                    let id = unknown.insert_full(token.word.into()).0 as u32;
                                    (known.len() as u32 + id, Traits::of(token.word))
                                });
                            words += 1;
                            letters += usize::from(traits.letters);
                            (id, traits.cue)
                        }
                        Kind::Mask => (NOT_A_WORD, Cue::None),
                        Kind::Email => (NOT_A_WORD, Cue::Email),
                        Kind::Digits => (NOT_A_WORD, Cue::Digits),
                    };
                    tokens.push(Token {
                        word,
                        cue,
                        from: token.bytes.start as u32,
                        to: token.bytes.end as u32,
                    });
                },
            );
            segments.push(Segment {
                turn,
                role: Role::Customer,
                tokens: first..tokens.len(),
                letters,
            });
        }
        Self { call, known, unknown, segments, tokens, words, roles: RoleSource::Unknown }
    }

    pub(super) fn tokens_of(&self, segment: &Segment) -> &[Token] {
        &self.tokens[segment.tokens.clone()]
    }

    pub(super) fn turn_of(&self, segment: &Segment) -> &'a Turn {
        &self.call.turns[segment.turn]
    }

    /// The folded text of a token, if it is a word.
    pub(super) fn word(&self, token: &Token) -> Option<&str> {
        match token.word.checked_sub(self.known.len() as u32) {
            _ if token.word == NOT_A_WORD => None,
            Some(id) => Some(&self.unknown[id as usize]),
            None => Some(self.known.word(token.word)),
        }
    }
}
