//! Accuracy on public corpora. `CALLTHEME_CORPORA` names a folder that holds, for each corpus,
//! `NAME/train.jsonl.gz` and `NAME/test.jsonl.gz`.

use std::fs::File;

use calltheme::{Call, Method, Model, read_calls};

use crate::support::{Scratch, Server, json_lines, stumps, succeed, train, with};

pub fn path(corpus: &str, split: &str) -> String {
    let folder = std::env::var("CALLTHEME_CORPORA").expect("set CALLTHEME_CORPORA");
    format!("{folder}/{corpus}/{split}.jsonl.gz")
}

fn calls(corpus: &str, split: &str) -> Vec<Call> {
    read_calls(File::open(path(corpus, split)).unwrap()).unwrap()
}

pub fn assert_error(model: &Model, corpus: &str, split: &str, most: f64) {
    let error = 100.0 * (1.0 - model.evaluate(&calls(corpus, split)).unwrap().accuracy);
    assert!(error <= most, "{corpus} {split}: {error:.1}% is over {most}%");
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn stumps_match_the_reference() {
    for (corpus, most) in [("switchboard-minute", 61.4), ("airline", 73.1), ("star", 6.5)] {
        assert_error(&train(&calls(corpus, "train"), stumps()), corpus, "test", most);
    }
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn the_server_and_the_command_agree_on_whole_calls() {
    let scratch = Scratch::new();
    let model = scratch.path("switchboard.bin");
    succeed(&["train", &path("switchboard", "train"), "-o", &model, "--method", "mumbo"]);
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
        assert_error(&train(&calls(corpus, "train"), with(Method::Sgmm)), corpus, "test", most);
    }
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn the_default_beats_scikit_learn_and_is_calibrated() {
    // Each bound is a little above today's error, and below scikit-learn's.
    for (corpus, splits) in [
        ("switchboard", &[("test", 3.0, 0.04), ("test-noisy", 6.5, 0.08)][..]),
        ("switchboard-minute", &[("test", 3.6, 0.04), ("test-noisy", 14.5, 0.08)]),
        ("airline", &[("test", 48.0, 0.12)]),
        ("banking77", &[("test", 8.5, 0.04)]),
    ] {
        let model = train(&calls(corpus, "train"), with(Method::Fusion));
        for &(split, error, calibration) in splits {
            assert_error(&model, corpus, split, error);
            assert!(
                model.evaluate(&calls(corpus, split)).unwrap().calibration_error <= calibration
            );
        }
    }
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn mumbo_with_linear_learners_meets_its_targets() {
    let model = train(&calls("switchboard-minute", "train"), with(Method::Mumbo));
    assert_error(&model, "switchboard-minute", "test", 8.0);
    assert_error(&model, "switchboard-minute", "test-noisy", 24.0);
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn a_model_abstains_outside_its_field() {
    let model = train(&calls("star", "train"), with(Method::Fusion));
    assert_error(&model, "star", "test", 0.3);
    let [own, other] = ["star", "switchboard-minute"].map(|corpus| {
        let evaluation = model.evaluate(&calls(corpus, "test")).unwrap();
        evaluation.abstained as f64 / evaluation.calls as f64
    });
    assert!(own <= 0.03 && other >= 0.9, "{own} {other}");
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA"]
fn roles_are_inferred_and_matter_little() {
    let relabelled = |split, rename: fn(usize, bool) -> &'static str| {
        let mut calls = calls("star", split);
        for (number, call) in calls.iter_mut().enumerate() {
            call.turns.iter_mut().for_each(|turn| {
                turn.speaker = Some(rename(number, turn.speaker.as_deref() == Some("agent")).into())
            });
        }
        calls
    };
    let anonymous = |number: usize, is_agent| {
        ["spk_0", "spk_1"][usize::from(is_agent ^ number.count_ones().is_multiple_of(2))]
    };
    let (named, renamed) = (calls("star", "test"), relabelled("test", anonymous));
    let swapped = relabelled("test", |_, is_agent| if is_agent { "customer" } else { "agent" });
    for training in [calls("star", "train"), relabelled("train", anonymous)] {
        let model = train(&training, with(Method::Fusion));
        let right =
            named.iter().zip(&renamed).filter(|(a, b)| model.views(a) == model.views(b)).count();
        let [plain, inferred, wrong] =
            [&named, &renamed, &swapped].map(|calls| model.evaluate(calls).unwrap().accuracy);
        println!(
            "roles right on {right} of {}; accuracy {plain}, inferred {inferred}, swapped {wrong}",
            named.len()
        );
        assert!(
            right * 100 >= named.len() * 98 && plain - inferred <= 0.003 && plain - wrong < 0.01
        );
    }
}

/// `CALLTHEME_FORMATS` names a folder of vendors' files, with an `expected.json` that gives each
/// one's format, words, speakers and last end time.
#[test]
#[ignore = "needs CALLTHEME_FORMATS"]
fn real_vendor_files_are_read_as_expected() {
    let folder = std::env::var("CALLTHEME_FORMATS").expect("set CALLTHEME_FORMATS");
    let expected: serde_json::Map<_, _> =
        serde_json::from_reader(File::open(format!("{folder}/expected.json")).unwrap()).unwrap();
    let mut insurance = Vec::new();
    for (file, expected) in expected {
        let call = read_calls(File::open(format!("{folder}/{file}")).unwrap()).unwrap().remove(0);
        let words: Vec<&str> =
            call.turns.iter().flat_map(|turn| turn.text.split_whitespace()).collect();
        let speakers: indexmap::IndexSet<_> =
            call.turns.iter().flat_map(|turn| &turn.speaker).collect();
        let end = call.turns.iter().filter_map(|turn| turn.end).reduce(f64::max);
        let found = serde_json::json!({
            "format": call.source.format, "words": words.len(), "speakers": speakers, "last_end_s": end, "first_words": words[..5].join(" "),
        });
        found
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(value, &expected[key], "{file}: {key}"));
        if file.contains("insurance") {
            insurance.push(
                words
                    .iter()
                    .map(|word| word.to_lowercase().replace(|c: char| c.is_ascii_punctuation(), ""))
                    .collect::<Vec<_>>(),
            );
        }
    }
    // One call, transcribed three times; one recogniser wrote two of its words differently.
    let differences =
        |words: &Vec<String>| words.iter().zip(&insurance[0]).filter(|(a, b)| a != b).count();
    assert!(insurance.len() == 3 && insurance.iter().all(|words| differences(words) <= 2));
}
