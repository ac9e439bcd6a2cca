//! Model files as releases wrote them. Every later release must give the answers kept beside them.
//!
//! `tests/fixtures/models` has a folder for each format version. `ADD_FIXTURES=1 cargo test
//! --features encoder-offline released` writes the folder of a new one, and never replaces a file.

use std::fs;
use std::path::{Path, PathBuf};

use calltheme::{Call, Model, Options, read_calls};
use serde_json::Value;

const FOLDER: &str = "tests/fixtures/models";
const METHODS: [&str; 6] = ["fusion", "linear", "mumbo", "stumps", "sgmm", "encoder"];

fn versions() -> Vec<PathBuf> {
    let entries = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).collect()
}

fn answers(model: &Model) -> Vec<Value> {
    let calls: Vec<Call> =
        read_calls(fs::File::open(format!("{FOLDER}/calls.jsonl")).unwrap()).unwrap();
    let options = Options { explain: true, ..Options::default() };
    let text =
        calls.iter().map(|call| serde_json::to_string(&model.classify(call, &options).unwrap()));
    text.map(|text| serde_json::from_str(&text.unwrap()).unwrap()).collect()
}

/// Later releases may add keys, and add numbers in another order.
fn holds(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, value)| holds(&found[key], value)),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| holds(a, b))
        }
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-3
        }
        _ => found == expected,
    }
}

fn check(file: &Path) {
    let model = Model::load(file);
    if cfg!(not(feature = "encoder-offline")) && file.ends_with("encoder.bin") {
        return assert!(model.unwrap_err().to_string().contains("`--features encoder`"));
    }
    let expected =
        crate::support::json_lines(&fs::read_to_string(file.with_extension("jsonl")).unwrap());
    let found = answers(&model.unwrap());
    assert!(holds(&found.clone().into(), &expected.into()), "{}: {found:?}", file.display());
}

#[test]
fn every_format_version_still_gives_its_answers() {
    #[cfg(feature = "encoder-offline")]
    if std::env::var_os("ADD_FIXTURES").is_some() {
        add_fixtures();
    }
    assert!(versions().contains(&todays_folder()));
    for version in versions() {
        METHODS.iter().for_each(|method| check(&version.join(method).with_extension("bin")));
    }
}

fn todays_folder() -> PathBuf {
    let header = Model::demo().unwrap().to_bytes().unwrap();
    Path::new(FOLDER).join(u32::from_le_bytes(header[8..12].try_into().unwrap()).to_string())
}

#[cfg(feature = "encoder-offline")]
fn add_fixtures() {
    use crate::support::{SAMPLES, every_method, train};

    fs::create_dir(todays_folder()).unwrap();
    let settings = every_method().into_iter().chain([crate::encoder::tiny_settings()]);
    for (method, settings) in METHODS.iter().zip(settings) {
        let file = todays_folder().join(method).with_extension("bin");
        let mut calls = Vec::from_iter(SAMPLES.iter().step_by(7).cloned());
        if settings.encoder.is_some() {
            // With a call a theme none is held out, so nothing shows that this encoder is no use.
            calls.sort_by(|a, b| a.theme.cmp(&b.theme));
            calls.dedup_by(|a, b| a.theme == b.theme);
        }
        train(&calls, settings).save(&file).unwrap();
        let lines =
            answers(&Model::load(&file).unwrap()).into_iter().map(|answer| format!("{answer}\n"));
        fs::write(file.with_extension("jsonl"), String::from_iter(lines)).unwrap();
    }
}
