//! How is a word looked up without a branch on its length?
//!
//! Words' lengths cannot be predicted, so hashing and comparing their bytes stalls the processor
//! once a word. Sixteen bytes held as two numbers do not.

pub const WIDTH: usize = 16;

/// For each length, the bits of that many bytes.
static FIRST: [u128; WIDTH] = {
    let (mut masks, mut length) = ([0; WIDTH], 0);
    while length < WIDTH {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// A word of up to fifteen bytes, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(u64, u64);

impl Packed {
    /// The first `length` of these bytes, if that leaves room to tell them from a longer word.
    #[inline(always)]
    pub fn first(bytes: [u8; WIDTH], length: usize) -> Option<Self> {
        let word = u128::from_le_bytes(bytes) & FIRST.get(length)?;
        Some(Self(word as u64, (word >> 64) as u64))
    }

    pub fn word(word: &str) -> Option<Self> {
        let mut bytes = [0; WIDTH];
        bytes.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        Self::first(bytes, word.len())
    }
}
