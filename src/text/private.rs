//! Which stretches of text are not words: redaction masks, and details that identify a caller?

use std::ops::Range;

use super::fold::{Class, class};

/// A single token with this many digits is a postcode or a reference.
pub const DIGITS_IN_TOKEN: usize = 5;
/// Groups that add up to this many digits are a telephone or card number.
const DIGITS_IN_GROUPS: usize = 7;
const LONGEST_MASK: usize = 40;

/// The first e-mail address at or after `from`.
pub fn next_email(text: &str, from: usize) -> Option<Range<usize>> {
    let in_address = |c: char| {
        (c.is_alphanumeric() && class(c) != Class::Unspaced)
            || matches!(c, '.' | '_' | '-' | '+' | '%' | '\'' | '\u{300}'..='\u{36f}')
    };
    memchr::memchr_iter(b'@', &text.as_bytes()[from..]).find_map(|at| {
        let (before, after) = (&text[from..from + at], &text[from + at + 1..]);
        let start = from + before.trim_end_matches(in_address).len();
        let domain = after.split(|c| !in_address(c)).next()?.trim_end_matches('.');
        (start < from + at && domain.contains('.')).then(|| start..from + at + 1 + domain.len())
    })
}

/// The length of the grouped number, such as `06 12 34 56 78`, that opens `text`.
pub fn grouped_digits(text: &str) -> Option<usize> {
    let (mut digits, mut gap, mut end) = (0, 0, 0);
    for (at, c) in text.char_indices() {
        match c {
            '0'..='9' => (digits, gap, end) = (digits + 1, 0, at + 1),
            ' ' | '\u{a0}' | '\u{202f}' | '-' | '.' | ',' | '(' | ')' if gap < 2 => gap += 1,
            _ => break,
        }
    }
    (digits >= DIGITS_IN_GROUPS).then_some(end)
}

/// The length of the mask, such as `[PII]`, `<unk>` or `[CREDIT CARD]`, that opens `text`.
/// A bracketed remark in ordinary words is speech.
pub fn mask(text: &[u8]) -> Option<usize> {
    let close = match text[0] {
        b'[' => b']',
        b'<' => b'>',
        b'{' => b'}',
        _ => return None,
    };
    let inside = &text[1..text.iter().take(LONGEST_MASK).position(|&byte| byte == close)?];
    let is_tag = inside.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-/: ".contains(byte));
    let is_remark = inside.contains(&b' ') && inside.iter().any(u8::is_ascii_lowercase);
    (is_tag && !is_remark).then_some(inside.len() + 2)
}
