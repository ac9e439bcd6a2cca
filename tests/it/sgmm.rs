use calltheme::{Adaptation, Call, Method, Model, Options, Settings, SgmmParams};

use crate::support::{CALL, ENGLISH, SAMPLES, Scratch, Server, json_lines, run, said, succeed};

fn settings(sgmm: SgmmParams) -> Settings {
    Settings { method: Method::Sgmm, sgmm, ..Settings::default() }
}

fn small() -> SgmmParams {
    SgmmParams { spaces: 4, topics: 10..=40, ..SgmmParams::default() }
}

#[test]
fn the_sgmm_and_both_baselines_learn_the_samples() {
    let (train, test) = SAMPLES.split_at(140);
    for adaptation in [Adaptation::Subspace, Adaptation::Map, Adaptation::Em] {
        let model =
            Model::train(train, &settings(SgmmParams { adaptation, gaussians: 2, ..small() }), &())
                .unwrap();
        let accuracy = model.evaluate(test).unwrap().accuracy;
        assert!(accuracy > 0.6, "{adaptation:?}: {accuracy}");
    }
}

#[test]
fn views_are_spaces_or_bands_of_them() {
    let views =
        |params| Model::train(&SAMPLES[..30], &settings(params), &()).unwrap().summary().views;
    assert_eq!(views(small()), ["topics_10", "topics_20", "topics_30", "topics_40"]);
    assert_eq!(
        views(SgmmParams { spaces: 30, topics: 11..=40, ..small() })[..2],
        ["topics_11_13", "topics_14_16"]
    );
    assert_eq!(views(SgmmParams { topics: 9..=9, ..small() }), ["topics_9"]);
}

#[test]
fn data_that_cannot_carry_the_settings_still_gives_finite_answers() {
    let labelled = |theme: &str, text| Call { theme: Some(theme.into()), ..said(text) };
    let tiny = [
        labelled("a", "lost bag"),
        labelled("a", "lost bag"),
        labelled("b", "fare bag"),
        labelled("c", "zzz"),
    ];
    let identical = [labelled("a", "same"), labelled("b", "same same")];
    for calls in [&tiny[..], &identical, &SAMPLES[..20]] {
        for adaptation in [Adaptation::Subspace, Adaptation::Em] {
            let params = SgmmParams { adaptation, gaussians: 128, rank: 150, ..small() };
            let model = Model::train(calls, &settings(params), &()).unwrap();
            let model = Model::from_bytes("m", &model.to_bytes().unwrap()).unwrap();
            for call in [&calls[0], &said("qqq www")] {
                let answer = model.classify(call, &Options::default()).unwrap();
                assert!(
                    answer
                        .themes
                        .iter()
                        .all(|theme| theme.score.is_finite() && theme.probability.is_finite())
                );
            }
        }
    }
}

#[test]
fn settings_too_large_are_refused_with_the_estimate() {
    let model = Scratch::new();
    let huge = ["--method", "sgmm", "--spaces", "100000", "--topics", "10..20000"];
    let result = run(&[&["train", ENGLISH, "-o", &model.path("m.bin")], &huge[..]].concat(), "");
    assert!(
        !result.succeeded && result.err.contains("GB of model file, and the limit is 2.1 GB"),
        "{}",
        result.err
    );
}

#[test]
fn unlabelled_calls_reach_the_topics() {
    let scratch = Scratch::new();
    let model = scratch.path("m.bin");
    let french = "examples/transit-fr.jsonl";
    succeed(&[
        "train",
        ENGLISH,
        "-o",
        &model,
        "--method",
        "sgmm",
        "--spaces",
        "2",
        "--topics",
        "10..20",
        "--unlabelled",
        french,
    ]);
    let summary = &json_lines(&succeed(&["inspect", &model, "--space", "20"]))[0];
    assert_eq!((&summary["calls"], &summary["space"]["topics"]), (&176.into(), &20.into()));
    assert!(summary["space"]["top_words"].to_string().contains("\"euros\""));
    assert!(summary["keywords"].to_string().contains("\"fine\""));
}

#[test]
fn projections_are_distributions() {
    let server = Server::start(&[]);
    let projections = server.post("/v1/projections", CALL).json();
    let sum = |numbers: &serde_json::Value| {
        numbers.as_array().unwrap().iter().flat_map(|n| n.as_f64()).sum::<f64>()
    };
    assert_eq!(projections["spaces"].as_array().unwrap().len(), SgmmParams::default().spaces);
    for space in projections["spaces"].as_array().unwrap() {
        assert!((sum(&space["topic_mixture"]) - 1.0).abs() < 1e-4);
        assert!((0.01..1.0).contains(&sum(&space["keyword_probabilities"])));
    }
    assert!(
        server
            .post("/v1/projections?model=transit-sgmm&space=1", CALL)
            .text
            .contains("the nearest has")
    );
}

#[test]
fn a_model_with_fewer_frames_than_gaussians_still_loads() {
    let calls = (0..100).map(|number| Call {
        theme: Some((number % 2).to_string()),
        ..said(&format!("hello thanks w{number}"))
    });
    let sgmm = SgmmParams { gaussians: 8, spaces: 2, ..SgmmParams::default() };
    let model = Model::train(&Vec::from_iter(calls), &settings(sgmm), &()).unwrap();
    Model::from_bytes("m", &model.to_bytes().unwrap()).unwrap();
}
