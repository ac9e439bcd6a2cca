//! The view `meaning`, mostly on a tiny encoder with random weights.

use std::collections::BTreeMap;

use calltheme::{Call, Encoder, Method, Model, Options, Settings, Turn};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use safetensors::tensor::{Dtype, TensorView};
use serde_json::json;

use crate::server::hear;
use crate::support::{SAMPLES, Scratch, Server, any_call, every_method, run, said, seeded, train};

const WIDTH: usize = 16;
const WINDOW: usize = 40;

/// A folder as sentence-transformers saves one. Its tokens are single letters and a few words.
fn tiny_folder() -> Scratch {
    let letters = ('a'..='z').flat_map(|letter| [letter.to_string(), format!("##{letter}")]);
    let words = "[UNK] [CLS] [SEP] lost bag ticket fine train the".split(' ').map(String::from);
    let vocab: BTreeMap<String, usize> = words.chain(letters).zip(0..).collect();

    let mut shapes = vec![
        ("embeddings.word_embeddings.weight".to_owned(), vec![vocab.len(), WIDTH]),
        ("embeddings.position_embeddings.weight".into(), vec![WINDOW, WIDTH]),
        ("embeddings.token_type_embeddings.weight".into(), vec![2, WIDTH]),
    ];
    let mut add = |name: String, shape: &[usize]| {
        shapes.push((format!("{name}.weight"), shape.into()));
        shapes.push((format!("{name}.bias"), vec![WIDTH]));
    };
    for norm in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        add(format!("{norm}.LayerNorm"), &[WIDTH]);
    }
    for dense in ["attention.self.query", "attention.self.key", "attention.self.value"]
        .into_iter()
        .chain(["attention.output.dense", "intermediate.dense", "output.dense"])
    {
        add(format!("encoder.layer.0.{dense}"), &[WIDTH, WIDTH]);
    }
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut weights = |shape: &[usize]| -> Vec<u8> {
        let values = (0..shape.iter().product()).map(|_| random.random_range(-0.5f32..0.5));
        values.flat_map(f32::to_le_bytes).collect()
    };
    let data: Vec<Vec<u8>> = shapes.iter().map(|(_, shape)| weights(shape)).collect();
    let tensors = shapes.into_iter().zip(&data);
    let tensors = tensors
        .map(|((name, shape), data)| (name, TensorView::new(Dtype::F32, shape, data).unwrap()));

    let folder = Scratch::new();
    std::fs::create_dir(folder.path("1_Pooling")).unwrap();
    let write = |file, bytes: &[u8]| std::fs::write(folder.path(file), bytes).unwrap();
    write("model.safetensors", &safetensors::serialize(tensors, None).unwrap());
    write("modules.json", br#"[{"type": "models.Transformer"}, {"type": "models.Pooling"}]"#);
    write("1_Pooling/config.json", br#"{"pooling_mode_mean_tokens": true}"#);
    write("sentence_bert_config.json", br#"{"max_seq_length": 512}"#);
    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": WIDTH, "layer_norm_eps": 1e-12,
        "num_attention_heads": 2, "num_hidden_layers": 1, "max_position_embeddings": WINDOW,
    });
    write("config.json", config.to_string().as_bytes());
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocab,
        },
    });
    write("tokenizer.json", tokenizer.to_string().as_bytes());
    folder
}

pub fn tiny_settings() -> Settings {
    let [fusion, ..] = every_method();
    Settings { encoder: Some(Encoder::open(tiny_folder().path("")).unwrap()), ..fusion }
}

const EXPLAIN: Options = Options { top: 3, explain: true, min_confidence: None };

#[test]
fn only_close_calls_reach_the_encoder_and_their_turns_add_up() {
    let model = train(&SAMPLES, tiny_settings());
    let meaning = |call| {
        let answer = model.classify(call, &EXPLAIN).unwrap();
        answer.contributions.into_iter().find(|part| part.view == "meaning").unwrap()
    };
    assert_eq!(meaning(&SAMPLES[0]).score, 0.0);

    let turns = [("agent", "qqqqq", 5.0), ("customer", "é zzzz", 0.0), ("agent", "", 9.0)];
    let turns = turns.map(|(who, text, start)| Turn { start: Some(start), ..Turn::new(who, text) });
    let vague = Call { turns: turns.into(), ..Call::default() };
    let part = meaning(&vague);
    let mut evidence = part.evidence.unwrap();
    assert!(part.score != 0.0);
    assert!((evidence.iter().map(|turn| turn.score).sum::<f32>() - part.score).abs() < 1e-4);
    evidence.sort_by_key(|turn| turn.spans[0].turn);
    let places = evidence.iter().map(|turn| (&*turn.feature, turn.spans[0].from, turn.spans[0].to));
    assert_eq!(Vec::from_iter(places), [("turn 0", 0, 5), ("turn 1", 0, 6)]);
}

#[test]
fn a_call_over_the_budget_says_so() {
    let model = train(&SAMPLES, tiny_settings());
    for (words, warnings) in [(512, 0), (513, 1), (500_000, 1)] {
        let call = said(&"q ".repeat(words));
        let answer = model.classify(&call, &EXPLAIN).unwrap();
        let said = answer.warnings.iter().filter(|warning| warning.contains("first 512 tokens"));
        assert_eq!(said.count(), warnings, "{words}");
    }
}

#[test]
fn the_file_alone_gives_the_same_answers_and_threads_change_nothing() {
    let settings = tiny_settings();
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&SAMPLES, settings.clone()))
    });
    let loaded = Model::from_bytes("model", &two.to_bytes().unwrap()).unwrap();
    proptest!(seeded(200), |(call in any_call())| {
        let answer = one.classify(&call, &EXPLAIN).unwrap();
        prop_assert_eq!(&answer, &loaded.classify(&call, &EXPLAIN).unwrap());
        let sum: f32 = answer.contributions.iter().map(|part| part.score).sum();
        prop_assert!(answer.themes.iter().take(1).all(|best| (answer.baseline + sum - best.score).abs() < 1e-3));
    });
}

#[test]
fn an_encoder_that_will_not_do_is_refused_before_training() {
    for (file, from, to, expected) in [
        ("config.json", "\"bert\"", "\"mpnet\"", "model_type \"mpnet\" is not supported"),
        ("config.json", "layers\":1", "layers\":2", "encoder.layer.1.attention.self.query.weight"),
        ("config.json", "heads\":2", "heads\":0", "a model of these sizes"),
        ("config.json", "{", "", "config.json: "),
        ("modules.json", "Pooling", "Dense", "the module \"models.Dense\""),
        ("1_Pooling/config.json", "{", "{\"pooling_mode_cls_token\": true,", "cls_token"),
        ("tokenizer.json", "[\"[CLS]\",1]", "[\"[CLS]\",999]", "more tokens than"),
        ("1_Pooling/config.json", "true", "false", "mean pooling"),
        ("tokenizer.json", "\"z\":", "\"zz\":999,\"z\":", "more tokens than"),
    ] {
        let folder = tiny_folder();
        let text = std::fs::read_to_string(folder.path(file)).unwrap();
        std::fs::write(folder.path(file), text.replacen(from, to, 1)).unwrap();
        let failed = run(
            &["train", "none.jsonl", "-o", &folder.path("m.bin"), "--encoder", &folder.path("")],
            "",
        );
        assert!(!failed.succeeded && failed.err.contains(expected), "{}", failed.err);
    }
    let linear = Settings { method: Method::Linear, ..tiny_settings() };
    assert!(
        Model::train(&SAMPLES, &linear, &())
            .unwrap_err()
            .to_string()
            .contains("only the default method")
    );
}

#[test]
fn the_encoders_work_waits_its_turn_like_a_large_call() {
    let scratch = Scratch::new();
    train(&SAMPLES, tiny_settings()).save(scratch.path("m.bin")).unwrap();
    let server = Server::start(&["--models", &scratch.path("m.bin"), "--max-in-flight", "1"]);
    let body = "q ".repeat(7000);
    let request = format!(
        "POST /v1/classify HTTP/1.1\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    crate::server::eventually(|| {
        let replies = Vec::from_iter((0..32).map(|_| server.send(&request))).into_iter().map(hear);
        let statuses = Vec::from_iter(replies.map(|reply| reply[9..12].to_owned()));
        ["200", "503"].iter().all(|status| statuses.contains(&status.to_string()))
    });
}
