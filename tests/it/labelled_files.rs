//! Training from the files that a call centre already has.

use std::fs;

use crate::support::{SAMPLES, Scratch, json_lines, run, succeed};

fn transcript(number: usize) -> String {
    SAMPLES[number]
        .turns
        .iter()
        .map(|turn| format!("{}: {}\n", turn.speaker.as_ref().unwrap(), turn.text))
        .collect()
}

fn theme(number: usize) -> &'static str {
    SAMPLES[number].theme.as_ref().unwrap()
}

#[test]
fn a_folder_a_theme_and_a_labels_file_give_the_same_model() {
    let scratch = Scratch::new();
    let mut labels = String::from("File;Motif\r\nghost;fares\r\n");
    for number in 0..60 {
        fs::create_dir_all(scratch.path(&format!("calls/{}", theme(number)))).unwrap();
        fs::write(
            scratch.path(&format!("calls/{}/{number}.txt", theme(number))),
            transcript(number),
        )
        .unwrap();
        let spelling =
            if number == 7 { theme(number).to_uppercase() + " " } else { theme(number).into() };
        labels += &format!("{number}{};{spelling}\r\n", if number % 2 == 0 { ".txt" } else { "" });
    }
    fs::write(scratch.path("calls/stray.txt"), transcript(60)).unwrap();
    fs::write(scratch.path("calls/0.wav"), "\0").unwrap();
    fs::write(scratch.path("labels.csv"), labels).unwrap();

    let [calls, a, b, labels] =
        ["calls", "a.bin", "b.bin", "labels.csv"].map(|name| scratch.path(name));
    succeed(&["train", &calls, "-o", &a, "--method", "linear"]);
    let log = run(&["train", &calls, "-o", &b, "--method", "linear", "--labels", &labels], "").err;
    for expected in [
        "1 calls have no label and are left out: stray",
        "1 labels match no call: ghost",
        "passed over 1 files",
        "60 calls and 8 themes",
    ] {
        assert!(log.contains(expected), "{log}");
    }
    assert!(fs::read(a).unwrap() == fs::read(&b).unwrap());
    assert_eq!(
        json_lines(&succeed(&["evaluate", "-m", &b, &calls, "--labels", &labels]))[0]["accuracy"],
        1.0
    );
}

#[test]
fn duplicates_are_reported_and_neither_flatter_nor_leak() {
    let scratch = Scratch::new();
    let model = scratch.path("m.bin");
    // Labels that mean nothing can only be got right by having seen the call.
    let rows: String = (0..80)
        .map(|number| {
            format!("t{},\"{} name{}x\"\n", number % 4, transcript(number).replace('"', ""), number)
        })
        .collect();
    let log = run(
        &["train", "-", "-o", &model, "--method", "linear"],
        &format!("theme,text\n{rows}{rows}"),
    )
    .err;
    assert!(log.contains("80 calls are duplicates"), "{log}");
    assert!(
        json_lines(&succeed(&["inspect", &model]))[0]["cross_validated_accuracy"].as_f64().unwrap()
            < 0.5
    );
    assert!(!String::from_utf8_lossy(&fs::read(model).unwrap()).contains("name17x"));
}

#[test]
fn answers_as_csv_hold_no_formula() {
    let out = run(&["classify", "--csv", "-"], "id,text\n=cmd(),I lost my bag\n").out;
    assert!(out.lines().nth(1).unwrap().starts_with("'=cmd(),lost_and_found,"), "{out}");
}
