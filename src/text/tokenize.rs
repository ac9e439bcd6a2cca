//! Where does one word end and the next begin?

use std::ops::Range;

use super::fold::{Class, class, fold_into};
use super::packed::Packed;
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

/// Hands each token of `text` to `emit`. `buffer` is scratch space for folding.
#[inline(always)]
pub fn tokenize(text: &str, buffer: &mut String, mut emit: impl FnMut(Token)) {
    let mut at = 0;
    loop {
        let email = private::next_email(text, at);
        let stretch = &text[..email.as_ref().map_or(text.len(), |email| email.start)];
        while at < stretch.len() {
            let start = at;
            let (piece, end) = cut(stretch, start);
            at = end;
            let (kind, word, packed) = match piece {
                Piece::Gap => continue,
                Piece::Plain(packed) => (Kind::Word, &text[start..end], Some(packed)),
                Piece::Unfolded => {
                    let (kind, word) = fold(&text[start..end], buffer);
                    (kind, word, Packed::word(word))
                }
                Piece::Other(kind) => (kind, "", None),
            };
            emit(Token { kind, word, packed, bytes: start..end });
            at += usize::from(stretch.as_bytes().get(at) == Some(&b' '));
        }
        let Some(bytes) = email else { return };
        at = bytes.end;
        emit(Token { kind: Kind::Email, word: "", packed: None, bytes });
    }
}

/// The words of `text` joined by spaces, or `None` if it holds anything private or no word.
pub fn folded_phrase(text: &str) -> Option<String> {
    let (mut phrase, mut public) = (String::new(), true);
    tokenize(text, &mut String::new(), |token| {
        public &= token.kind == Kind::Word;
        phrase.extend([if phrase.is_empty() { "" } else { " " }, token.word]);
    });
    (public && !phrase.is_empty()).then_some(phrase)
}

enum Piece {
    Gap,
    /// A word that is already in folded form.
    Plain(Packed),
    Unfolded,
    Other(Kind),
}

/// The piece that begins at `start`, and its end.
#[inline(always)]
fn cut(text: &str, start: usize) -> (Piece, usize) {
    let (rest, packed) = (&text.as_bytes()[start..], Packed::at(text.as_bytes(), start));
    let lowercase = packed.lowercase();
    let ends_here =
        matches!(rest.get(lowercase), None | Some(b' ' | b',' | b'.' | b'-' | b'?' | b'!'));
    match packed.first(lowercase) {
        Some(_) if ends_here && lowercase == 0 => (Piece::Gap, start + 1),
        Some(word) if ends_here && rest[0] != b'x' => (Piece::Plain(word), start + lowercase),
        _ => {
            let (piece, length) = cut_mixed(&text[start..]);
            (piece, start + length)
        }
    }
}

/// The piece that opens `text`, and its length, when it is more than lower-case ASCII.
fn cut_mixed(text: &str) -> (Piece, usize) {
    let first = text.chars().next().unwrap_or(' ');
    let after_first = &text[first.len_utf8()..];
    if let Some(length) = private::mask(text.as_bytes()) {
        return (Piece::Other(Kind::Mask), length);
    }
    if text.starts_with("##") || text.starts_with("***") {
        return (Piece::Other(Kind::Mask), text.len() - text.trim_start_matches(first).len());
    }
    if let Some(length) = first.is_ascii_digit().then(|| private::grouped_digits(text)).flatten() {
        return (Piece::Other(Kind::Digits), length);
    }
    match class(first) {
        Class::Spaced => (Piece::Unfolded, word_length(text)),
        // Without spaces each letter is a token, and the views' pairs do the work of words.
        Class::Unspaced => {
            let rest = after_first.trim_start_matches(|c| class(c) == Class::Mark);
            (Piece::Unfolded, text.len() - rest.len())
        }
        Class::Currency => (Piece::Unfolded, first.len_utf8()),
        Class::Mark | Class::Apostrophe | Class::Separator => (Piece::Gap, first.len_utf8()),
    }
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
        tokenize(text, &mut String::new(), |token| match token.kind {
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
            ("ที่นี่ किताब", "ที่ นี่ किताब"),
        ] {
            let words: Vec<String> = tokens(text).into_iter().map(|token| token.0).collect();
            assert_eq!(words.join(" "), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1024))]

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
