//! How is a word found and looked up without a branch on its length?
//!
//! Words' lengths cannot be predicted, so a loop over their bytes stalls the processor once a word,
//! and so do hashing and comparing them. Sixteen bytes held as one number avoid all three.

const WIDTH: usize = 16;
const ONES: u128 = u128::MAX / 0xff;
const HIGH_BITS: u128 = 0x80 * ONES;

/// Up to sixteen bytes of text, the first lowest, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(u128);

impl Packed {
    /// The bytes from `start`, which is inside `text`.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Self {
        // Near the end, read the last sixteen bytes and shift.
        let from = start.min(text.len().saturating_sub(WIDTH));
        let bytes = match text[from..].first_chunk() {
            Some(&bytes) => u128::from_le_bytes(bytes),
            None => text.iter().rfold(0, |packed, &byte| packed << 8 | u128::from(byte)),
        };
        Self(bytes >> (8 * (start - from)))
    }

    /// A whole word, if it is short enough.
    pub fn word(word: &str) -> Option<Self> {
        Self::at(word.as_bytes(), 0).first(word.len())
    }

    /// The first `length` bytes, if that leaves room to tell them from a longer word.
    #[inline(always)]
    pub fn first(self, length: usize) -> Option<Self> {
        (length < WIDTH).then(|| Self(self.0 & ((1 << (8 * length)) - 1)))
    }

    /// How many of the leading bytes are from `a` to `z`.
    #[inline(always)]
    pub fn lowercase(self) -> usize {
        let low_bits = self.0 & !HIGH_BITS;
        let at_least = |byte: u8| low_bits + u128::from(0x80 - byte) * ONES;
        let others = (!at_least(b'a') | at_least(b'z' + 1) | self.0) & HIGH_BITS;
        others.trailing_zeros() as usize / 8
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(1024))]

        #[test]
        fn it_agrees_with_a_loop_over_the_bytes(text in "[a-z]{0,18}[`{A é]?[a-z ]{1,18}", start in 0..36usize) {
            let (bytes, start) = (text.as_bytes(), start % text.len());
            let run = bytes[start..].iter().take(WIDTH).take_while(|byte| byte.is_ascii_lowercase()).count();
            let packed = Packed::at(bytes, start);
            prop_assert_eq!(packed.lowercase(), run);
            prop_assert_eq!(packed.first(run), Packed::word(str::from_utf8(&bytes[start..start + run]).unwrap()));
        }
    }
}
