//! The parts of the benchmark that are in Rust. `benches/run` calls them; each prints JSON.

mod bare;
mod lda;
mod library;
mod paced;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["classify", model, calls] => library::classify(model, calls),
        ["read", file] => library::read(file),
        ["encode", folder, texts] => library::encode(folder, texts),
        ["bare", address] => bare::serve(address),
        ["paced", address, calls, rate, seconds] => {
            paced::load(address, calls, rate.parse()?, seconds.parse()?)
        }
        ["lda", train, test, topics, sweeps, seed] => {
            lda::sample(train, test, topics.parse()?, sweeps.parse()?, seed.parse()?)
        }
        _ => Ok("to measure, use benches/run".into()),
    };
    println!("{}", result?);
    Ok(())
}
