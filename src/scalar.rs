//! How are JSON values read when writers disagree on their type?

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};

/// A name written as a string or a whole number. Null and blank mean none.
pub fn label<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    struct Label;
    impl Visitor<'_> for Label {
        type Value = Option<String>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a string or a whole number")
        }
        fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
            Ok((!text.trim_start().is_empty()).then(|| text.to_owned()))
        }
        fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
            Ok(Some(number.to_string()))
        }
        fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
            Ok(Some(number.to_string()))
        }
        fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
            let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
            is_whole
                .then(|| Some(number.to_string()))
                .ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
        }
        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }
    }
    input.deserialize_any(Label)
}

/// Seconds written as a number, quoted or not. Null and blank mean none.
pub fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    struct Seconds;
    impl Visitor<'_> for Seconds {
        type Value = Option<f64>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a number of seconds")
        }
        fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
            let number = Some(text.trim()).filter(|number| !number.is_empty());
            number
                .map(str::parse)
                .transpose()
                .map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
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
    }
    input.deserialize_any(Seconds)
}

/// A list, where null means empty.
pub fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}
