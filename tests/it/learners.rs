//! The checks that every method passes.

use calltheme::{Abstention, Call, Entity, Method, Model, Options, Turn};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::support::{MODELS, SAMPLES, any_call, every_method, said, seeded, stumps, train, with};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn baseline_plus_contributions_is_the_score(call in any_call()) {
        for model in MODELS.iter() {
            let answer = model.classify(&call, &Options { top: 99, ..Options::default() }).unwrap();
            let Some(best) = answer.themes.first() else { continue };
            let sum: f32 = answer.contributions.iter().map(|contribution| contribution.score).sum();
            prop_assert!((answer.baseline + sum - best.score).abs() < 1e-3);
            prop_assert!(answer.themes.is_sorted_by(|a, b| a.score >= b.score));
            prop_assert!(answer.themes.iter().map(|theme| theme.score).sum::<f32>().abs() < 1e-2);
            prop_assert!((answer.themes.iter().map(|theme| theme.probability).sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn saving_and_loading_changes_no_answer() {
    for model in MODELS.iter() {
        let loaded = Model::from_bytes("model", &model.to_bytes().unwrap()).unwrap();
        proptest!(seeded(100), |(call in any_call())| {
            prop_assert_eq!(model.classify(&call, &Options::default()), loaded.classify(&call, &Options::default()));
        });
    }
}

#[test]
fn one_and_two_threads_give_the_same_bytes() {
    for settings in every_method() {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&SAMPLES, settings.clone())).to_bytes().unwrap()
        });
        assert!(one == two, "{:?}", settings.method);
    }
}

#[test]
fn a_call_without_speech_abstains() {
    for (model, call) in
        MODELS.iter().flat_map(|model| [(model, Call::default()), (model, said("[PII] #### ..."))])
    {
        let answer = model.classify(&call, &Options::default()).unwrap();
        assert_eq!((answer.theme, answer.abstained), (None, Some(Abstention::NoSpeech)));
    }
}

/// Calls of two themes, `0` and `1`, that differ only in `view`. Their words are noise.
fn planted(view: &str, seed: u64) -> Vec<Call> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let calls = (0..200).map(|number| {
        let theme = number % 2;
        let turns = (0..8).map(|at| {
            // Both orders have the same totals, so the timing view cannot tell them apart.
            let order = if view == "turn_taking" { theme } else { 0 };
            let seconds = [[1.0, 1.0, 5.0, 5.0], [1.0, 5.0, 5.0, 1.0]][order][at % 4];
            // Longer silences stretch the call and leave the turns as they are.
            let step = if view == "timing" { 6.0 + theme as f64 } else { 6.0 };
            let place = ["north", "south"][if view == "entities" { theme } else { 0 }];
            let words =
                [(); 3].map(|()| ["aa", "bb", "cc", "dd", "ee", "ff"][random.random_range(0..6)]);
            Turn {
                start: Some(step * at as f64 + if at == 7 { 5.0 - seconds } else { 0.0 }),
                duration: Some(seconds),
                entities: vec![Entity { kind: "place".into(), text: place.into() }],
                ..Turn::new(["agent", "customer"][at % 2], words.join(" "))
            }
        });
        Call { id: None, theme: Some(theme.to_string()), turns: turns.collect(), ..Call::default() }
    });
    calls.collect()
}

#[test]
fn a_weak_view_is_used_when_only_it_separates_the_themes() {
    let views = ["turn_taking", "timing", "entities"];
    let methods = [stumps(), with(Method::Mumbo), with(Method::Linear)];
    for (view, settings) in
        views.into_iter().flat_map(|view| methods.clone().map(|settings| (view, settings)))
    {
        let model = train(&planted(view, 1), settings);
        for call in planted(view, 2) {
            let answer = model.classify(&call, &Options::default()).unwrap();
            assert_eq!(answer.theme, call.theme.as_deref(), "{view}");
            let mut others =
                answer.contributions.iter().filter(|contribution| contribution.view != view);
            assert!(others.all(|contribution| contribution.share < 0.1), "{view}: {answer:?}");
        }
    }
}

#[test]
fn a_call_without_times_gets_nothing_from_them_and_a_warning() {
    let model = train(&planted("timing", 1), stumps());
    let call = said("aa bb");
    let answer = model.classify(&call, &Options::default()).unwrap();
    assert_eq!([answer.contributions[2].score, answer.contributions[3].score], [0.0; 2]);
    assert!(answer.warnings[0].contains("no times"));
}
