use std::io::Write;

use calltheme::{Reader, read_calls, read_entities};

const A: &str = r#"{"id": "a", "turns": [{"speaker": "client", "text": "j'ai déjà payé, \"}\" ]", "start": 1.5}]}"#;
const B: &str = r#"{"id": "b", "turns": []}"#;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_layout_and_encoding_gives_the_same_calls() {
    let lines = format!("{A}\n{B}\n");
    let expected = read_calls(lines.as_bytes()).unwrap();
    assert_eq!((expected.len(), expected[0].turns[0].start), (2, Some(1.5)));
    let pretty = |call| serde_json::to_string_pretty(call).unwrap();
    for bytes in [
        format!("[{A},{B}]").into_bytes(),
        format!("{A}{B}").into_bytes(),
        format!("\u{feff}\r\n{A}\r\n\r\n{B}").into_bytes(),
        format!("{}\n{}", pretty(&expected[0]), pretty(&expected[1])).into_bytes(),
        serde_json::to_vec_pretty(&expected).unwrap(),
        lines.replace("1.5", "\"1.5\"").replace("speaker", "Speaker").into_bytes(),
        gzip(lines.as_bytes()),
        encoding_rs::WINDOWS_1252.encode(&lines).0.into_owned(),
        format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(
            read_calls(&bytes[..]).unwrap(),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (input, expected) in [
        (" \n".into(), "the input is empty"),
        (format!("{A}\n{{\"turns\": [}}"), "line 2: broken JSON at column 12"),
        (
            "{\n\"turns\": [\n{\"text\": 5}]}".into(),
            "line 3: turns[0].text: invalid type: integer `5`",
        ),
        (r#"{"turns": [{"text": "", "end": "soon"}]}"#.into(), "turns[0].end: invalid value"),
        (r#"{"turns": [{"text": "", "start": -2}]}"#.into(), "line 1: turns[0].start is -2"),
        (r#"{"id": 1}"#.into(), "missing field `turns`"),
        (format!("[{A},\n{B}"), "line 2: broken JSON: the array is never closed"),
    ] {
        let message = read_calls(input.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_broken_call_spoils_no_other() {
    for (input, expected) in [
        (format!("{{\"turns\": [\"\n{A}\n{B}"), [false, true, true]),
        (format!("{A}\nnonsense\n{B}"), [true, false, true]),
        (format!("[{A}, 7, {B}]"), [true, false, true]),
    ] {
        let reader = Reader::default();
        let sound: Vec<bool> = reader
            .records(input.as_bytes())
            .unwrap()
            .map(|record| reader.parse(record.unwrap()).is_ok())
            .collect();
        assert_eq!(sound, expected, "{input}");
    }
}

#[test]
fn a_gzip_bomb_stops_at_the_limit() {
    let message = Reader { limit: Some(1000), ..Reader::default() }
        .call(&gzip(&vec![b' '; 1 << 20]))
        .unwrap_err()
        .to_string();
    assert!(message.contains("limit of 1000 bytes"), "{message}");
}

#[test]
fn gazetteers_take_any_usual_separator() {
    let expected = read_entities(&b"place,Old Market\nline,\"12, night\""[..]).unwrap();
    assert_eq!(expected[1].text, "12, night");
    for text in [
        "Type;Name\r\nplace; Old Market\r\n;\r\nline;12, night",
        "Stops, lines\nname\tnote\ttype\nOld Market\t\tplace\n12, night\tnew\tline\n",
    ] {
        assert_eq!(read_entities(text.as_bytes()).unwrap(), expected);
    }
    assert!(
        read_entities(&b"place,Mill\n,Riverside"[..])
            .unwrap_err()
            .to_string()
            .starts_with("line 2")
    );
}
