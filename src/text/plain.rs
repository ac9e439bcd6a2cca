//! How far does the text go on in plain ASCII words, which need none of the tokeniser's rules?
//!
//! Sixty-four bytes are sorted at once into masks of a bit a byte, the first lowest. Finding one
//! word then does not have to wait for the end of the word before.

use std::ops::Range;

use wide::u8x16;

pub const BLOCK: usize = 64;

/// Plain words and the gaps after them.
pub struct Run {
    /// The bit at each word's first byte, and the one after its last.
    edges: u64,
    pub length: usize,
    /// Whether something that is not plain comes next.
    pub is_stuck: bool,
}

impl Run {
    /// `block` is in lower case, and the text ends after `left` bytes.
    #[inline(always)]
    pub fn opening(block: &[u8; BLOCK], left: usize) -> Self {
        let vectors = block.as_chunks().0;
        let within = |bytes: u8x16, first: u8, last: u8| {
            (bytes - u8x16::splat(first))
                .saturating_sub(u8x16::splat(last - first))
                .simd_eq(u8x16::ZERO)
        };
        let is = |bytes: u8x16, byte: u8| bytes.simd_eq(u8x16::splat(byte));
        let text = below(left);
        let letters = text & mask(vectors, |bytes| within(bytes, b'a', b'z'));
        let gaps = !text
            | mask(vectors, |bytes| {
                within(bytes, b' ', b'!') | within(bytes, b',', b'.') | is(bytes, b'?')
            });
        let only = |byte| mask(vectors, |bytes| is(bytes, byte));

        let apostrophes = only(b'\'') & letters << 1 & letters >> 1;
        let words = letters | apostrophes;
        // Where an apostrophe may end a French elision, and where a mask of x's may begin.
        let elisions = (words & !(words << 1) & !only(b'i')) << 1 | only(b'q') << 2;
        let odd = !(words | gaps) | (apostrophes & elisions) | (only(b'x') & only(b'x') >> 1);

        let length = BLOCK - (gaps & below(odd.trailing_zeros() as usize)).leading_zeros() as usize;
        let words = words & below(length);
        Self {
            edges: words ^ words << 1,
            length: length.min(left),
            is_stuck: odd != 0 || length == 0,
        }
    }

    #[inline(always)]
    pub fn next_word(&mut self) -> Option<Range<usize>> {
        let mut edge = || {
            let at = self.edges.trailing_zeros() as usize;
            self.edges &= self.edges.wrapping_sub(1);
            at
        };
        Some(edge()..edge()).filter(|word| word.start < BLOCK)
    }
}

#[inline(always)]
fn mask(vectors: &[[u8; 16]], test: impl Fn(u8x16) -> u8x16) -> u64 {
    vectors.iter().rfold(0, |mask, &bytes| mask << 16 | u64::from(test(bytes.into()).to_bitmask()))
}

#[inline(always)]
fn below(bit: usize) -> u64 {
    !u64::MAX.unbounded_shl(bit.min(BLOCK) as u32)
}
