use std::fs;

use crate::formats::gzip;
use crate::support::{CALL, ENGLISH, MODELS, Scratch, Server, json_lines, succeed};

#[test]
fn the_demo_answers_from_any_folder() {
    let server = Server::start(&[]);
    let answer = server.post("/v1/classify", CALL).json();
    assert_eq!((&answer["model"], &answer["theme"]), (&"transit".into(), &"lost_and_found".into()));
    assert_eq!(answer, json_lines(&succeed(&["classify", "examples/call.json"]))[0]);
    assert_eq!(answer, server.post("/v1/classify", gzip(CALL.as_bytes())).json());
    assert_eq!(
        server.post("/v1/classify?top=5", CALL).json()["themes"].as_array().unwrap().len(),
        5
    );

    let views = server.post("/v1/views", CALL).json();
    assert_eq!(views.as_object().unwrap().len(), 5);
    assert_eq!(
        (&views["entities"][0]["text"], &views["timing"]["call_length"]),
        (&"38".into(), &9.5.into())
    );

    assert_eq!(
        server.get("/v1/models").json()["models"][0],
        server.get("/v1/models/transit").json()
    );
    assert_eq!([server.get("/healthz").status, server.get("/readyz").status], [200; 2]);
}

#[test]
fn a_batch_keeps_its_order_and_a_bad_call_fails_alone() {
    let body = fs::read_to_string(ENGLISH).unwrap()
        + "{\"id\": \"bad\", \"turns\": [{}]}\n{\"turns\": []}";
    let answers = json_lines(&Server::start(&[]).post("/v1/classify/batch", body).text);
    assert_eq!(answers[..176], json_lines(&succeed(&["classify", ENGLISH])));
    assert_eq!(
        answers[176],
        serde_json::json!({"id": "bad", "error": "line 177: turns[0]: missing field `text`"})
    );
    assert_eq!(answers[177]["abstained"], "no_speech");
}

#[test]
fn every_failure_is_a_problem_that_names_its_cause() {
    let server = Server::start(&[]);
    for (reply, status, expected) in [
        (server.post("/v1/classify", ""), 400, "empty"),
        (server.post("/v1/classify", "{\"turns\": ["), 400, "broken JSON"),
        (server.post("/v1/classify", CALL.repeat(2)), 400, "batch"),
        (server.post("/v1/classify", CALL.replace("1.8", "true")), 422, "turns[0].end"),
        (server.post("/v1/classify", gzip(&vec![b' '; 17 << 20])), 413, "limit"),
        (server.post("/v1/classify?top=x", CALL), 400, "top"),
        (server.post("/v1/classify?min_confidence=2", CALL), 400, "min_confidence"),
        (server.post("/v1/classify?model=nope", CALL), 404, "transit"),
        (server.get("/v1/classify"), 405, "method"),
        (server.get("/v9"), 404, "route"),
    ] {
        assert_eq!(
            (reply.status, reply.content_type.as_str()),
            (status, "application/problem+json"),
            "{}",
            reply.text
        );
        assert!(reply.json()["detail"].as_str().unwrap().contains(expected), "{}", reply.text);
    }
}

#[test]
fn a_folder_of_models_needs_a_name_or_a_default() {
    let scratch = Scratch::new();
    ["a.bin", "b.bin"].iter().for_each(|name| MODELS[0].save(scratch.path(name)).unwrap());
    let server = Server::start(&["--models", &scratch.path("")]);
    assert_eq!(server.post("/v1/classify", CALL).status, 400);
    assert_eq!(server.post("/v1/classify?model=a", CALL).json()["model"], "a");
    let server = Server::start(&["--models", &scratch.path(""), "--default-model", "b"]);
    assert_eq!(server.post("/v1/classify", CALL).json()["model"], "b");
}

#[test]
fn the_openapi_document_is_current() {
    let path = "openapi/openapi.json";
    let served = format!("{:#}\n", Server::start(&[]).get("/openapi.json").json());
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(path, &served).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == served,
        "run `UPDATE_OPENAPI=1 cargo test openapi`"
    );
}

#[test]
fn likely_slips_are_refused_or_pointed_out() {
    let server = Server::start(&[]);
    let answer =
        |query| server.post(&format!("/v1/classify?{query}"), "my card and my fare").json();
    assert_eq!(answer("min-confidence=1"), answer("min_confidence=1"));
    assert!(answer("topp=1")["warnings"][0].as_str().unwrap().contains("query parameter"));
    for (body, advice) in [
        (
            "Calls of December;;\n;;\nRef;What was said;Why\n1;my bag;lost\n2;my fare;fares\n",
            "text-column",
        ),
        ("WEBVTT00:01.000 --> 00:02.000I lost my bag", "--data-binary"),
    ] {
        let refused = server.post("/v1/classify", body);
        assert!(refused.status == 422 && refused.text.contains(advice), "{}", refused.text);
    }
    assert_eq!(server.post("/v1/convert", "N° appel;Texte\n7;mon sac").json()["id"], "7");
    assert!(server.get("/v2/nope").json()["error"].is_string());
}
