//! How are times written?

use std::fmt;

use jiff::{SignedDuration, Timestamp, civil};
use serde::de::{
    Deserialize, Deserializer, Error, MapAccess, Unexpected, Visitor, value::MapAccessDeserializer,
};

pub const DAY: f64 = 86_400.0;

/// `1:02:03.5`, `02:03,500` or `2:03 PM`, in seconds.
pub fn clock(text: &str) -> Option<f64> {
    let text = text.trim();
    let meridiem = |name: &str| {
        text.len()
            .checked_sub(2)
            .and_then(|at| text.split_at_checked(at))
            .filter(|(_, end)| end.eq_ignore_ascii_case(name))
    };
    if let Some(((time, _), offset)) =
        meridiem("am").zip(Some(0.0)).or(meridiem("pm").zip(Some(DAY / 2.0)))
    {
        let unit = if time.matches(':').count() == 1 { 60.0 } else { 1.0 };
        return Some(sexagesimal(time.trim())? * unit % (DAY / 2.0) + offset);
    }
    sexagesimal(text)
}

fn sexagesimal(text: &str) -> Option<f64> {
    let mut parts = text
        .split(':')
        .map(|part| number(part).filter(|_| part.starts_with(|c: char| c.is_ascii_digit())));
    (1..=2)
        .contains(&text.matches(':').count())
        .then(|| parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part?)))?
}

/// A number, with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.parse()
        .or_else(|_| text.replacen(',', ".", 1).parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// An ISO 8601 date and time, with or without a zone, in seconds since 1970.
pub fn date(text: &str) -> Option<f64> {
    let zoneless =
        || jiff::tz::Offset::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    Some(text.parse::<Timestamp>().ok().or_else(zoneless)?.as_duration().as_secs_f64())
}

/// A moment with its day. Within one call the order of day and month does not
/// matter, so `3/4/27 9:15:02` is just its clock.
pub fn moment(text: &str) -> Option<f64> {
    date(text).or_else(|| {
        let (day, time) = text
            .split_once(char::is_whitespace)
            .filter(|(day, _)| day.starts_with(|c: char| c.is_ascii_digit()))?;
        let is_minutes =
            time.matches(':').count() == 1 && time.ends_with(|c: char| c.is_ascii_digit());
        Some(
            clock(time).filter(|_| day.contains(['/', '.', '-']))?
                * if is_minutes { 60.0 } else { 1.0 },
        )
    })
}

/// A length whose text names its unit: `1.5s`, `PT1M2.83S`, `0:01:02`.
pub fn length(text: &str) -> Option<f64> {
    let seconds = text.strip_suffix('s').and_then(number);
    seconds
        .or_else(|| clock(text))
        .or_else(|| Some(text.parse::<SignedDuration>().ok()?.as_secs_f64()))
}

/// A time in JSON: a number, quoted or not, in the format's own unit; or else seconds, as a
/// [`length`], a [`date`] or `{"seconds", "nanos"}`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Time(pub Option<f64>);

impl Time {
    pub fn millis(self) -> Option<f64> {
        self.0.map(|millis| millis / 1e3)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self(None)).map(Self)
    }
}

impl<'de> Visitor<'de> for Time {
    type Value = Option<f64>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a time")
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        let time = text.parse().ok().or_else(|| length(text)).or_else(|| date(text));
        if time.is_some() || text.is_empty() {
            Ok(time)
        } else {
            Err(E::invalid_value(Unexpected::Str(text), &self))
        }
    }
    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number))
    }
    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(number as f64))
    }
    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number as f64))
    }
    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        struct Parts {
            seconds: Time,
            nanos: Time,
        }
        let Parts { seconds, nanos } = Parts::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Some(seconds.0.unwrap_or(0.0) + nanos.0.unwrap_or(0.0) / 1e9))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_times() {
        for (text, seconds) in [
            ("1:02:03.5", 3723.5),
            ("02:03,500", 123.5),
            ("1.5s", 1.5),
            ("PT1M2.5S", 62.5),
            ("12:01 PM", 43_260.0),
        ] {
            assert_eq!(length(text), Some(seconds), "{text}");
        }
        assert_eq!([length("5"), length("a:b"), length("1:2:3:4"), length("-1:20")], [None; 4]);
        assert_eq!(date("1970-01-01T01:00:01+01:00"), date("1970-01-01 00:00:01"));
    }
}
