//! Where does one word end and the next begin?

use std::ops::Range;

use super::fold::{Class, class, fold_into};
use super::packed::{Packed, WIDTH};
use super::plain::{BLOCK, Run};
use super::private;

/// What a token is. Only words carry text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// `[PII]`, `####` and their like.
    Mask,
    Email,
    /// A long run of digits.
    Digits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    /// The word without case or accents; empty for other kinds.
    pub word: &'a str,
    /// The word as one number, unless it is too long.
    pub packed: Option<Packed>,
    /// Where it stands in the text, in bytes.
    pub bytes: Range<usize>,
}

/// Room for one text's working copies, to be used again for the next.
#[derive(Default)]
pub struct Scratch {
    /// In ASCII lower case, and padded so that a block or word can be read whole at any point.
    lower: String,
    folded: String,
}

const PADDING: &str = match str::from_utf8(&[b' '; BLOCK + WIDTH]) {
    Ok(spaces) => spaces,
    Err(_) => unreachable!(),
};

/// Hands each token of `text` to `emit`.
#[inline(always)]
pub fn tokenize(text: &str, Scratch { lower, folded }: &mut Scratch, mut emit: impl FnMut(Token)) {
    lower.clear();
    lower.reserve(text.len().max(512) + PADDING.len());
    lower.extend([text, PADDING]);
    lower[..text.len()].make_ascii_lowercase();
    let mut at = 0;
    loop {
        let email = private::next_email(text, at);
        let end = email.as_ref().map_or(text.len(), |email| email.start);
        while at < end {
            let block =
                lower.as_bytes()[at..].first_chunk::<{ BLOCK + WIDTH }>().expect("it is padded");
            if block[0].is_ascii() {
                let mut run = Run::opening(block.first_chunk().expect("it is longer"), end - at);
                while let Some(word) = run.next_word() {
                    let packed = block[word.start..]
                        .first_chunk()
                        .and_then(|&bytes| Packed::first(bytes, word.len()));
                    let bytes = at + word.start..at + word.end;
                    emit(Token { kind: Kind::Word, word: &lower[bytes.clone()], packed, bytes });
                }
                at += run.length;
                if !run.is_stuck || at == end {
                    continue;
                }
            }
            let (token, length) = by_rule(&text[at..end], folded);
            if let Some((kind, word)) = token {
                emit(Token { kind, word, packed: Packed::word(word), bytes: at..at + length });
            }
            at += length;
        }
        let Some(bytes) = email else { return };
        at = bytes.end;
        emit(Token { kind: Kind::Email, word: "", packed: None, bytes });
    }
}

/// The words of `text` joined by spaces, or `None` if it holds anything private or no word.
pub fn folded_phrase(text: &str) -> Option<String> {
    let (mut phrase, mut public) = (String::new(), true);
    tokenize(text, &mut Scratch::default(), |token| {
        public &= token.kind == Kind::Word;
        phrase.extend([if phrase.is_empty() { "" } else { " " }, token.word]);
    });
    (public && !phrase.is_empty()).then_some(phrase)
}

/// The token that opens `text`, unless a gap does, and its length.
fn by_rule<'a>(text: &str, folded: &'a mut String) -> (Option<(Kind, &'a str)>, usize) {
    let first = text.chars().next().unwrap_or(' ');
    if let Some(length) = private::mask(text.as_bytes()) {
        return (Some((Kind::Mask, "")), length);
    }
    if text.starts_with("##") || text.starts_with("***") {
        return (Some((Kind::Mask, "")), text.len() - text.trim_start_matches(first).len());
    }
    if let Some(length) = first.is_ascii_digit().then(|| private::grouped_digits(text)).flatten() {
        return (Some((Kind::Digits, "")), length);
    }
    let length = match class(first) {
        Class::Spaced => word_length(text),
        // Without spaces each letter is a token, and the views' pairs do the work of words.
        Class::Unspaced => {
            let rest = text[first.len_utf8()..].trim_start_matches(|c| class(c) == Class::Mark);
            text.len() - rest.len()
        }
        Class::Currency => first.len_utf8(),
        Class::Mark | Class::Apostrophe | Class::Separator => return (None, first.len_utf8()),
    };
    (Some(fold(&text[..length], folded)), length)
}

fn word_length(text: &str) -> usize {
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        if !c.is_ascii_alphanumeric() {
            let after = at + c.len_utf8();
            let next = text[after..].chars().next().unwrap_or(' ');
            match class(c) {
                Class::Spaced | Class::Mark => {}
                Class::Apostrophe if class(next) == Class::Spaced => {
                    if is_elided(&text[..at]) {
                        return after;
                    }
                }
                // 2.50, 10:30 and 3/4 are one token each.
                _ if matches!(c, '.' | ',' | ':' | '/')
                    && previous.is_ascii_digit()
                    && next.is_ascii_digit() => {}
                _ => return at,
            }
        }
        previous = c;
    }
    text.len()
}

/// Whether French drops a vowel after these letters, as in `l'agent`.
fn is_elided(prefix: &str) -> bool {
    match prefix.as_bytes() {
        [letter] => b"cdjlmnst".contains(&letter.to_ascii_lowercase()),
        [.., b'q' | b'Q', b'u' | b'U'] => true,
        _ => false,
    }
}

fn fold<'a>(word: &str, buffer: &'a mut String) -> (Kind, &'a str) {
    buffer.clear();
    fold_into(word, buffer);
    if buffer.chars().filter(|c| c.is_numeric()).count() >= private::DIGITS_IN_TOKEN {
        (Kind::Digits, "")
    } else if buffer.len() >= 3 && buffer.bytes().all(|byte| byte == b'x') {
        (Kind::Mask, "")
    } else {
        (Kind::Word, buffer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tokens(text: &str) -> Vec<(String, Range<usize>)> {
        let mut tokens = Vec::new();
        tokenize(text, &mut Scratch::default(), |token| match token.kind {
            Kind::Word => tokens.push((token.word.to_owned(), token.bytes)),
            kind => tokens.push((format!("<{kind:?}>"), token.bytes)),
        });
        tokens
    }

    #[test]
    fn worked_cases() {
        for (text, expected) in [
            ("Hello, I DON’T know-ish!", "hello i don't know ish"),
            ("L'agent qu’il a vu jusqu'à aujourd'hui", "l' agent qu' il a vu jusqu' a aujourd'hui"),
            ("Été e\u{301}te\u{301} Œuf Straße ＢＵＳ", "ete ete oeuf strasse bus"),
            ("'quoted' dogs' 😀 ok", "quoted dogs ok"),
            ("$2.50 at 10:30, 3€ à 8h15.", "$ 2.50 at 10:30 3 € a 8h15"),
            ("my [PII] is #### or <unk> XXXX", "my <Mask> is <Mask> or <Mask> <Mask>"),
            ("[I lost it] #late", "i lost it late"),
            ("to jo.doe+1@mail.example.com. @air ok", "to <Email> air ok"),
            ("on 06 12 34 56 78 or AB123456, bus 38", "on <Digits> or <Digits> bus 38"),
            ("card 4, 5, 3, 2, 1, 1, 9 thanks", "card <Digits> thanks"),
            ("我丢了bag。ガ カ\u{3099}", "我 丢 了 bag カ\u{3099} カ\u{3099}"),
            ("是jo@x.com我 don`t", "是 <Email> 我 don't"),
            ("ที่นี่ किताब", "ที่ นี่ किताब"),
        ] {
            let words: Vec<String> = tokens(text).into_iter().map(|token| token.0).collect();
            assert_eq!(words.join(" "), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1024))]

        #[test]
        fn plain_runs_give_what_the_rules_would(text in "([a-z]{1,4}|[ ,.?!'-]|[ILXQ'xu]|qu|xx|é|7|\\[|[a-z]{14}){0,90}") {
            let (mut expected, mut at, mut folded) = (Vec::new(), 0, String::new());
            while at < text.len() {
                let (token, length) = by_rule(&text[at..], &mut folded);
                expected.extend(token.map(|(kind, word)| (kind, word.to_owned(), Packed::word(word), at..at + length)));
                at += length;
            }
            let mut found = Vec::new();
            tokenize(&text, &mut Scratch::default(), |token| found.push((token.kind, token.word.to_owned(), token.packed, token.bytes)));
            prop_assert_eq!(found, expected);
        }

        #[test]
        fn offsets_rise_and_cut_out_their_word(text in "([a-zA-Z0-9 '’.@:#éÉœ😀字\\[\\]\u{301}]|\\PC){0,60}") {
            let mut reached = 0;
            for (word, bytes) in tokens(&text) {
                prop_assert!(reached <= bytes.start && bytes.start < bytes.end);
                reached = bytes.end;
                let mut folded = String::new();
                fold_into(&text[bytes], &mut folded);
                prop_assert!(word == folded || word.starts_with('<'));
            }
        }
    }
}
