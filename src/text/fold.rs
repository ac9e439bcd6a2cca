//! Which spellings count as the same word?

use std::iter;
use std::sync::LazyLock;

use compact_str::CompactString;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};

/// What a character does in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A letter or digit of a script that puts spaces between words.
    Spaced,
    /// A letter of a script that does not.
    Unspaced,
    /// An accent or invisible joiner: part of the letter before it.
    Mark,
    Apostrophe,
    Currency,
    Separator,
}

/// The Latin blocks, worked out once: they cover nearly all text that is not ASCII.
static LATIN: LazyLock<Vec<(Class, CompactString)>> =
    LazyLock::new(|| ('\0'..'\u{250}').map(|c| (look_up_class(c), folded(c).collect())).collect());

pub fn class(c: char) -> Class {
    LATIN.get(c as usize).map_or_else(|| look_up_class(c), |known| known.0)
}

/// Appends `word` without case, accents or compatibility forms.
pub fn fold_into(word: &str, out: &mut String) {
    for c in word.chars() {
        if c.is_ascii() && c != '`' {
            out.push(c.to_ascii_lowercase());
        } else if let Some((_, known)) = LATIN.get(c as usize) {
            out.push_str(known);
        } else {
            out.extend(folded(c));
        }
    }
}

fn look_up_class(c: char) -> Class {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    match c {
        '\'' | '’' | '‘' | 'ʼ' | '＇' | '´' | '`' => Class::Apostrophe,
        // Half-width kana write their voicing as a letter of its own.
        'ﾞ' | 'ﾟ' => Class::Mark,
        _ if is_joiner(c) || GeneralCategoryGroup::Mark.contains(category) => Class::Mark,
        _ if category == GeneralCategory::CurrencySymbol => Class::Currency,
        _ if !c.is_alphanumeric() => Class::Separator,
        _ => match CodePointMapData::<Script>::new().get(c) {
            Script::Han | Script::Hiragana | Script::Katakana => Class::Unspaced,
            Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar => Class::Unspaced,
            _ => Class::Spaced,
        },
    }
}

fn is_joiner(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

fn folded(c: char) -> impl Iterator<Item = char> {
    let c = if look_up_class(c) == Class::Apostrophe { '\'' } else { c };
    DecomposingNormalizerBorrowed::new_nfkd()
        .normalize_iter(iter::once(c))
        // Other scripts' marks are vowels and tones, which tell words apart.
        .filter(|&c| !matches!(c, '\u{300}'..='\u{36f}' | ' ') && !is_joiner(c))
        // The round trip through capitals unifies ß with ss and the two sigmas.
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .flat_map(|c| match c {
            'œ' => [Some('o'), Some('e')],
            'æ' => [Some('a'), Some('e')],
            _ => [Some(c), None],
        })
        .flatten()
}
