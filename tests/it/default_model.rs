//! What the default model promises: right answers, honest doubt, and evidence.

use calltheme::{Abstention, Call, Method, Model, Options};
use proptest::prelude::*;

use crate::support::{
    CALL, ENGLISH, MODELS, SAMPLES, Server, any_call, json_lines, said, seeded, succeed, train,
    with,
};

fn explained() -> Options {
    Options { explain: true, ..Options::default() }
}

#[test]
fn the_demo_understands_one_line_complaints() {
    let model = Model::demo().unwrap();
    for (theme, text) in [
        ("lost_and_found", "I lost my wallet on the tram"),
        ("lost_and_found", "j'ai oublié mon sac dans le bus"),
        ("itinerary", "How do I get to the airport from here?"),
        ("itinerary", "comment aller à la gare ?"),
        ("schedules", "what time is the last train tonight"),
        ("schedules", "à quelle heure passe le premier métro ?"),
        ("cards", "my travel card stopped working"),
        ("cards", "ma carte ne marche plus"),
        ("traffic", "why is my bus so late"),
        ("traffic", "est-ce qu'il y a une grève aujourd'hui ?"),
        ("fares", "how much is a ticket"),
        ("fares", "combien coûte un ticket ?"),
        ("fines", "I got a fine and I want to appeal"),
        ("fines", "je veux contester une amende"),
        ("special_offers", "do you have any discount codes"),
        ("special_offers", "vous avez des promotions en ce moment ?"),
    ] {
        assert_eq!(
            model.classify(&said(text), &Options::default()).unwrap().theme,
            Some(theme),
            "{text}"
        );
    }
}

#[test]
fn it_abstains_on_other_languages_and_on_doubt() {
    let model = Model::demo().unwrap();
    let abstention = |text, min_confidence| {
        let call = said(text);
        let answer =
            model.classify(&call, &Options { min_confidence, ..Options::default() }).unwrap();
        assert_eq!((answer.themes.len(), answer.theme.is_none()), (3, answer.abstained.is_some()));
        answer.abstained
    };
    for text in ["Ich habe gestern meine Tasche im Zug vergessen", "我把包忘在公交车上了"]
    {
        assert_eq!(abstention(text, None), Some(Abstention::UnfamiliarWords));
    }
    assert_eq!(abstention("yes, hello", None), Some(Abstention::LowConfidence));
    assert_eq!(abstention("yes, hello", Some(0.0)), None);
    assert!(MODELS.iter().all(|model| model.summary().min_confidence <= 0.5));
}

#[test]
fn a_misspelt_word_still_counts() {
    let (model, call) =
        (Model::demo().unwrap(), said("I have a question about the inspecter and the penalti"));
    let answer = model.classify(&call, &explained()).unwrap();
    assert_eq!(answer.themes[0].theme, "fines");
    assert!(
        answer.contributions[0]
            .evidence
            .iter()
            .flatten()
            .any(|clue| clue.feature == "penalti" && clue.score > 0.0)
    );
}

#[test]
fn complete_evidence_adds_up_to_its_contribution() {
    let call = said("lost umbrellas");
    for model in MODELS.iter().filter(|model| model.summary().method != Method::Sgmm) {
        let words = &model.classify(&call, &explained()).unwrap().contributions[0];
        let sum: f32 = words.evidence.iter().flatten().map(|clue| clue.score).sum();
        assert!(words.score != 0.0 && (sum - words.score).abs() < 1e-3, "{words:?}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_span_cut_from_the_text_gives_back_its_feature(call in any_call()) {
        for model in MODELS.iter() {
            let answer = model.classify(&call, &explained()).unwrap();
            prop_assert_eq!(&answer.themes, &model.classify(&call, &Options::default()).unwrap().themes);
            for contribution in &answer.contributions {
                for clue in contribution.evidence.as_ref().unwrap() {
                    prop_assert_eq!(clue.spans.is_empty(), ["turn_taking", "timing"].contains(&contribution.view));
                    for span in &clue.spans {
                        let turn = &call.turns[span.turn];
                        let cut: String = turn.text.chars().take(span.to).skip(span.from).collect();
                        let views = model.views(&said(&cut)).unwrap();
                        prop_assert_eq!(span.start, turn.start);
                        if contribution.view == "entities" {
                            let found = &views.entities[0];
                            let names = [found.kind.clone(), format!("{}={}", found.kind, found.text)];
                            prop_assert!(names.contains(&clue.feature));
                        } else {
                            // Cut off from the word after it, an elision's apostrophe is punctuation.
                            prop_assert_eq!(views.customer_words.join(" "), clue.feature.trim_end_matches('\''));
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn explain_is_the_same_over_http_and_on_the_command_line() {
    let answer = Server::start(&[]).post("/v1/classify?explain", CALL).json();
    assert_eq!(answer, json_lines(&succeed(&["classify", "--explain", "examples/call.json"]))[0]);
    assert_eq!(answer["contributions"][0]["evidence"][0]["spans"][0]["turn"], 1);
}

#[test]
fn a_theme_with_a_single_call_is_still_found() {
    let mut calls: Vec<Call> = SAMPLES.to_vec();
    calls.push(Call {
        theme: Some("bikes".into()),
        ..said("can I bring my bicycle and helmet on board")
    });
    let (model, call) =
        (train(&calls, with(Method::Fusion)), said("is a bicycle allowed on board"));
    assert_eq!(model.classify(&call, &Options::default()).unwrap().themes[0].theme, "bikes");
}

#[test]
fn compare_tabulates_every_method() {
    let arguments = ["compare", ENGLISH, "--rounds", "10", "--spaces", "2", "--sweeps", "5"];
    let results = &json_lines(&succeed(&arguments))[0];
    let error = |name: &str| {
        let mut methods = results["methods"].as_array().unwrap().iter();
        methods.find(|row| row["method"] == name).unwrap()["errors"][0].as_f64().unwrap()
    };
    assert_eq!(results["methods"].as_array().unwrap().len(), 14);
    assert!(error("fusion") < 0.15 && error("fusion") < error("mumbo, stumps"));
    assert!(error("adaboost, timing alone") > 0.7);
}
