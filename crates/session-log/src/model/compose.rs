//! Events that a caller adds to a log, in the shapes that a host accepts.

use serde_json::json;

use super::{Body, Event, InboxTarget, Message};

impl Event {
    /// A reply that no model streamed, for a log of `format`.
    pub fn reply(format: u32, seq: u64, time: i64, step: (u32, u32), message: &Message) -> Self {
        let mut data = json!({ "turn": step.0, "step": step.1, "message": message });
        // Older formats say that nothing was streamed by citing no chunks.
        let embeds_stream = format >= 2;
        if embeds_stream {
            data["stream"] = json!([]);
        }
        let mut event = Self::new(seq, time, Body::new("assistant/message", data));
        event.source_event_seqs = (!embeds_stream).then(Vec::new);
        event
    }
}

impl Body {
    /// A new title. It is marked as set by a person, since any other title has to cite messages.
    pub fn renamed(title: &str) -> Self {
        let data = json!({ "title": title, "messageSeqs": [], "source": { "kind": "user" } });
        Self::new("session/title", data)
    }

    /// The end of a step.
    pub fn step_ended(turn: u32, step: u32) -> Self {
        Self::new("step/end", json!({ "turn": turn, "step": step }))
    }

    /// The end of a turn that was finished.
    pub fn turn_completed(turn: u32) -> Self {
        Self::new("turn/end", json!({ "turn": turn, "reason": { "kind": "completed" } }))
    }

    /// Throws away the `count` messages that wait in a list.
    pub fn list_emptied(target: InboxTarget, count: usize) -> Self {
        let splice = json!({
            "target": target,
            "start": 0,
            "removedCount": count,
            "inserted": [],
            "outcome": "canceled",
        });
        Self::new("agent/inbox/spliced", splice)
    }
}
