use std::fs;

use crate::support::{CALL, ENGLISH, Scratch, json_lines, run, succeed};

#[test]
fn train_then_inspect_classify_and_evaluate() {
    let scratch = Scratch::new();
    let model = scratch.path("city.bin");
    succeed(&[
        "train",
        ENGLISH,
        "-o",
        &model,
        "--method",
        "mumbo",
        "--weak-learner",
        "stump",
        "--rounds",
        "400",
        "--entities",
        "examples/gazetteer.csv",
    ]);

    let summary = &json_lines(&succeed(&["inspect", &model]))[0];
    assert_eq!((&summary["name"], &summary["calls"]), (&"city".into(), &176.into()));
    let rounds = summary["views_chosen"]
        .as_array()
        .unwrap()
        .iter()
        .map(|view| view["rounds"].as_u64().unwrap());
    assert_eq!(rounds.sum::<u64>(), 400);

    let answers = json_lines(&succeed(&["classify", "-m", &model, "examples/call.json", ENGLISH]));
    assert_eq!((answers.len(), &answers[176]["id"]), (177, &"en-176".into()));
    assert_eq!(
        (&answers[0]["theme"], &answers[0]["model_version"]),
        (&"lost_and_found".into(), &summary["version"])
    );

    let evaluation = &json_lines(&succeed(&["evaluate", "-m", &model, ENGLISH]))[0];
    assert!(evaluation["calls"] == 176 && evaluation["accuracy"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_bad_call_fails_alone_and_sets_the_exit_code() {
    let good = CALL.replace('\n', "");
    let result = run(&["classify", "-"], &format!("{good}\n{{\"id\": 7, \"turns\": 1}}\n{good}"));
    let answers = json_lines(&result.out);
    assert!(!result.succeeded && result.err.contains("standard input: line 2: turns"));
    assert_eq!((&answers[1]["id"], &answers[0]), (&"7".into(), &answers[2]));
}

#[test]
fn failed_training_names_the_cause_and_keeps_the_old_file() {
    let scratch = Scratch::new();
    let model = scratch.path("m.bin");
    fs::write(&model, "old").unwrap();
    let call = |theme: &str| format!("{{{theme} \"turns\": [{{\"text\": \"hello\"}}]}}\n");
    for (input, expected) in [
        (String::new(), "standard input: there are no calls"),
        ("[]".into(), "standard input: there are no calls"),
        (call("\"theme\": \"a\",") + &call(""), "line 2: the call has no `theme`"),
        (call("\"theme\": \"a\",").repeat(2), "at least two themes"),
    ] {
        let result = run(&["train", "-", "-o", &model], &input);
        assert!(!result.succeeded && result.err.contains(expected), "{}", result.err);
        assert_eq!(fs::read(&model).unwrap(), b"old");
    }
    assert!(run(&["train", &model, "-o", &model], "").err.contains("also an input"));
}
