//! Which pieces of a word survive when it is misheard or misspelt?

/// Keys are this many bits of a hash, so a model holds no rare word's letters.
const KEY_BITS: u32 = 22;
const SHORTEST: usize = 4;
const LONGEST: usize = 5;
/// No word is longer; beyond this a token is noise.
const MOST_LETTERS: usize = 40;

/// The key of the whole word, then of each run of four or five characters in `<word>`.
pub fn spelling(word: &str, mut emit: impl FnMut(u32)) {
    let mut letters = ['<'; MOST_LETTERS + 2];
    let length = letters[1..]
        .iter_mut()
        .zip(word.chars().take(MOST_LETTERS).chain(['>']))
        .map(|(slot, c)| *slot = c)
        .count();
    let letters = &letters[..=length];
    emit(key(letters, 1));
    for size in SHORTEST..=LONGEST {
        letters.windows(size).for_each(|gram| emit(key(gram, 0)));
    }
}

/// Saved models depend on these exact values.
fn key(letters: &[char], salt: u64) -> u32 {
    let mix = |hash: u64, &letter: &char| {
        (hash.rotate_left(26) ^ u64::from(letter)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (letters.iter().fold(salt, mix) >> (64 - KEY_BITS)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(word: &str) -> Vec<u32> {
        let mut keys = Vec::new();
        spelling(word, |key| keys.push(key));
        keys
    }

    #[test]
    fn related_words_share_grams_but_not_identity() {
        // <bus> has <bus, bus> and <bus>; only the first is in <buses>.
        assert_eq!((keys("a").len(), keys("bus").len()), (1, 4));
        assert_eq!(
            keys("bus").into_iter().filter(|key| keys("buses").contains(key)).collect::<Vec<_>>(),
            [keys("bus")[1]]
        );
    }
}
