//! Sample calls, the binary, and a server to talk to.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use calltheme::{
    Call, Method, Model, MumboParams, Settings, SgmmParams, Turn, WeakLearner, read_calls,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub use crate::server::Server;

pub const ENGLISH: &str = "examples/transit-en.jsonl";
pub const CALL: &str = include_str!("../../examples/call.json");

pub static SAMPLES: LazyLock<Vec<Call>> =
    LazyLock::new(|| read_calls(File::open(ENGLISH).unwrap()).unwrap());

/// A model for each of [`every_method`], trained on the English samples.
pub static MODELS: LazyLock<Vec<Model>> =
    LazyLock::new(|| every_method().map(|settings| train(&SAMPLES, settings)).into());

pub fn every_method() -> [Settings; 5] {
    let sgmm = SgmmParams { spaces: 4, topics: 10..=70, ..SgmmParams::default() };
    let quick = |method| Settings { sgmm: sgmm.clone(), ..with(method) };
    [
        quick(Method::Fusion),
        with(Method::Linear),
        with(Method::Mumbo),
        stumps(),
        quick(Method::Sgmm),
    ]
}

pub fn with(method: Method) -> Settings {
    Settings { method, ..Settings::default() }
}

pub fn stumps() -> Settings {
    Settings {
        mumbo: MumboParams { weak_learner: WeakLearner::Stump, ..MumboParams::default() },
        ..with(Method::Mumbo)
    }
}

pub fn train(calls: &[Call], settings: Settings) -> Model {
    Model::train(calls, &settings, &()).unwrap()
}

pub fn said(text: &str) -> Call {
    Call { turns: vec![Turn::new("customer", text)], ..Call::default() }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Calls with known and unknown words, any speakers, and times that are unsorted or missing.
pub fn any_call() -> impl Strategy<Value = Call> {
    let text = "((lost|My Bag|ticket|the fine|last train|how much|€3|10:30|Café|l’été|😀|\\[PII\\]|\\PC{1,6})[ ,]){0,12}";
    let speaker = prop::option::of("agent|Customer|spk_[01]");
    let times = (prop::option::of(0.0..60.0), prop::option::of(0.0..9.0));
    let turn = (speaker, text, times).prop_map(|(speaker, text, (start, duration))| Turn {
        speaker,
        text,
        start,
        duration,
        ..Turn::default()
    });
    prop::collection::vec(turn, 0..8).prop_map(|turns| Call { turns, ..Call::default() })
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn binary() -> Command {
    Command::new(env!("CARGO_BIN_EXE_calltheme"))
}

pub struct Run {
    pub succeeded: bool,
    pub out: String,
    pub err: String,
}

/// Runs the binary with `input` on its standard input.
pub fn run(arguments: &[&str], input: &str) -> Run {
    let mut child = binary()
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { succeeded: output.status.success(), out, err }
}

/// The output of a command that must succeed.
pub fn succeed(arguments: &[&str]) -> String {
    let Run { succeeded, out, err } = run(arguments, "");
    assert!(succeeded, "{err}");
    out
}

/// A folder that is removed when dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }
}
