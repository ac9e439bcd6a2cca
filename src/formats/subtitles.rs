//! WebVTT and SRT. One reader serves both, as real files mix their conventions.

use super::error::{Fault, ReadError};
use super::speech::{self, Piece};
use super::{labels, time};
use crate::call::{Call, Turn};
use crate::source::Format;

pub fn is_timing(line: &str) -> bool {
    line.split_once("-->").is_some_and(|(start, _)| time::clock(start).is_some())
}

struct Cue {
    start: f64,
    end: f64,
    text: String,
}

pub fn call(text: &str, format: Format) -> Result<Call, ReadError> {
    if text.contains("-->") && !text.trim().contains('\n') {
        let cause = "the subtitles have lost their line breaks: with curl, use --data-binary";
        return Err(Fault::unrecognised(cause).into());
    }
    let cues = cues(text)?;
    if cues.is_empty() && format == Format::Srt {
        return Err(Fault::unrecognised(
            "there is no cue: SRT needs lines such as `00:00:01,000 --> 00:00:02,500`",
        )
        .into());
    }
    let voices: Vec<_> = cues
        .iter()
        .flat_map(|cue| voices(&cue.text).into_iter().map(move |voice| (cue, voice)))
        .collect();
    // Where the file has voice tags, `Name:` in a cue is speech.
    let is_tagged = voices.iter().any(|(_, (name, _))| name.is_some());
    let lines: Vec<&str> = voices.iter().flat_map(|(_, (_, text))| text.lines()).collect();
    let mut labelled =
        labels::find(&lines, cues.len()).into_iter().map(|line| line.filter(|_| !is_tagged));
    let (mut turns, mut announced) = (Vec::<Turn>::new(), None);
    for (cue, (name, text)) in &voices {
        let turn = |speaker, text| {
            Piece { speaker, text, start: Some(cue.start), end: Some(cue.end) }.turn()
        };
        let mut current = turn(name.as_deref().or(announced), "");
        for (line, labelled) in text.lines().zip(labelled.by_ref()) {
            if let Some(line) = labelled {
                // A label on a line of its own holds until the next one.
                announced = line.text.is_empty().then_some(line.label);
                turns.push(std::mem::replace(&mut current, turn(Some(line.label), line.text)));
            } else if !line.trim().is_empty() {
                current.text.extend([if current.text.is_empty() { "" } else { " " }, line.trim()]);
            }
        }
        turns.push(current);
    }
    Ok(speech::call(format, None, turns))
}

fn cues(text: &str) -> Result<Vec<Cue>, ReadError> {
    let mut cues: Vec<Cue> = Vec::new();
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    let (mut opens_block, mut is_note) = (true, false);
    while let Some((number, line)) = lines.next() {
        if opens_block {
            is_note = matches!(line.split_whitespace().next(), Some("NOTE" | "STYLE" | "REGION"));
        }
        let precedes_timing = lines.peek().is_some_and(|(_, next)| next.contains("-->"));
        let is_id =
            precedes_timing && (opens_block || line.bytes().all(|byte| byte.is_ascii_digit()));
        let times = line.split_once("-->").filter(|_| {
            if is_note { is_timing(line) } else { line.starts_with(|c: char| c.is_ascii_digit()) }
        });
        if let Some((start, end)) = times {
            let (start, end) = time::clock(start)
                .zip(end.split_whitespace().next().and_then(time::clock))
                .ok_or_else(|| {
                    Fault::field(
                        "the cue",
                        "its times should look like `00:00:01.000 --> 00:00:02.500`",
                    )
                    .at(number)
                })?;
            if end < start {
                return Err(Fault::field("the cue", "it ends before it starts").at(number));
            }
            cues.push(Cue { start, end, text: String::new() });
            is_note = false;
        } else if let Some(cue) = cues.last_mut().filter(|_| !is_note && !is_id && !line.is_empty())
        {
            // SRT's position codes, such as {\an8}, open a line.
            let code = line.strip_prefix("{\\").and_then(|rest| rest.split_once('}'));
            cue.text.extend([code.map_or(line, |(_, speech)| speech), "\n"]);
        }
        opens_block = line.is_empty();
    }
    Ok(cues)
}

/// A cue's text without markup, cut at each `<v Name>`.
fn voices(cue: &str) -> Vec<(Option<String>, String)> {
    let decoded = |text| html_escape::decode_html_entities(text);
    let mut parts = cue.split('<');
    let mut voices = vec![(None, decoded(parts.next().unwrap_or_default()).into_owned())];
    for part in parts {
        let (tag, text) = part.split_once('>').filter(|(tag, _)| is_tag(tag)).unzip();
        let voice = tag.and_then(|tag| tag.split_once(char::is_whitespace));
        if let Some((_, name)) = voice.filter(|(kind, _)| *kind == "v" || kind.starts_with("v.")) {
            voices.push((Some(decoded(name.trim()).into_owned()), String::new()));
        }
        if let Some((_, speech)) = voices.last_mut() {
            speech.extend([if tag.is_none() { "<" } else { "" }, &decoded(text.unwrap_or(part))]);
        }
    }
    voices
}

/// SRT does not escape `<`, so `<50 and yours is >100` is speech.
fn is_tag(inside: &str) -> bool {
    let is_named = inside.starts_with(|c: char| c == '/' || c.is_ascii_alphabetic());
    !inside.contains('\n') && (is_named || time::clock(inside).is_some())
}
