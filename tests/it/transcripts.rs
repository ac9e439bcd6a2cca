//! Transcripts as recognisers and people write them. Each fixture is the same short call, and its
//! name begins with its format.

use std::fs;

use calltheme::{Call, Columns, Format, Model, Options, Reader, RoleSource, read_calls};
use proptest::prelude::*;

use crate::support::{SAMPLES, Server, json_lines, seeded, succeed};

const FOLDER: &str = "tests/fixtures/transcripts";

fn fixtures() -> Vec<(String, String)> {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = paths
        .map(|path| {
            (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(&path).unwrap())
        })
        .collect();
    all.sort();
    all
}

fn read(text: impl AsRef<[u8]>) -> Call {
    Reader::default().call(text.as_ref()).unwrap()
}

fn turns(text: &str) -> Vec<String> {
    read(text)
        .turns
        .iter()
        .map(|turn| format!("{}|{}", turn.speaker.as_deref().unwrap_or_default(), turn.text))
        .collect()
}

#[test]
fn every_format_gives_each_word_once_in_order_of_time() {
    assert_eq!(fixtures().len(), 25);
    for (name, text) in fixtures() {
        let call = read(&text);
        assert_eq!(serde_json::json!(call.source.format), name.split('.').next().unwrap());
        let [a, b, c] = &call.turns[..] else { panic!("{name}: {call:?}") };
        assert_eq!(
            [&a.text, &b.text, &c.text],
            ["How can I help?", "J'ai déjà payé.", "Sorry."],
            "{name}"
        );
        assert!(a.speaker == c.speaker && a.speaker != b.speaker, "{name}");
        let is_timed = !["azure-conversation.json", "csv.calls.csv"].contains(&name.as_str());
        assert_eq!(
            [a.start, b.start, c.start],
            [0.0, 1.5, 3.5].map(|start| is_timed.then_some(start)),
            "{name}"
        );
        assert!(c.end.is_none_or(|end| end == 4.0), "{name}");
        assert_eq!(call.source.warnings.len(), usize::from(name.contains("copied")), "{name}");
    }
}

#[test]
fn how_a_file_was_saved_moves_no_score() {
    let model = Model::demo().unwrap();
    for (name, text) in fixtures() {
        let plain = read(&text);
        let expected = model.classify(&plain, &Options::default()).unwrap();
        for saved in [
            format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('é', "e\u{301}").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        ] {
            assert_eq!(
                model.classify(&read(saved), &Options::default()).unwrap(),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn the_server_and_the_commands_read_alike() {
    let server = Server::start(&[]);
    let converted = json_lines(&succeed(&["convert", FOLDER]));
    for (((name, text), answer), call) in
        fixtures().iter().zip(json_lines(&succeed(&["classify", FOLDER]))).zip(converted)
    {
        let served = server.post("/v1/classify", text).json();
        assert_eq!(
            (&served["themes"], &served["input"]),
            (&answer["themes"], &answer["input"]),
            "{name}"
        );
        assert_eq!(
            server.post("/v1/classify", call.to_string()).json()["themes"],
            answer["themes"],
            "{name}"
        );
    }
}

#[test]
fn a_silent_call_is_valid() {
    for text in [
        r#"{"results": {"transcripts": [{"transcript": ""}], "items": []}}"#,
        r#"{"results": {"channels": [{"alternatives": [{"transcript": "", "words": []}]}]}}"#,
        r#"{"audio_url": "u", "status": "completed", "text": null, "words": []}"#,
        r#"{"totalBilledTime": "15s"}"#,
        r#"{"results": []}"#,
        r#"{"recognizedPhrases": []}"#,
        r#"{"segments": [], "text": ""}"#,
        r#"{"Transcript": [], "Participants": []}"#,
        r#"{"entries": []}"#,
        "WEBVTT\n",
    ] {
        assert_eq!(read(text).turns, [], "{text}");
    }
}

#[test]
fn what_is_not_a_transcript_is_never_read_as_text() {
    let laughs = r#"<?xml version="1.0"?><!DOCTYPE Trans [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><Trans><Turn>&b;</Turn></Trans>"#;
    for (text, expected) in [
        (r#"{"audio_url": "u", "status": "processing"}"#, "not finished"),
        (r#"{"TranscriptionJob": {"TranscriptionJobStatus": "FAILED"}}"#, "FAILED"),
        (r#"{"err_code": "x", "err_msg": "bad audio"}"#, "bad audio"),
        (r#"{"name": "op", "done": false}"#, "done is false"),
        (r#"{"parties": [], "dialog": [{"type": "recording"}]}"#, "no transcript"),
        (r#"{"conversation": "I lost my bag"}"#, "unknown shape"),
        (r#"{"results": [{"title": "a search"}]}"#, "unknown shape"),
        (r#"{"segments": [{"start": 0}]}"#, "segments[0]: missing field `text`"),
        ("\"hello\"", "single value"),
        ("```json\n{\"turns\": []}\n```", "line 2: JSON begins here"),
        ("<html><body>502</body></html>", "root is <html>"),
        ("RIFF\0\0\0\0WAVE", "not text"),
        ("ref,notes\n1,lost bag\n2,late bus", "no column is named \"text\""),
        ("speaker,text\nagent,well, hello", "line 2: the row: it has more cells"),
        ("speaker,text\nagent,\"hello\ncustomer,hi\n", "line 2: the row: a quote opens"),
        ("speaker,start,text\nagent,soon,hello", "line 2: start"),
        ("1\n00:00:01,000 --> 00:00:xx\nhello", "line 2: the cue"),
        (laughs, "not expanded"),
        (&"a\n".repeat(1_000_001), "limit of 1000000 lines"),
        (&format!("<Trans>{}", "<a>".repeat(100_000)), "nested"),
        (&"{\"results\":".repeat(100_000), "broken JSON"),
        (&"[".repeat(100_000), "line 1"),
    ] {
        let message = read_calls(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_colon_is_not_always_a_label() {
    assert_eq!(
        turns("Agent: hi\nError code: 5\n10:30 it said\nCaller: ok"),
        ["Agent|hi Error code: 5 10:30 it said", "Caller|ok"]
    );
    assert_eq!(turns("Problem: my bag, it is lost"), ["|Problem: my bag, it is lost"]);
    assert_eq!(turns("Hello, message me\nwell, no"), ["|Hello, message me", "|well, no"]);
    assert_eq!(turns("Agent: HelloCustomer: my bag"), ["Agent|Hello", "Customer|my bag"]);
    assert_eq!(
        turns("1\n0:01,0 --> 0:02,0\n[speaker 0]\nOne\n\n2\n0:02,0 --> 0:03,0\n42\n"),
        ["speaker 0|One", "speaker 0|42"]
    );
}

#[test]
fn tables_are_grouped_and_their_times_settled() {
    let calls = read_calls(&b"conversation_id,speaker,date_time,text\na,agent,1/5/26 23:59:58,Hi\nb,client,,Yo\na,client,2/5/26 0:00:03,Bag"[..]).unwrap();
    assert_eq!((calls.len(), calls[0].turns[1].start), (2, Some(5.0)));
    assert_eq!(read("start\tend\ttext\n0\t1200\tlost my bag").turns[0].end, Some(1.2));
    assert_eq!(read("id,speaker,text\n1,agent,Hi\n2,client,Bag").turns.len(), 2);

    let columns =
        Columns { text: Some("Notes".into()), theme: Some("why".into()), ..Columns::default() };
    let calls = Reader { columns, ..Reader::default() }
        .calls(&b"why,notes\nlost,my bag\nlate,my bus"[..])
        .unwrap();
    assert_eq!((calls.len(), calls[1].theme.as_deref()), (2, Some("late")));
    let forced = Reader { format: Some(Format::PlainText), ..Reader::default() };
    assert_eq!(forced.call(b"speaker,text").unwrap().turns[0].text, "speaker,text");
}

#[test]
fn roles_are_inferred_unless_the_request_names_the_agent() {
    let model = Model::demo().unwrap();
    let transfer = "spk_1: I left my bag on the bus and I need it.\nspk_0: I'll put you through to lost property.\n\
                    spk_2: Good morning, how can I help you?\nspk_1: My bag is red.";
    let roles = |agent: Option<&str>| {
        let call = Reader { agent: agent.map(Into::into), ..Reader::default() }
            .call(transfer.as_bytes())
            .unwrap();
        let answer = model.classify(&call, &Options::default()).unwrap();
        (
            answer.input.roles,
            model.views(&call).unwrap().agent_words[0].clone(),
            answer.warnings.iter().any(|warning| warning.contains("`agent`")),
        )
    };
    assert_eq!(roles(None), (RoleSource::Inferred, "i'll".into(), false));
    assert_eq!(roles(Some("SPK_1")), (RoleSource::Given, "i".into(), false));
    assert_eq!(roles(Some("spk_9")), (RoleSource::Inferred, "i'll".into(), true));
}

#[test]
fn roles_are_learned_when_no_call_names_them() {
    let mut calls = SAMPLES.clone();
    calls
        .iter_mut()
        .flat_map(|call| &mut call.turns)
        .for_each(|turn| turn.speaker = turn.speaker.as_ref().map(|name| name.len().to_string()));
    let model = crate::support::train(&calls, crate::support::with(calltheme::Method::Linear));
    let right =
        calls.iter().zip(&*SAMPLES).filter(|(a, b)| model.views(a) == model.views(b)).count();
    assert!(right >= 170, "{right}");
}

#[test]
fn damaged_files_never_panic() {
    let (fixtures, model) = (fixtures(), Model::demo().unwrap());
    let edit = (any::<prop::sample::Index>(), 0..9usize, "[-:,;.<>\\[\\]{}\"&*é0-9\n ]{0,3}");
    proptest!(seeded(2000), |(file in 0..fixtures.len(), edits in prop::collection::vec(edit, 1..4))| {
        let mut bytes = fixtures[file].1.clone().into_bytes();
        for (at, length, new) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), new.bytes());
        }
        for call in read_calls(&bytes[..]).unwrap_or_default() {
            prop_assert!(model.classify(&call, &Options::default()).unwrap().confidence.is_finite());
        }
    });
}

#[test]
fn speech_and_speakers_survive_untidy_text() {
    assert_eq!(
        turns("Call transcript\nI lost my bag\nAgent: Where?"),
        ["|I lost my bag", "Agent|Where?"]
    );
    let cues = "WEBVTT\n\n0:01.0 --> 0:02.0\n+1 555 123 4567: Hi\n\n0:02.0 --> 0:03.0\nMaria de la Cruz (she/her): Yes";
    assert_eq!(turns(cues), ["+1 555 123 4567|Hi", "Maria de la Cruz (she/her)|Yes"]);
    for text in [
        "[2026-01-15 10:00:00] Agent: Hi\n[2026-01-15 10:01:00] Client: Bag",
        "10:00 AM Agent: Hi\n10:01 AM Client: Bag",
        "[23:59:30] Agent: Hi\n[00:00:30] Client: Bag",
        "Agent  0:01\nHi\n\nClient  1:01\nBag",
        "sender,time,message\nAgent,23:59:30,Hi\nClient,00:00:30,Bag",
    ] {
        let starts: Vec<f64> = read(text).turns.iter().flat_map(|turn| turn.start).collect();
        assert_eq!(
            (turns(text), starts[1] - starts[0]),
            (vec!["Agent|Hi".into(), "Client|Bag".into()], 60.0),
            "{text}"
        );
    }
    assert_eq!(turns(r#"{"segments": [{"start": NaN, "text": "38"}]}"#), ["|38"]);
    let word = |tag| {
        format!(r#"{{"alternatives": [{{"words": [{{"word": "hi", "speakerTag": {tag}}}]}}]}}"#)
    };
    assert_eq!(
        turns(&format!(r#"{{"results": [{}, {}, {{"alternatives": [{{}}]}}]}}"#, word(0), word(1))),
        ["1|hi"]
    );
}

#[test]
fn rows_are_neither_merged_nor_split_nor_lost() {
    for (table, turns) in [
        (
            "Call Ref,Start Time,Handler,Transcript\nA1,10:00:00,Jo,bag\nA2,11:00:00,Al,fare",
            &[1, 1][..],
        ),
        ("Queue,Timestamp,Transcript\nx,10:00:00,bag\nx,11:00:00,fare", &[1, 1]),
        ("Ticket No,Speaker,Text\n1,agent,hi\n1,client,bag\n2,client,fare", &[2, 1]),
        ("call_id,who_spoke,text\n1,a,hi\n1,b,bag", &[2]),
    ] {
        assert_eq!(
            read_calls(table.as_bytes())
                .unwrap()
                .iter()
                .map(|call| call.turns.len())
                .collect::<Vec<_>>(),
            turns,
            "{table}"
        );
    }
    let reader = Reader::default();
    let records = reader.records(&b"id,text\n1,bag\n2,how much, please\n3,fare"[..]).unwrap();
    assert_eq!(
        records.map(|record| reader.parse(record.unwrap()).is_ok()).collect::<Vec<_>>(),
        [true, false, true]
    );
}

/// Each case has a file, and the `speaker|text|start` of its turns.
#[test]
fn the_rarer_forms_of_each_format_lose_nothing() {
    for case in json_lines(include_str!("../fixtures/variations.jsonl")) {
        let file = case["file"].as_str().map_or(case["file"].to_string(), str::to_owned);
        let starts = read(&file).turns.into_iter().map(|turn| turn.start.map(|at| at.to_string()));
        let found = turns(&file).into_iter().zip(starts);
        let found = found.map(|(turn, start)| format!("{turn}|{}", start.unwrap_or_default()));
        assert_eq!(case["turns"], serde_json::json!(Vec::from_iter(found)), "{file}");
    }
    let mail = r#"{"parties": [], "dialog": [{"type": "text", "mediatype": "multipart/mixed", "body": "--b"}]}"#;
    assert!(read_calls(mail.as_bytes()).unwrap_err().to_string().contains("dialog[0].body"));
}
