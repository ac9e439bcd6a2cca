//! Which words state a number, an amount, a date or a time, in English or French?

use super::dialogue::Token;

/// The part that a token can play in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    None,
    Number,
    /// `un`, `une`, `one`: mostly articles and pronouns, so numbers only before a unit.
    One,
    /// `cent`: a hundred in French, a coin in English.
    Cent,
    Ordinal,
    CurrencySign,
    CurrencyName,
    /// A whole time: `10:30`, `8h15`, `noon`.
    Clock,
    /// Makes a time of the number before it: `pm`, `heures`.
    Hour,
    /// A whole date: `monday`, `demain`, `12/05`.
    Day,
    Month,
    /// `may`, `march`: mostly verbs, so months only beside a number.
    MaybeMonth,
    Email,
    Digits,
}

const NUMBERS: &str = "zero two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy \
    eighty ninety hundred thousand million deux trois quatre cinq sept huit neuf dix onze douze \
    treize quatorze quinze seize vingt vingts trente quarante cinquante soixante septante nonante mille";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth \
    thirtieth premier";
const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday today tomorrow \
    yesterday tonight lundi mardi mercredi jeudi vendredi samedi dimanche aujourd'hui demain hier";
const MONTHS: &str = "january february april june july august september october november december \
    janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre";
const CURRENCIES: &str = "euro euros dollar dollars buck bucks pound pounds quid pence centime \
    centimes franc francs eur usd gbp";

static CUES: std::sync::LazyLock<foldhash::HashMap<&str, Cue>> = std::sync::LazyLock::new(|| {
    let lists = [
        (Cue::Number, NUMBERS),
        (Cue::One, "one un une"),
        (Cue::Cent, "cent cents"),
        (Cue::Ordinal, ORDINALS),
        (Cue::CurrencySign, "$ € £ ¥"),
        (Cue::CurrencyName, CURRENCIES),
        (Cue::Clock, "noon midday midnight midi minuit"),
        (Cue::Hour, "am pm o'clock h heure heures"),
        (Cue::Day, DAYS),
        (Cue::Month, MONTHS),
        (Cue::MaybeMonth, "may march"),
    ];
    lists.iter().flat_map(|&(cue, words)| words.split(' ').map(move |word| (word, cue))).collect()
});

impl Cue {
    pub fn of(word: &str) -> Self {
        let suffix = word.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:/".contains(c));
        match suffix.trim_end_matches(|c: char| c.is_ascii_digit()) {
            _ if suffix.len() == word.len() => CUES.get(word).copied().unwrap_or(Self::None),
            "" if word.contains(':') => Self::Clock,
            "" if word.contains('/') => Self::Day,
            "" => Self::Number,
            "h" | "am" | "pm" => Self::Clock,
            "st" | "nd" | "rd" | "th" | "er" | "eme" => Self::Ordinal,
            _ => Self::None,
        }
    }
}

/// More number words in a row than this spell out a reference, whose value is private.
const LONGEST_NUMBER: usize = 4;
pub const REFERENCE: &str = "reference";

/// The type and length of the entity that opens `tokens`, which were cut from `text`.
pub fn find(tokens: &[Token], text: &str) -> Option<(&'static str, usize)> {
    use Cue::*;
    // Punctuation ends an entity: "bus 38, may I" holds no date.
    let is_attached = |at: usize| {
        let gap = &text[tokens[at - 1].to as usize..tokens[at].from as usize];
        gap.chars().all(|c| c.is_whitespace() || c == '-')
    };
    let cue = |at: usize| match tokens.get(at) {
        Some(token) if token.cue != None && (at == 0 || is_attached(at)) => token.cue,
        _ => None,
    };
    let numbers =
        |from: usize| (from..).take_while(|&at| matches!(cue(at), Number | One | Cent)).count();
    let with_numbers =
        |from: usize| from + Some(numbers(from)).filter(|&count| count <= 2).unwrap_or(0);
    let count = if cue(0) == Digits { 1 } else { numbers(0) };
    Some(match (cue(0), cue(count)) {
        (Email, _) => ("email", 1),
        (Digits, _) if is_date(&text[tokens[0].from as usize..tokens[0].to as usize]) => {
            ("date", 1)
        }
        _ if count > LONGEST_NUMBER => (REFERENCE, count),
        (CurrencySign, _) if matches!(cue(1), Number | Digits) => ("money", 2),
        (Number | One | Cent | Digits, CurrencyName) => ("money", with_numbers(count + 1)),
        (Number | One | Cent | Digits, CurrencySign) => ("money", count + 1),
        (Digits, _) => (REFERENCE, 1),
        (Number | One, Hour) => ("time", with_numbers(count + 1)),
        (Clock, _) => ("time", 1 + usize::from(cue(1) == Hour)),
        (Number, Month | MaybeMonth) => ("date", count + 1),
        (Ordinal, _) if cue(1) == Month => ("date", 2),
        (Month | MaybeMonth, _) if matches!(cue(1), Number | Ordinal) => ("date", 2),
        (Day | Month, _) => ("date", 1),
        (Number, _) if cue(count - 1) == Cent && ends_in_s(text, &tokens[count - 1]) => {
            ("money", count)
        }
        (Number, _) => ("number", count),
        (One | Cent, _) if count > 1 => ("number", count),
        _ => return Option::None,
    })
}

fn ends_in_s(text: &str, token: &Token) -> bool {
    text[..token.to as usize].ends_with(['s', 'S'])
}

/// `12/05/2026`, `2026-05-12` and their like.
fn is_date(digits: &str) -> bool {
    let groups: Vec<usize> = digits.split(['/', '-', '.']).take(4).map(str::len).collect();
    matches!(groups[..], [1 | 2, 1 | 2, 2 | 4] | [4, 2, 2])
}
