//! The model keeps whatever it is given.

use bridle_session_log::{Body, Event, Message, SurfaceOp};
use serde_json::{Value, json};

fn round_trip(stored: Value) -> Event {
    let event: Event = serde_json::from_str(&stored.to_string()).unwrap();
    assert_eq!(json!(event), stored);
    event
}

#[test]
fn unknown_members_and_blocks_are_kept_at_every_depth() {
    let event = round_trip(json!({
        "type": "assistant/message", "seq": 7, "time": 9, "later": 1, "ignorable": false,
        "surfaceOp": { "op": "replace", "startSeq": 5, "endSeq": 2 }, "sourceEventSeqs": [5, 2],
        "data": { "turn": 1, "step": 1, "later": [1.5], "message": {
            "id": "m", "role": "oracle", "later": null, "source": { "kind": "model", "later": {} },
            "content": [{ "type": "text", "text": "hi", "later": 2 }, { "type": "song" }, { "type": "text" }],
        }},
    }));
    assert_eq!(event.message().unwrap().text(), "hi");
    assert_eq!(event.surface_op, Some(SurfaceOp::Replace { start: 5, end: 2, seq_keys: true }));
}

#[test]
fn unknown_types_and_misshapen_data_are_kept_whole() {
    for kind in ["acme/note", "turn/start"] {
        let stored = json!({ "type": kind, "seq": 0, "time": 0, "data": [1], "ignorable": true });
        assert!(matches!(round_trip(stored).body, Body::Other { .. }));
    }
}

#[test]
fn a_notice_names_its_plugin_in_every_format() {
    for format in 0..=4 {
        let notice = Message::notice(format, "timer", "n", "Time is up.");
        assert_eq!(notice.source.plugin_name(), Some("timer"));
        assert_eq!(notice.source.kind == "plugin", format < 4);
        assert!(!notice.is_human());
    }
}
