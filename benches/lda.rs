//! Trains one topic space and infers calls in it, for `peers/lda.py`.
//!
//! Arguments: the training and test files (a call a line, as word numbers), topics, sweeps and seed.
//! It prints JSON: the microseconds to infer a call, and each topic's word counts.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, bail};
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

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, train, test, topics, sweeps, seed] = &arguments[..] else {
        bail!("run benches/peers/lda.py")
    };
    let (train, test) = (read(train)?, read(test)?);
    let words = train.items().iter().map(|word| word.0 + 1).max().unwrap_or(0);
    let mut sampler =
        Sampler::new(&train, words as usize, topics.parse()?, 5.0, stream(seed.parse()?, 0));
    (0..sweeps.parse::<usize>()?).for_each(|_| sampler.sweep());
    let space = sampler.space();

    let started = Instant::now();
    test.iter().for_each(|call| _ = black_box(space.infer(call)));
    let infer = 1e6 * started.elapsed().as_secs_f64() / test.rows() as f64;
    let counts = space.by_topic(0..words);
    println!(
        "{}",
        serde_json::json!({ "infer": infer, "counts": counts.iter().collect::<Vec<_>>() })
    );
    Ok(())
}
