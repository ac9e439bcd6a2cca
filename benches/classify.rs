//! Times the library on one thread: `cargo bench --bench classify -- MODEL CALLS`.

use std::fs::File;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use calltheme::{Model, Options, read_calls};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, model, calls, ..] = &arguments[..] else { bail!("give a model and a file of calls") };
    let started = Instant::now();
    let model = Model::load(model)?;
    print!("load {:.1} ms", 1e3 * started.elapsed().as_secs_f64());
    let calls = read_calls(File::open(calls)?)?;

    for (name, explain) in [("classify", false), ("explain", true)] {
        let options = Options { explain, ..Options::default() };
        let (started, mut count) = (Instant::now(), 0);
        while started.elapsed() < Duration::from_secs(1) {
            calls.iter().for_each(|call| _ = black_box(model.classify(call, &options)));
            count += calls.len();
        }
        print!(", {name} {:.1} µs", 1e6 * started.elapsed().as_secs_f64() / count as f64);
    }
    println!();
    Ok(())
}
