//! Transcriber's `.trs`, the format of the DECODA corpus. No DTD is read and no entity is expanded.

use std::borrow::Cow;

use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event};

use super::error::{Fault, ReadError};
use super::{speech, time};
use crate::call::{Call, Turn};
use crate::source::Format;

const DEEPEST: usize = 32;

/// The encoding that an XML declaration names.
pub fn encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) =
        quick_xml::Reader::from_reader(bytes.starts_with(b"<?xml").then_some(bytes)?).read_event()
    else {
        return None;
    };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
}

pub fn call(text: &str) -> Result<Call, ReadError> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut walk = Walk::default();
    loop {
        let step = match reader.read_event() {
            Ok(Event::Eof) if walk.depth == 0 && walk.has_root => break,
            Ok(Event::Eof) => Err("it is cut short".into()),
            Ok(event) => walk.take(event),
            Err(error) => Err(error.to_string()),
        };
        let line = || {
            1 + text
                .bytes()
                .take(reader.buffer_position() as usize)
                .filter(|&byte| byte == b'\n')
                .count()
        };
        step.map_err(|cause| Fault::field("the XML", cause).at(line()))?;
    }
    for turn in &mut walk.turns {
        turn.text = turn.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    Ok(speech::call(Format::TranscriberTrs, walk.id, walk.turns))
}

#[derive(Default)]
struct Walk {
    id: Option<String>,
    has_root: bool,
    depth: usize,
    turns: Vec<Turn>,
    /// The open `Turn` element's speakers; several where they overlap.
    speakers: Option<Vec<String>>,
    /// Where the turns since the last `Sync` begin.
    synced: usize,
    end: Option<f64>,
}

impl Walk {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Start(element) => self.open(&element)?,
            Event::End(element) => {
                self.depth = self.depth.saturating_sub(1);
                self.speakers.take_if(|_| element.name().0 == "Turn");
            }
            Event::Text(text) => self.say(&text),
            Event::CData(text) => self.say(&text),
            Event::GeneralRef(name) => self.say(&unescape(&format!("&{};", &*name))?),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, element: &BytesStart) -> Result<(), String> {
        let attribute = |name: &str| match element
            .try_get_attribute(name)
            .map_err(|error| error.to_string())?
        {
            Some(attribute) => Ok(Some(unescape(&attribute.value)?.into_owned())),
            None => Ok::<_, String>(None),
        };
        let number = |name| {
            attribute(name)?
                .map(|text| time::number(text.trim()).ok_or(format!("{name} is not a number")))
                .transpose()
        };
        self.depth += 1;
        match element.name().0 {
            _ if self.depth > DEEPEST => {
                return Err(format!("it is nested more than {DEEPEST} deep"));
            }
            "Trans" => (self.has_root, self.id) = (true, attribute("audio_filename")?),
            root if self.depth == 1 => {
                return Err(format!(
                    "its root is <{root:.40}>; only Transcriber's <Trans> is read"
                ));
            }
            "Turn" => {
                self.speakers = Some(
                    attribute("speaker")?
                        .iter()
                        .flat_map(|ids| ids.split_whitespace())
                        .map(Into::into)
                        .collect(),
                );
                (self.synced, self.end) = (self.turns.len(), number("endTime")?);
                self.begin(0, number("startTime")?);
            }
            "Sync" if self.speakers.is_some() => {
                let time = number("time")?;
                self.turns[self.synced..].iter_mut().for_each(|turn| turn.end = time);
                self.synced = self.turns.len();
                self.begin(0, time);
            }
            "Who" if self.speakers.is_some() => {
                let start = self.turns.last().and_then(|turn| turn.start);
                self.begin((number("nb")?.unwrap_or(1.0) as usize).saturating_sub(1), start);
            }
            _ => self.say(" "),
        }
        Ok(())
    }

    fn begin(&mut self, who: usize, start: Option<f64>) {
        let speaker = self.speakers.as_ref().and_then(|speakers| speakers.get(who)).cloned();
        self.turns.push(Turn { speaker, start, end: self.end, ..Turn::default() });
    }

    fn say(&mut self, text: &str) {
        if let Some(turn) = self.turns.last_mut().filter(|_| self.speakers.is_some()) {
            turn.text += text;
        }
    }
}

fn unescape(text: &str) -> Result<Cow<'_, str>, String> {
    quick_xml::escape::unescape(text)
        .map_err(|_| "it uses an entity of its own, and those are not expanded".into())
}
