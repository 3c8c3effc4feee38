use std::fs;

use bridle_versions::predecessor::{Request, timeline};
use bridle_versions::{Cascade, Operation, Store};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::log::Log;

fn record(parent: &str, time: i64) -> Value {
    let effect = json!({
        "operation": "retry",
        "cascade": "truncate",
        "targetTurn": 1,
        "targetEventSeq": 9999,
        "id": format!("effect-{time}"),
    });
    json!({ "effect": effect, "inverseSessionId": parent, "time": time })
}

#[test]
fn an_import_builds_the_tree_once_even_if_a_child_is_dated_first() {
    let folder = tempdir().unwrap();
    let (store, path) = (Store::new(folder.path().join("ours")), folder.path().join("theirs.json"));
    assert_eq!(store.import(&path).unwrap(), 0);
    let records = json!({ "session": record("root", 5), "leaf": record("session", 3) });
    fs::write(&path, records.to_string()).unwrap();
    assert_eq!((store.import(&path).unwrap(), store.import(&path).unwrap()), (2, 0));

    let transcript = Log::default().ask("A").transcript();
    let reply = timeline(&transcript, store.tree("session").unwrap().as_ref());
    let retried = |session: &str, parent: &str, time: i64, depth: u8| {
        json!({
            "sessionId": session, "parentSessionId": parent, "inverseSessionId": parent,
            "effectId": format!("effect-{time}"), "createdAt": time, "depth": depth,
            "current": depth == 1, "onCurrentEffectPath": depth == 1,
            "operation": "retry", "cascade": "truncate", "targetTurn": 1,
        })
    };
    let expected = json!({
        "sessionId": "session",
        "messages": [{
            "key": "4:0", "turn": 1, "eventSeq": 4, "blockIndex": 0,
            "kind": "user", "text": "A", "time": 1, "open": true,
        }],
        "retryableTurns": [{ "turn": 1, "userEventSeq": 4, "preview": "A", "time": 1, "open": true }],
        "versions": [
            { "sessionId": "root", "createdAt": 5, "depth": 0, "current": false, "onCurrentEffectPath": true },
            retried("session", "root", 5, 1),
            retried("leaf", "session", 3, 2),
        ],
        "undoStack": ["root"],
        "redoSessionIds": ["leaf"],
    });
    assert_eq!(reply, expected);
}

#[test]
fn a_damaged_import_names_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("theirs.json");
    fs::write(&path, "{\"session\": {").unwrap();
    let error = Store::new(folder.path()).import(&path).unwrap_err();
    assert_eq!(error.code(), "import-failed");
    assert!(error.to_string().contains("theirs.json: EOF"), "{error}");
}

#[test]
fn requests_name_messages_by_position() {
    let transcript = Log::chat(&["A", "B"]).transcript();
    let read = |body| serde_json::from_value::<Request>(body).unwrap().into_operation(&transcript);
    let retry = Operation::Retry { message_id: "B".into(), cascade: Cascade::Preserve };
    assert_eq!(
        read(json!({ "action": "retry", "turn": 2, "cascade": "preserve" })).unwrap(),
        retry
    );
    assert_eq!(read(json!({ "action": "reroll", "extra": 1 })).unwrap(), Operation::Reroll);
    let unknown = read(json!({ "action": "retry", "turn": 3, "cascade": "truncate" }));
    assert_eq!(unknown.unwrap_err().code(), "unknown-turn");
    assert!(serde_json::from_value::<Request>(json!({ "action": "retry", "turn": 2 })).is_err());
}
