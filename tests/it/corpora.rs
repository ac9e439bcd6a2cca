//! Accuracy on public corpora. `CALLTHEME_CORPORA` names a folder that holds, for each corpus,
//! `NAME/train.jsonl.gz` and `NAME/test.jsonl.gz`.

use std::fs::File;

use calltheme::{Call, Method, Model, read_calls};

use crate::support::{Scratch, Server, json_lines, succeed, train};

fn path(corpus: &str, split: &str) -> String {
    let folder = std::env::var("CALLTHEME_CORPORA").expect("set CALLTHEME_CORPORA");
    format!("{folder}/{corpus}/{split}.jsonl.gz")
}

fn calls(corpus: &str, split: &str) -> Vec<Call> {
    read_calls(File::open(path(corpus, split)).unwrap()).unwrap()
}

fn assert_error(model: &Model, corpus: &str, split: &str, most: f64) {
    let error = 100.0 * (1.0 - model.evaluate(&calls(corpus, split)).unwrap().accuracy);
    assert!(error <= most, "{corpus} {split}: {error:.1}% is over {most}%");
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn stumps_match_the_reference() {
    for (corpus, most) in [("switchboard-minute", 61.4), ("airline", 73.1), ("star", 6.5)] {
        assert_error(&train(&calls(corpus, "train"), Method::Mumbo), corpus, "test", most);
    }
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn the_server_and_the_command_agree_on_whole_calls() {
    let scratch = Scratch::new();
    let model = scratch.path("switchboard.bin");
    succeed(&["train", &path("switchboard", "train"), "-o", &model]);
    let expected = json_lines(&succeed(&["classify", "-m", &model, &path("switchboard", "test")]));
    let server = Server::start(&["--models", &model]);
    let post = |call| server.post("/v1/classify", serde_json::to_vec(call).unwrap()).json();
    let test = calls("switchboard", "test");
    assert_eq!(expected.len(), 503);
    assert_eq!(test.iter().map(post).collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn the_sgmm_meets_its_targets() {
    for (corpus, most) in
        [("switchboard-minute", 11.0), ("switchboard", 10.0), ("airline", 54.0), ("star", 1.5)]
    {
        assert_error(&train(&calls(corpus, "train"), Method::Sgmm), corpus, "test", most);
    }
}
