//! At which position in a list is a number, if it is there at all?
//!
//! A third of the pairs and grams in a call are unknown. A general hash map branches on that, and
//! the processor cannot guess; this nearly never branches, and reads one cache line.

use prefetch_index::prefetch_index;

const POSITION_BITS: u32 = 22;
const EMPTY: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub struct Index {
    buckets: Vec<Bucket>,
    len: u64,
}

/// Entries of a key above a position, filled from the front.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Bucket([u64; 4]);

impl Index {
    pub const MOST_KEYS: usize = 1 << POSITION_BITS;
    /// The highest key is one less than this many bits hold.
    pub const KEY_BITS: u32 = u64::BITS - POSITION_BITS;

    pub fn new(keys: impl ExactSizeIterator<Item = u64>) -> Self {
        let len = keys.len().min(Self::MOST_KEYS);
        let mut index =
            Self { buckets: vec![Bucket([EMPTY; 4]); 1 + 3 * len / 4], len: len as u64 };
        for (position, key) in (0..len as u64).zip(keys) {
            let mut at = index.home(key);
            // Only a damaged file repeats a key, which must not make this quadratic.
            if u64::from(index.find(key, at)) < index.len {
                continue;
            }
            while index.buckets[at].0[3] != EMPTY {
                at = (at + 1) % index.buckets.len();
            }
            let entries = &mut index.buckets[at].0;
            entries[entries.iter().filter(|&&entry| entry != EMPTY).count()] =
                key << POSITION_BITS | position;
        }
        index
    }

    /// Each key's position, or the length of the list. All are asked of memory before any is read.
    #[inline(always)]
    pub fn find_all(&self, keys: impl Iterator<Item = u64> + Clone) -> Vec<u32> {
        let mut found: Vec<u32> = keys
            .clone()
            .map(|key| self.home(key) as u32)
            .inspect(|&at| prefetch_index(&self.buckets, at as usize))
            .collect();
        found.iter_mut().zip(keys).for_each(|(at, key)| *at = self.find(key, *at as usize));
        found
    }

    #[inline(always)]
    fn find(&self, key: u64, mut at: usize) -> u32 {
        loop {
            // Only the key's own entry loses all of its high bits.
            let Bucket(entries) = self.buckets[at];
            let found = entries
                .iter()
                .fold(self.len, |least, entry| least.min(entry ^ key << POSITION_BITS));
            if std::hint::select_unpredictable(found < self.len, EMPTY, entries[3]) == EMPTY {
                return found as u32;
            }
            at = (at + 1) % self.buckets.len();
        }
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }
}

impl Default for Index {
    fn default() -> Self {
        Self::new(std::iter::empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_and_no_other() {
        for len in [0, 1, 4, 5, 9000] {
            let key = |at: u32| u64::from(at) * 477_218_588 % (1 << Index::KEY_BITS);
            let index = Index::new((0..len).map(key));
            let expected = Vec::from_iter((0..=2 * len).map(|at| at.min(len)));
            assert_eq!(index.find_all((0..=2 * len).map(key)), expected);
        }
    }
}
