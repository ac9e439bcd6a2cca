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

#[test]
fn a_mutated_file_with_a_valid_checksum_is_refused_or_served() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for model in MODELS.iter() {
        let sound = model.to_bytes().unwrap();
        let mut refused = 0;
        for _ in 0..60 {
            let mut bytes = sound.clone();
            bytes[random.random_range(HEADER..sound.len())] = random.random::<u8>() | 0xf0;
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
            match Model::from_bytes("m", &bytes) {
                Ok(model) => {
                    assert!(
                        model
                            .classify(&SAMPLES[0], &Options::default())
                            .unwrap()
                            .confidence
                            .is_finite()
                    );
                    assert_eq!(model.summary().themes.len(), 8);
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 0);
    }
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
