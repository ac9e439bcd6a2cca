//! The server under limits, keys, reloads and signals.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::server::{eventually, hear};
use crate::support::{CALL, MODELS, Scratch, Server, run};

fn head(path: &str, length: usize, more: &str) -> String {
    format!(
        "POST {path} HTTP/1.1\r\nhost: x\r\nconnection: close\r\ncontent-length: {length}\r\n{more}\r\n"
    )
}

fn post(server: &Server, path: &str, more: &str, body: &str) -> String {
    hear(server.send(&(head(path, body.len(), more) + body)))
}

#[test]
fn past_a_limit_of_size_comes_a_413() {
    let server = Server::start(&["--max-body-bytes", "1000", "--max-batch-calls", "2"]);
    assert!(hear(server.send(&head("/v1/classify", 1001, ""))).contains("limit of 1000 bytes"));
    let unread = "POST /v1/classify?model=x HTTP/1.1\r\nhost: x\r\ncontent-length: 9\r\n\r\n";
    assert!(hear(server.send(unread)).contains("connection: close"));
    assert_eq!(server.post("/v1/classify", vec![b' '; 4 << 20]).status, 413);
    assert_eq!(
        [2, 3].map(|calls| server.post("/v1/classify/batch", CALL.repeat(calls)).status),
        [200, 413]
    );
}

#[test]
fn slow_clients_get_a_408_and_idle_ones_are_closed() {
    let server =
        Server::start(&["--header-timeout", "0.3", "--body-timeout", "0.3", "--idle-timeout", "2"]);
    let probe = "GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n";
    let [silent, headers, body, idle] =
        ["", "POST /v1/cl", &head("/v1/classify", 9, ""), probe].map(|text| server.send(text));
    for (stream, expected) in [
        (silent, "the headers did not"),
        (headers, "the headers did not"),
        (body, "the body did not"),
    ] {
        let reply = hear(stream);
        assert!(reply.starts_with("HTTP/1.1 408") && reply.contains(expected), "{reply}");
    }
    assert!(hear(idle).ends_with("{\"status\":\"ok\"}"));
}

#[test]
fn overload_gets_a_503_while_probes_and_recovery_work() {
    let server = Server::start(&["--max-connections", "2"]);
    let held = [server.send(""), server.send("")];
    let refusal = post(&server, "/v1/classify", "", CALL);
    assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("retry-after: 1"), "{refusal}");
    assert_eq!(server.get("/healthz").status, 200);
    drop(held);
    eventually(|| server.post("/v1/classify", CALL).status == 200);

    let server = Server::start(&["--max-bytes-in-flight", "100000"]);
    let large = CALL.to_owned() + &" ".repeat(80_000);
    let held = server.send(&(head("/v1/classify", 90_000, "") + &large));
    eventually(|| {
        server
            .get("/metrics")
            .text
            .lines()
            .any(|line| line.starts_with("calltheme_bytes_in_flight 6"))
    });
    assert_eq!(
        [server.post("/v1/classify", &large).status, server.post("/v1/classify", CALL).status],
        [503, 200]
    );
    drop(held);
    eventually(|| server.post("/v1/classify", &large).status == 200);
}

#[test]
fn only_loopback_and_probes_need_no_key() {
    assert!(
        run(&["serve", "--listen", "0.0.0.0:0", "--api-key", " "], "")
            .err
            .contains("CALLTHEME_API_KEY")
    );
    let server = Server::start(&["--api-key", "old,new"]);
    for (key, status) in [("old", "200"), ("new", "200"), ("ne", "401"), ("", "401")] {
        assert_eq!(
            &post(&server, "/v1/classify", &format!("authorization: Bearer {key}\r\n"), CALL)
                [9..12],
            status
        );
    }
    assert_eq!(
        ["/readyz", "/v2/health/live", "/metrics", "/v1/models"]
            .map(|path| server.get(path).status),
        [200, 200, 401, 401]
    );
    assert!(run(&["health", "--listen", &server.url[7..]], "").succeeded);
}

#[test]
fn models_swap_through_links_and_a_bad_one_changes_nothing() {
    let scratch = Scratch::new();
    // The layout of a Kubernetes volume.
    let publish = |release: &str, bytes: &[u8]| {
        fs::create_dir(scratch.path(release)).unwrap();
        fs::write(scratch.path(&format!("{release}/m.bin")), bytes).unwrap();
        symlink(release, scratch.path("..next")).unwrap();
        fs::rename(scratch.path("..next"), scratch.path("..data")).unwrap();
    };
    symlink("..data/m.bin", scratch.path("m.bin")).unwrap();
    publish("..0", b"rubbish");
    assert!(
        run(&["serve", "--listen", "127.0.0.1:0", "--models", &scratch.path("")], "")
            .err
            .contains("not a calltheme model")
    );

    publish("..1", &MODELS[1].to_bytes().unwrap());
    let server = Server::start(&["--models", &scratch.path(""), "--reload-interval", "0.05"]);
    let version = || server.post("/v1/classify", CALL).json()["model_version"].clone();
    publish("..2", &MODELS[2].to_bytes().unwrap());
    eventually(|| version() == MODELS[2].version());

    publish("..3", &MODELS[1].to_bytes().unwrap()[..1000]);
    eventually(|| {
        server.get("/metrics").text.contains("calltheme_bad_model_files 1")
            && server.log().contains("cut short")
    });
    MODELS[3].save(scratch.path("other.bin")).unwrap();
    eventually(|| server.get("/v1/models/other").status == 200);
    assert_eq!(version(), MODELS[2].version());

    fs::remove_file(scratch.path("other.bin")).unwrap();
    server.signal("HUP");
    eventually(|| server.get("/v1/models/other").status == 404);
}

#[test]
fn sigterm_fails_readiness_and_finishes_what_is_in_flight() {
    let mut server = Server::start(&["--drain-delay", "2"]);
    let mut in_flight = server.send(&head("/v1/classify", CALL.len(), ""));
    server.signal("TERM");
    eventually(|| server.get("/readyz").status == 503);
    assert_eq!(server.post("/v1/classify", CALL).status, 200);
    eventually(|| std::net::TcpStream::connect(&server.url[7..]).is_err());
    in_flight.write_all(CALL.as_bytes()).unwrap();
    assert!(hear(in_flight).contains("lost_and_found"));
    assert!(server.wait().success());
}

#[test]
fn logs_and_metrics_carry_ids_and_never_a_transcript() {
    let server = Server::start(&["--log", "trace", "--log-format", "json"]);
    let valid = CALL.replace("bag", "zqmarker").replace("c-17", "zqmarker");
    for body in
        [&valid, r#"{"turns": "zqmarker"}"#, "{zqmarker", r#"{"zqmarker": 1}"#, "<?xml?><zqmarker>"]
    {
        for path in [
            "/v1/classify?explain",
            "/v1/classify/batch",
            "/v1/views",
            "/v1/classify?model=zqmarker",
            "/zqmarker",
            "/v2/models/zqmarker/infer",
        ] {
            server.post(path, body);
        }
    }
    let trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let reply = post(
        &server,
        "/v1/classify",
        &format!("x-request-id: last-1\r\ntraceparent: {trace}\r\n"),
        CALL,
    );
    assert!(reply.contains("x-request-id: last-1") && reply.contains(trace));
    eventually(|| {
        server.log().contains(&format!(r#""request_id":"last-1","traceparent":"{trace}""#))
    });

    let metrics = server.get("/metrics").text;
    assert!(
        metrics.contains(r#"calltheme_themes_total{model="transit",theme="lost_and_found"} 3"#),
        "{metrics}"
    );
    assert!(metrics.contains(r#"calltheme_requests_total{route="unknown",status="404"} 5"#));
    assert!(!(metrics + &server.log()).contains("zqmarker"));
}

#[test]
fn kserve_gives_the_same_answers() {
    let server = Server::start(&[]);
    let expected = server.post("/v1/classify", CALL).json();
    let request = |data| {
        json!({"id": "r1", "inputs": [{"name": "call", "shape": [2], "datatype": "BYTES", "data": data}]}).to_string()
    };
    let path = format!(
        "/v2/models/transit/versions/{}/infer",
        expected["model_version"].as_str().unwrap()
    );
    let reply = server.post(&path, request(json!([[CALL], ["how much is a ticket"]]))).json();
    assert_eq!(
        (&reply["id"], &reply["outputs"][0]["data"]),
        (&json!("r1"), &json!(["lost_and_found", "fares"]))
    );
    assert_eq!(reply["outputs"][2]["shape"], json!([2, 8]));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(reply["outputs"][3]["data"][0].as_str().unwrap())
            .unwrap(),
        expected
    );

    assert!(
        server.post(&path, request(json!([CALL, "{"]))).json()["error"]
            .as_str()
            .unwrap()
            .contains("data[1]")
    );
    assert_eq!(server.get("/v2/models/transit").json()["inputs"][0]["name"], "call");
    assert_eq!(
        ["/v2", "/v2/models/transit/ready", "/v2/models/transit/versions/0"]
            .map(|path| server.get(path).status),
        [200, 200, 404]
    );
}
