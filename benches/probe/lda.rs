//! Trains one topic space and infers calls in it. A file has a call a line, as word numbers.
//! It gives the microseconds to infer a call, and each topic's word counts.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use calltheme::internals::{Ragged, Sampler, stream};

fn read(path: &str) -> Result<Ragged<(u32, u32)>> {
    let call = |line: &str| {
        let mut counts = BTreeMap::new();
        for word in line.split_whitespace() {
            *counts.entry(word.parse()?).or_default() += 1;
        }
        Ok(counts)
    };
    std::fs::read_to_string(path)?.lines().map(call).collect()
}

pub fn sample(
    train: &str,
    test: &str,
    topics: usize,
    sweeps: usize,
    seed: u64,
) -> Result<serde_json::Value> {
    let (train, test) = (read(train)?, read(test)?);
    let words = train.items().iter().map(|word| word.0 + 1).max().unwrap_or(0);
    let mut sampler = Sampler::new(&train, words as usize, topics, 5.0, stream(seed, 0));
    (0..sweeps).for_each(|_| sampler.sweep());
    let space = sampler.space();

    let started = Instant::now();
    test.iter().for_each(|call| _ = black_box(space.infer(call)));
    let infer = 1e6 * started.elapsed().as_secs_f64() / test.rows() as f64;
    let counts = space.by_topic(0..words);
    Ok(serde_json::json!({ "infer": infer, "counts": counts.iter().collect::<Vec<_>>() }))
}
