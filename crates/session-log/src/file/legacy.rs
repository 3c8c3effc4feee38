//! Shapes from the first builds of format 0, which the host brings up to date as it reads.
//!
//! A new row is put together from the JSON text of the old one. A repair stores that row, and must
//! not reorder or respell what it keeps.

use std::collections::HashMap;

use serde_json::Value;

use crate::json::Node;
use crate::row::Row;

#[derive(Debug, Default)]
pub(super) struct Legacy {
    /// For each legacy tool result that replaced another, the seq whose message id it carries on.
    first_seqs: HashMap<u64, u64>,
}

impl Legacy {
    /// The row in today's shape, if it is in an old one.
    pub(super) fn modernize(&mut self, row: &Row, session: &str) -> Option<String> {
        let old = row.data;
        let has = |key| old.get(key).exists();
        let json = |key| if has(key) { old.get(key).raw() } else { "null" };
        let (content, source) = (json("content"), json("source"));
        let id = |seq: u64| Value::from(format!("legacy-message:{session}:{seq}")).to_string();
        let message = |seq, role, content: &str, source: &str| {
            format!(r#"{{"id":{},"role":"{role}","content":{content},"source":{source}}}"#, id(seq))
        };
        let data = match &*row.kind {
            "turn/start" if has("trigger") => format!(r#"{{"turn":{}}}"#, json("turn")),
            "turn/end" => edited(old, &[], &[("reason", &end_reason(row)?)]),
            "steering/message" if has("message") => json("message").to_owned(),
            "steering/message" if has("content") && has("source") => {
                message(row.seq, "user", content, source)
            }
            "user/message" if !has("id") && !has("role") && has("content") && has("source") => {
                edited(old, &[], &[("role", r#""user""#), ("id", &id(row.seq))])
            }
            "assistant/message"
                if !has("message") && has("content") && old.get("provenance").is_object() =>
            {
                let source = edited(old.get("provenance"), &[], &[("kind", r#""model""#)]);
                let message = message(row.seq, "assistant", content, &source);
                edited(old, &["content", "provenance"], &[("message", &message)])
            }
            "tool/result"
                if !has("message") && has("callId") && has("content") && has("isError") =>
            {
                let (call_id, is_error) = (json("callId"), json("isError"));
                let blocks = format!(
                    r#"[{{"type":"tool-result","toolCallId":{call_id},"content":{content},"isError":{is_error}}}]"#
                );
                let source = format!(r#"{{"kind":"tool","callId":{call_id}}}"#);
                let message = message(self.first_seq(row), "user", &blocks, &source);
                edited(old, &["callId", "content", "isError"], &[("message", &message)])
            }
            _ => return None,
        };
        let kind = match &*row.kind {
            "steering/message" => r#""user/message""#,
            _ => row.node.get("type").raw(),
        };
        Some(edited(row.node, &[], &[("type", kind), ("data", &data)]))
    }

    fn first_seq(&mut self, row: &Row) -> u64 {
        let Some(target) = row.node.get("surfaceOp").get("start").count() else { return row.seq };
        let first = self.first_seqs.get(&target).copied().unwrap_or(target);
        self.first_seqs.insert(row.seq, first);
        first
    }
}

/// The JSON of `object` without the members `removed`, and with those of `set`. A member that is set
/// keeps its place, and a new one goes at the end.
fn edited(object: Node, removed: &[&str], set: &[(&str, &str)]) -> String {
    let kept = object.members().filter(|(key, _)| !removed.iter().any(|name| key.is(name)));
    let kept = kept.map(|(key, value)| {
        let replaced = set.iter().find(|(name, _)| key.is(name));
        format!("{}:{}", key.raw(), replaced.map_or(value.raw(), |(_, json)| json))
    });
    let added = set.iter().filter(|(name, _)| !object.get(name).exists());
    let added = added.map(|(name, json)| format!(r#""{name}":{json}"#));
    format!("{{{}}}", kept.chain(added).collect::<Vec<_>>().join(","))
}

/// The JSON of a turn's reason for ending, if the row has it in an old shape.
fn end_reason(row: &Row) -> Option<String> {
    let reason = row.data.get("reason");
    let aborted = |cause| format!(r#"{{"kind":"aborted","reason":{{"kind":"{cause}"}}}}"#);
    let failed = |error: &str| format!(r#"{{"kind":"error","error":{error}}}"#);
    Some(match &*reason.get("kind").text() {
        "aborted" if !reason.get("reason").exists() => aborted("legacy"),
        "disposed" => aborted("disposed"),
        "error" if reason.get("error").exists() => return None,
        "error" if reason.get("failure").is_object() => failed(reason.get("failure").raw()),
        "error" if reason.get("message").is_string() => {
            let (message, code) = (reason.get("message").raw(), reason.get("code"));
            let code = Value::from(if code.exists() { code.text() } else { "UNKNOWN".into() });
            failed(&format!(r#"{{"message":{message},"code":{code}}}"#))
        }
        _ => return None,
    })
}
