use calltheme::{Entity, Model, Options, Turn};
use rand::{RngExt, SeedableRng};

use crate::support::{MODELS, SAMPLES, every_method, train};

const HEADER: usize = 24;

#[test]
fn a_bad_file_gets_a_message_naming_the_cause() {
    let sound = MODELS[0].to_bytes().unwrap();
    let changed = |at: usize| {
        let mut bytes = sound.clone();
        bytes[at] ^= 0x40;
        bytes
    };
    for (bytes, expected) in [
        (b"{\"turns\": []}".to_vec(), "not a calltheme model"),
        (Vec::new(), "cut short"),
        (sound[..10].to_vec(), "cut short"),
        (sound[..sound.len() - 1].to_vec(), "cut short"),
        ([&sound[..], b"\n"].concat(), "corrupt"),
        (changed(8), "upgrade calltheme"),
        (changed(19), "the limit is"),
        (changed(500), "corrupt"),
    ] {
        let message = Model::from_bytes("m", &bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

/// Half of the files get a valid checksum again, so that the checks behind it are reached.
fn mutate(files: usize) {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let methods = every_method().into_iter();
    #[cfg(feature = "encoder-offline")]
    let methods = methods.chain([crate::encoder::tiny_settings()]);
    let sound: Vec<Vec<u8>> =
        methods.map(|settings| train(&SAMPLES[..24], settings).to_bytes().unwrap()).collect();
    let (mut refused, options) = (0, Options { explain: true, ..Options::default() });
    for file in 0..files {
        let mut bytes = sound[file / 2 % sound.len()].clone();
        for _ in 0..random.random_range(1..4) {
            // Shapes and counts are densest at the two ends.
            let at = [
                random.random_range(0..bytes.len()),
                random.random_range(0..8000),
                bytes.len() - random.random_range(1..400),
            ];
            bytes[at[random.random_range(0..3)]] =
                [random.random(), 0, 1, 251, 252, 253][random.random_range(0..6)];
        }
        if file % 2 == 0 {
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
        }
        match Model::from_bytes("m", &bytes) {
            Ok(model) => {
                assert!(SAMPLES[..3].iter().all(
                    |call| model.classify(call, &options).is_ok() && model.views(call).is_ok()
                ));
                assert_eq!(model.summary().themes.len(), model.themes().len());
            }
            Err(_) => refused += 1,
        }
    }
    assert!(files / 2 < refused && refused < files);
}

#[test]
fn mutated_files_are_refused_or_served() {
    mutate(10_000);
}

#[test]
fn callers_details_are_not_stored() {
    let mut calls = SAMPLES[..60].to_vec();
    for call in &mut calls[..10] {
        let mut turn = Turn::new(
            "customer",
            "write to zebedee@quux.example, card 4532 7719 0041 8821, ref 99887766, wombat",
        );
        turn.entities.push(Entity { kind: "email".into(), text: "zebedee@quux.example".into() });
        call.turns.push(turn);
    }
    calls[20].turns[0].text += " Przybylski Przybylski";
    calls[21].turns[0].entities.push(Entity { kind: "person".into(), text: "Okonkwo".into() });
    for settings in every_method() {
        let method = settings.method;
        let stored =
            String::from_utf8_lossy(&train(&calls, settings).to_bytes().unwrap()).to_lowercase();
        assert!(stored.contains("wombat"));
        for detail in ["zebedee", "quux", "4532", "8821", "99887766", "przyb", "okonkwo"] {
            assert!(!stored.contains(detail), "{method:?} stores {detail}");
        }
    }
}
