//! Shapes from the first builds of format 0, which the host brings up to date as it reads.

use std::collections::HashMap;

use serde_json::{Value, json};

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
        let value = |key| old.get(key).to_value();
        let id = |seq: u64| format!("legacy-message:{session}:{seq}");
        let prompt = || json!({ "id": id(row.seq), "role": "user", "content": value("content"), "source": value("source") });
        let replacing = |retired: &[&str], key: &str, modern: Value| -> Value {
            let kept = old.members().filter(|(name, _)| !retired.iter().any(|key| name.is(key)));
            kept.map(|(name, member)| (name.text(), member.to_value()))
                .chain([(key.into(), modern)])
                .collect()
        };
        let data = match &*row.kind {
            "turn/start" if has("trigger") => json!({ "turn": value("turn") }),
            "turn/end" => replacing(&["reason"], "reason", end_reason(row)?),
            "steering/message" if has("message") => value("message"),
            "steering/message" if has("content") && has("source") => prompt(),
            "user/message" if !has("id") && !has("role") && has("content") && has("source") => {
                let mut data = replacing(&[], "role", "user".into());
                data["id"] = id(row.seq).into();
                data
            }
            "assistant/message"
                if !has("message") && has("content") && old.get("provenance").is_object() =>
            {
                let mut source = value("provenance");
                source["kind"] = "model".into();
                let message = json!({ "id": id(row.seq), "role": "assistant", "content": value("content"), "source": source });
                replacing(&["content", "provenance"], "message", message)
            }
            "tool/result"
                if !has("message") && has("callId") && has("content") && has("isError") =>
            {
                let block = json!({ "type": "tool-result", "toolCallId": value("callId"), "content": value("content"), "isError": value("isError") });
                let source = json!({ "kind": "tool", "callId": value("callId") });
                let message = json!({ "id": id(self.first_seq(row)), "role": "user", "content": [block], "source": source });
                replacing(&["callId", "content", "isError"], "message", message)
            }
            _ => return None,
        };
        let mut event = row.node.to_value();
        event["data"] = data;
        if row.kind == "steering/message" {
            event["type"] = "user/message".into();
        }
        Some(event.to_string())
    }

    fn first_seq(&mut self, row: &Row) -> u64 {
        let Some(target) = row.node.get("surfaceOp").get("start").count() else { return row.seq };
        let first = self.first_seqs.get(&target).copied().unwrap_or(target);
        self.first_seqs.insert(row.seq, first);
        first
    }
}

fn end_reason(row: &Row) -> Option<Value> {
    let reason = row.data.get("reason");
    let aborted = |cause| json!({ "kind": "aborted", "reason": { "kind": cause } });
    Some(match &*reason.get("kind").text() {
        "aborted" if !reason.get("reason").exists() => aborted("legacy"),
        "disposed" => aborted("disposed"),
        "error" if reason.get("error").exists() => return None,
        "error" if reason.get("failure").is_object() => {
            json!({ "kind": "error", "error": reason.get("failure").to_value() })
        }
        "error" if reason.get("message").is_string() => {
            let code = if reason.get("code").exists() {
                reason.get("code").text()
            } else {
                "UNKNOWN".into()
            };
            json!({ "kind": "error", "error": { "message": reason.get("message").text(), "code": code } })
        }
        _ => return None,
    })
}
