//! Real encoders, fetched by name.

use calltheme::{Encoder, Model};

use crate::corpora::{assert_error, path};
use crate::support::{ENGLISH, Scratch, Server, binary, succeed};

#[test]
fn a_hub_that_is_away_or_lacks_the_name_gets_a_clear_error() {
    let (scratch, knows_nothing) = (Scratch::new(), Server::start(&[]));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (hub, name, expected) in [
        (&knows_nothing.url, "nobody/nothing", "check the name"),
        (&format!("http://{closed}"), "nobody/nothing", "cannot be reached"),
        (&knows_nothing.url, "./typo", "there is no such folder"),
    ] {
        let mut command = binary();
        command.args(["train", ENGLISH, "-o", &scratch.path("m.bin"), "--encoder", name]);
        let output =
            command.env("HF_ENDPOINT", hub).env("HF_HOME", scratch.path("")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "downloads two encoders"]
fn embeddings_agree_with_sentence_transformers() {
    let reference = include_str!("../fixtures/encoder/reference.json");
    let reference: Vec<(String, String, Vec<f32>)> = serde_json::from_str(reference).unwrap();
    for cases in reference.chunk_by(|a, b| a.0 == b.0) {
        let encoder = Encoder::fetch(&cases[0].0).unwrap();
        for (name, text, expected) in cases {
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let found = encoder.embed(text);
            let cosine =
                dot(&found, expected) / (dot(&found, &found) * dot(expected, expected)).sqrt();
            println!("{cosine:.6} {name}");
            assert!(cosine > 0.9999, "{name}: {text}: {cosine}");
        }
    }
}

#[test]
#[ignore = "needs CALLTHEME_CORPORA and downloads an encoder"]
fn the_encoder_lowers_the_error_on_a_small_corpus() {
    let (scratch, name) = (Scratch::new(), "sentence-transformers/all-MiniLM-L6-v2");
    succeed(&["train", &path("airline", "train"), "-o", &scratch.path("m.bin"), "--encoder", name]);
    assert_error(&Model::load(scratch.path("m.bin")).unwrap(), "airline", "test", 40.0);
}
