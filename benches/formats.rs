//! Times recognising and reading a JSON transcript beside parsing it into a `serde_json::Value`:
//! `cargo bench --bench formats -- FILE...`.

use std::hint::black_box;
use std::time::Instant;

use calltheme::Reader;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn fastest<T>(mut work: impl FnMut() -> T) -> f64 {
    let times = (0..30).map(|_| {
        let started = Instant::now();
        black_box(work());
        1e3 * started.elapsed().as_secs_f64()
    });
    times.fold(f64::INFINITY, f64::min)
}

fn main() -> anyhow::Result<()> {
    for path in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let bytes = std::fs::read(&path)?;
        Reader::default().call(&bytes)?;
        let ours = fastest(|| Reader::default().call(&bytes));
        let value = fastest(|| serde_json::from_slice::<serde_json::Value>(&bytes));
        println!(
            "{path}: {} kB, read in {ours:.2} ms, into a Value in {value:.2} ms",
            bytes.len() / 1000
        );
    }
    Ok(())
}
