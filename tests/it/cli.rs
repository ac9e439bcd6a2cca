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

#[test]
fn every_command_has_an_example_and_is_completed() {
    let (help, script) = (succeed(&["--help"]), succeed(&["completions", "fish"]));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert_eq!(names.len(), 9);
    for name in names {
        let help = succeed(&[name, "--help"]);
        assert!(help.split_once("Example:").unwrap().1.contains(&format!("calltheme {name}")));
        assert!(script.contains(&format!("-a \"{name}\"")), "{name}");
    }
}

#[test]
fn likely_slips_are_refused_or_pointed_out() {
    let scratch = Scratch::new();
    let (model, report) = (scratch.path("m.bin"), scratch.path("report.html"));
    let train = ["train", "-", "-o", &model, "--method", "linear"];
    let table = "text;theme\nlost my bag;Lost\nlost my coat;lost\n;lost\nmy fare;fares\nthe fare;fares\nlost fare;fares\n";
    for flags in [["--rounds", "5"], ["--rank", "3"]] {
        let refused = run(&[&train[..], &flags].concat(), table);
        assert!(!refused.succeeded && refused.err.contains("has no use for"), "{}", refused.err);
    }
    let said = run(&train, table).err;
    assert!(said.contains("Lost/lost") && said.contains("no speech: standard input:4"), "{said}");

    let evaluate = ["evaluate", "-m", &model, "-", "--report", &report];
    assert!(run(&evaluate, table).err.contains("training calls"));
    assert!(!run(&evaluate, "text;theme\nmy bag;fares\n").err.contains("training calls"));
    assert!(std::fs::read_to_string(report).unwrap().contains("standard input:2"));
}
