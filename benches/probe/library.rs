//! Times the library, in microseconds an item.

use std::fs::{self, File};
use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use calltheme::{Encoder, Model, Options, Reader, read_calls};
use serde_json::{Value, json};

/// The median of whole passes over `items`, for at least half a second.
fn time<T, R>(items: &[T], work: impl Fn(&T) -> R) -> f64 {
    let mut passes = Vec::new();
    while passes.iter().sum::<f64>() < 0.5 {
        let started = Instant::now();
        items.iter().for_each(|item| _ = black_box(work(item)));
        passes.push(started.elapsed().as_secs_f64());
    }
    passes.sort_by(f64::total_cmp);
    1e6 * passes[(passes.len() - 1) / 2] / items.len() as f64
}

pub fn classify(model: &str, calls: &str) -> Result<Value> {
    let (model, calls) = (Model::load(model)?, read_calls(File::open(calls)?)?);
    let [plain, explain] = [false, true].map(|explain| {
        let options = Options { explain, ..Options::default() };
        time(&calls, |call| model.classify(call, &options).is_ok())
    });
    Ok(json!({ "plain": plain, "explain": explain }))
}

/// Recognising and reading a JSON transcript, beside only parsing it.
pub fn read(file: &str) -> Result<Value> {
    let files = [fs::read(file)?];
    Reader::default().call(&files[0])?;
    Ok(json!({
        "read": time(&files, |bytes| Reader::default().call(bytes)),
        "value": time(&files, |bytes| serde_json::from_slice::<Value>(bytes)),
    }))
}

pub fn encode(folder: &str, texts: &str) -> Result<Value> {
    let (encoder, texts) = (Encoder::open(folder)?, fs::read_to_string(texts)?);
    Ok(time(&Vec::from_iter(texts.lines()), |text| encoder.embed(text)).into())
}
