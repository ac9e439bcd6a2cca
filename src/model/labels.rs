//! Which theme does each training call have, and which calls are copies of another?

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use icu_normalizer::ComposingNormalizerBorrowed;
use rayon::prelude::*;

use super::{Theme, TrainError};
use crate::call::{Call, Turn};
use crate::text::{self, Scratch};

/// Far above any call centre's list; reaching it means that the labels are really ids.
pub const MOST_THEMES: usize = 5000;

/// What is left of a theme's name without its letter case and surrounding space.
pub fn theme_key(name: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(name.trim()).to_lowercase()
}

pub struct Labels {
    /// In alphabetical order, each in its commonest spelling.
    pub(super) themes: Vec<Theme>,
    pub labels: Vec<u32>,
}

impl Labels {
    pub fn new(calls: &[Call]) -> Result<Self, TrainError> {
        let mut spellings = BTreeMap::<String, BTreeMap<&str, u32>>::new();
        let mut keys = Vec::with_capacity(calls.len());
        for (number, call) in (1..).zip(calls) {
            let name = call
                .theme
                .as_deref()
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .ok_or(TrainError::NoTheme { number })?;
            let key = theme_key(name);
            keys.push(key.clone());
            *spellings.entry(key).or_default().entry(name).or_default() += 1;
        }
        let theme = |spellings: &BTreeMap<&str, u32>| Theme {
            name: spellings
                .iter()
                .max_by_key(|spelling| spelling.1)
                .map_or("", |spelling| spelling.0)
                .into(),
            calls: spellings.values().sum(),
        };
        let themes: Vec<Theme> = spellings.values().map(theme).collect();
        let sorted: Vec<&String> = spellings.keys().collect();
        match themes.len() {
            0 => Err(TrainError::NoCalls),
            1 => Err(TrainError::OneTheme { theme: themes[0].name.to_string() }),
            themes if themes > MOST_THEMES => {
                Err(TrainError::TooManyThemes { themes, limit: MOST_THEMES })
            }
            _ => Ok(Self {
                themes,
                labels: keys
                    .iter()
                    .map(|key| sorted.partition_point(|&other| other < key) as u32)
                    .collect(),
            }),
        }
    }
}

/// For each call, the first call with the same words, times and entities: usually itself.
pub fn originals(calls: &[&Call]) -> Vec<usize> {
    let fingerprints: Vec<u64> = calls.par_iter().map(|call| fingerprint(call)).collect();
    let mut first = foldhash::HashMap::default();
    fingerprints
        .into_iter()
        .enumerate()
        .map(|(at, fingerprint)| *first.entry(fingerprint).or_insert(at))
        .collect()
}

fn fingerprint(call: &Call) -> u64 {
    let (mut hasher, mut scratch) = (FixedState::default().build_hasher(), Scratch::default());
    for turn in Turn::chronological(&call.turns).map(|turn| &call.turns[turn]) {
        text::tokenize(&turn.text, &mut scratch, |token| match token.packed {
            Some(packed) => packed.hash(&mut hasher),
            None => token.word.hash(&mut hasher),
        });
        let times = [turn.begins(), turn.ends().or(turn.duration)];
        times.map(|time| time.map(f64::to_bits)).hash(&mut hasher);
        turn.entities.iter().for_each(|entity| (&entity.kind, &entity.text).hash(&mut hasher));
    }
    hasher.finish()
}
