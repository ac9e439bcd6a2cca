//! The optional view: what do the turns mean to a sentence encoder?

use super::dialogue::Dialogue;
use crate::encoder::Encoder;
use crate::features::Passage;
use crate::math::Matrix;

/// The first token counts for this much more than a late one, as callers begin with their reason.
const EARLY: f32 = 2.0;
/// The token at which half of that is left.
const OPENING: f32 = 40.0;

/// A call's embedding, turn by turn.
pub struct Meaning {
    pub passages: Vec<Passage>,
    /// Whether the call went on past the encoder's budget.
    pub is_cut: bool,
}

impl Dialogue<'_> {
    /// The meaning of the turns as they were written.
    pub fn meaning(&self, encoder: &Encoder) -> Meaning {
        self.pool(encoder, self.segments.iter().map(|segment| &*self.turn_of(segment).text))
    }

    /// The meaning of the words alone, which mishearing may have changed.
    pub fn heard_meaning(&self, encoder: &Encoder) -> Meaning {
        let heard = self.segments.iter().map(|segment| {
            let words = self.tokens_of(segment).iter().filter_map(|token| self.word(token));
            Vec::from_iter(words).join(" ")
        });
        self.pool(encoder, Vec::from_iter(heard).iter().map(String::as_str))
    }

    fn pool<'a>(&self, encoder: &Encoder, texts: impl Iterator<Item = &'a str>) -> Meaning {
        let (encoded, mut positions) = (encoder.encode(texts), 0..);
        let passages = encoded.texts.chunk_by(PartialEq::eq).map(|tokens| {
            let weight = |at: u32| 1.0 + EARLY / (1.0 + (at as f32 / OPENING).powi(2));
            let rows =
                Vec::from_iter(positions.by_ref().take(tokens.len()).map(|at| (at, weight(at))));
            let mut sum = Matrix::zeros(1, encoded.vectors.shape().1);
            encoded.vectors.add_rows(rows.iter().copied(), sum.padded_mut(0));
            Passage { turn: self.segments[tokens[0]].turn as u32, vector: sum.row(0).into() }
        });
        Meaning { passages: passages.collect(), is_cut: encoded.is_cut }
    }
}
