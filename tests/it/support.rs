//! Sample calls, the binary, and a server to talk to.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use calltheme::{
    Call, Method, Model, MumboParams, Settings, SgmmParams, Turn, WeakLearner, read_calls,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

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

/// `calltheme serve` on a free port, stopped when dropped.
pub struct Server {
    child: Child,
    url: String,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub content_type: String,
    pub text: String,
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        let mut command = binary();
        command
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(arguments)
            .current_dir(std::env::temp_dir());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let url = log.find_map(|line| {
            line.split(' ').find(|word| word.starts_with("http://")).map(str::to_owned)
        });
        std::thread::spawn(move || log.count());
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { child, url: url.expect("the server never listened"), agent }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.agent.get(self.url.clone() + path).call().unwrap().into()
    }

    /// Posts with the content type that `curl -d` sends.
    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        let request = self
            .agent
            .post(self.url.clone() + path)
            .content_type("application/x-www-form-urlencoded");
        request.send(body.as_ref()).unwrap().into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl From<ureq::http::Response<ureq::Body>> for Reply {
    fn from(mut response: ureq::http::Response<ureq::Body>) -> Self {
        Self {
            status: response.status().as_u16(),
            content_type: response.headers()["content-type"].to_str().unwrap().into(),
            text: response.body_mut().read_to_string().unwrap(),
        }
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }
}
