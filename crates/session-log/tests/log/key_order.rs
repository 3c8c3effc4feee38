//! The order of keys that the crate keeps, whether or not `serde_json` has `preserve_order`.

use bridle_session_log::{
    Block, Body, Encoding, Event, Header, Log, Message, Role, Source, Transcript, generate,
};
use serde_json::json;

use crate::write;

const HEADER: &str = r#"{"type":"session","version":0,"id":"s","createdAt":0,"delegationDepth":0}"#;

#[test]
fn a_calls_arguments_are_read_in_the_models_order() {
    let call = Block::tool_call("c", "edit", r#"{"path":"a\nb","edits":[{"old":1.0,"new":null}]}"#);
    let message = Message::new("m", Role::Assistant, vec![call], Source::new("model"));
    let entries = Transcript::new().apply(&Event::reply(4, 0, 0, (1, 1), &message));
    assert_eq!(entries[0].readable_text(), "path: a\nb\nedits:\n  - old: 1.0\n    new: null");
}

#[test]
fn a_repair_keeps_the_order_in_a_row_of_an_early_host_and_starts_its_own_rows_with_the_type() {
    let call = r#"[{"type":"tool-call","name":"ls","id":"c","arguments":"{}"}]"#;
    let row = |seq, kind, data: &str, more| {
        format!(r#"{{"type":"{kind}","time":0,"seq":{seq},"data":{data}{more}}}"#)
    };
    let appended = r#","surfaceOp":"append""#;
    let provenance = r#"{"provider":"p","model":"m"}"#;
    let early = format!(r#"{{"turn":1,"step":1,"content":{call},"provenance":{provenance}}}"#);
    let rows = [
        HEADER.to_owned(),
        row(0, "turn/start", r#"{"turn":1}"#, ""),
        row(1, "step/start", r#"{"turn":1,"step":1}"#, ""),
        row(2, "assistant/message", &early, appended),
        row(3, "step/end", r#"{"turn":1,"step":1}"#, ""),
    ];
    let (_, mended) = Log::from_bytes((rows.join("\n") + "\n").as_bytes()).repaired().unwrap();
    let mended = String::from_utf8(mended.unwrap()).unwrap();
    let lines: Vec<_> = mended.lines().collect();

    let source = r#"{"provider":"p","model":"m","kind":"model"}"#;
    let message = format!(
        r#"{{"id":"legacy-message:s:2","role":"assistant","content":{call},"source":{source}}}"#
    );
    let modern = format!(r#"{{"turn":1,"step":1,"message":{message}}}"#);
    assert_eq!(lines[..3], rows[..3]);
    assert_eq!(lines[3], row(2, "assistant/message", &modern, appended));
    assert!(lines[5].starts_with(r#"{"type":"tool/result","seq":4,"#), "{mended}");
}

#[test]
fn every_written_row_starts_with_its_type() {
    let delta = |seq| {
        let chunk = json!({ "type": "text-delta", "index": 0, "text": "a" });
        let data = json!({ "turn": 1, "step": 1, "chunk": chunk });
        Event::new(seq, 0, Body::new("assistant/chunk", data))
    };
    let packed = write(&Header::new(0, "s", 0), &[0, 1, 2].map(delta), Encoding::Plain, 3);
    let packed = String::from_utf8(packed).unwrap();
    assert!(packed.contains("\n{\"type\":\"text-chunks\","), "{packed}");

    let session = generate::session(1, 4);
    let text = write(&session.header, &session.events, Encoding::Plain, 20);
    assert!(String::from_utf8(text).unwrap().lines().all(|row| row.starts_with(r#"{"type":""#)));
}
