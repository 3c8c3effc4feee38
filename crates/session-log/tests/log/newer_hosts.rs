//! DSH adds to its newest format without raising the number, and a repair must harm none of that.

use bridle_session_log::{Effect, Encoding, Header, Log, Outcome, Verdict, generate};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::run::dsh_log;
use crate::{read, store, write};

/// A log of `format` in which `events` follow a finished session. They get their seqs here.
fn log_with(format: u32, edit_header: impl FnOnce(&mut Header), events: &[Value]) -> Stored {
    let mut session = generate::session(1, format);
    edit_header(&mut session.header);
    let mut bytes = write(&session.header, &session.events, Encoding::Plain, 9);
    for (event, seq) in events.iter().zip(session.events.len()..) {
        let mut event = event.clone();
        (event["seq"], event["time"]) = (seq.into(), 1.into());
        bytes.extend(format!("{event}\n").bytes());
    }
    let home = tempfile::tempdir().unwrap();
    let path = store(home.path(), &session.header, Encoding::Plain, &bytes);
    Stored { home, path, bytes }
}

struct Stored {
    home: TempDir,
    path: String,
    bytes: Vec<u8>,
}

impl Stored {
    fn run(&self, command: &str, flags: &[&str]) -> crate::run::Run {
        dsh_log(self.home.path(), &[&[command, "generated-1"], flags].concat())
    }

    fn is_untouched(&self) -> bool {
        std::fs::read(&self.path).unwrap() == self.bytes
    }
}

fn event(kind: &str, data: Value) -> Value {
    json!({ "type": kind, "data": data })
}

fn message_from(source: Value) -> Value {
    let content = json!([{ "type": "text", "text": "hi", "lang": "en" }, { "type": "hologram" }]);
    let data =
        json!({ "id": source["kind"], "role": "user", "content": content, "source": source });
    json!({ "type": "user/message", "data": data, "surfaceOp": "append" })
}

#[test]
fn what_later_releases_added_is_sound_and_left_alone() {
    let events = [
        event("workspace-root/change", json!({ "cwd": "/workspace" })),
        event("team/mode", json!({ "enabled": true })),
        event("action-cards/decision", json!({ "cardId": "c", "action": "x", "phase": "done" })),
        event("agent/retry", json!({})),
        event("subagent-name/bound", json!({})),
        event("environment/change", json!({})),
        event("plan/mode", json!({ "active": false, "addedLater": 1 })),
        message_from(json!({ "kind": "im", "form": "relay" })),
        message_from(json!({ "kind": "todo-reminder" })),
        message_from(json!({ "kind": "user", "addedLater": 1 })),
    ];
    let log = log_with(4, |header| header.origin = Some("side".into()), &events);

    let (check, repair) = (log.run("check", &[]), log.run("repair", &["--write"]));
    assert_eq!((check.code, repair.code), (0, 0), "{}", check.out);
    assert!(check.out.contains("0.2.1 won't open it"), "{}", check.out);
    assert!(log.is_untouched());

    let shown = log.run("show", &["--json"]).json();
    let entries = shown["entries"].as_array().unwrap().iter();
    let added = entries.filter(|entry| entry["text"] == "hi\n[hologram]");
    let kinds: Vec<_> = added.map(|entry| &entry["kind"]).collect();
    assert_eq!(kinds, ["user", "context", "user"]);

    // Mending something else keeps all of them as they were.
    let (_, mended) = Log::from_bytes([&log.bytes[..], b"{\"ty"].concat()).repaired().unwrap();
    assert_eq!(mended.unwrap(), log.bytes);
}

#[test]
fn an_older_format_has_none_of_those_additions() {
    let logs = [
        log_with(3, |header| header.origin = Some("side".into()), &[]),
        log_with(3, |_| {}, &[event("team/mode", json!({ "enabled": true }))]),
    ];
    for log in logs {
        assert_eq!(Log::at(&log.path).check().unwrap().verdict(), Verdict::Refused);
    }
}

#[test]
fn anything_unknown_is_read_and_never_repaired_even_beside_real_damage() {
    let with = |key: &str, value: Value| {
        let mut message = message_from(json!({ "kind": "user" }));
        message[key] = value;
        message
    };
    let seq = generate::session(1, 4).events.len();
    let mut summary = with("surfaceOp", json!({ "op": "replace", "startSeq": seq, "endSeq": seq }));
    summary["sourceEventSeqs"] = json!([seq]);
    let logs = [
        log_with(4, |header| header.origin = Some("dream".into()), &[]),
        log_with(4, |header| drop(header.extra.insert("tenant".into(), 1.into())), &[]),
        log_with(4, |_| {}, &[event("future/thing", json!({}))]),
        log_with(4, |_| {}, &[with("author", json!("a"))]),
        log_with(4, |_| {}, &[with("surfaceOp", json!({ "op": "insert" })), summary.clone()]),
        log_with(4, |_| {}, &[with("type", json!("future/message")), summary]),
    ];
    for log in logs {
        let check = log.run("check", &["--json"]);
        assert_eq!((check.code, &check.json()["verdict"]), (1, &json!("unknown")), "{}", check.out);
        for command in ["list", "show", "summary"] {
            let run = log.run(command, &[]);
            assert_eq!((run.code, &*run.err), (0, ""), "{command} after {}", check.out);
        }
        assert_eq!(log.run("repair", &["--write"]).code, 1);
        assert!(log.is_untouched(), "{}", check.out);

        let (repair, mended) =
            Log::from_bytes([&log.bytes[..], b"{\"ty"].concat()).repaired().unwrap();
        assert_eq!((repair.outcome, mended), (Outcome::Refused, None));
        assert!(repair.remaining.iter().all(|fault| fault.effect == Effect::Unknown));
    }
}

#[test]
fn an_unknown_type_is_skipped_only_when_it_is_named() {
    let types = ["acme/note", "team/mode", "acme's $other"];
    let log = log_with(4, |_| {}, &types.map(|kind| event(kind, json!({}))));
    let printed = [log.run("check", &[]).out, log.run("repair", &[]).out].concat();
    insta::assert_snapshot!(printed.replace(std::path::MAIN_SEPARATOR, "/"));

    assert_eq!(log.run("repair", &["--write", "--skip-event", types[0]]).code, 1);
    assert!(log.is_untouched());

    let flags = types.map(|kind| ["--skip-event", kind]).concat();
    assert_eq!(log.run("repair", &[&flags[..], &["--write"]].concat()).code, 0);
    let events = read(&std::fs::read(&log.path).unwrap());
    let skipped: Vec<_> = events.iter().filter(|it| it.ignorable).map(|it| it.kind()).collect();
    assert_eq!(skipped, [types[0], types[2]]);
}

#[test]
fn in_an_older_format_an_unknown_type_can_only_be_a_plugins() {
    for format in [0, 3] {
        let log = log_with(format, |_| {}, &[event("acme/note", json!({}))]);
        assert_eq!(log.run("check", &["--json"]).json()["verdict"], "refused");
        assert_eq!(log.run("repair", &["--write"]).code, 0);
    }
}
