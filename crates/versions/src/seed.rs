//! Builds the events that a new session starts with.

use bridle_session_log::{Body, Event, InboxTarget, Message};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Transcript;
use crate::transcript::Entry;

/// Together these make up the permission mode.
const PERMISSION_EVENTS: [&str; 3] = ["permission/preset", "sandbox/mode", "approval/policy"];

/// The first events of a new session: a prefix of the old log, unchanged, then a few more.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Seed {
    /// How many of the old log's events to keep.
    pub keep: u64,
    /// The events that follow them. They close the open turn, empty the inbox, and bring the
    /// title and the modes up to date.
    pub append: Vec<Event>,
}

pub(crate) struct SeedBuilder<'a> {
    history: &'a Transcript,
    time: i64,
    seed: Seed,
}

impl<'a> SeedBuilder<'a> {
    pub(crate) fn new(history: &'a Transcript, keep: u64, time: i64) -> Self {
        Self { history, time, seed: Seed { keep, append: Vec::new() } }
    }

    /// Ends the step of `original` with `message` as its reply.
    pub(crate) fn reply(&mut self, original: &Entry, message: &Message) {
        let Entry { turn, step, .. } = original;
        let mut data = json!({ "turn": turn, "step": step, "message": message });
        // Nothing was streamed, which older formats say by citing no chunks.
        let embeds_stream = self.history.header.version >= 2;
        if embeds_stream {
            data["stream"] = json!([]);
        }
        self.push("assistant/message", data).source_event_seqs = (!embeds_stream).then(Vec::new);
        self.push("step/end", json!({ "turn": turn, "step": step }));
    }

    pub(crate) fn end_turn(&mut self, turn: u32) {
        self.push("turn/end", json!({ "turn": turn, "reason": { "kind": "completed" } }));
    }

    /// A prompt is queued before its turn starts, so a prefix leaves it waiting to run again.
    pub(crate) fn empty_inbox(&mut self) {
        for target in [InboxTarget::NextTurn, InboxTarget::NextStep] {
            let count = self.history.pending_count(target, self.seed.keep);
            if count > 0 {
                let splice = json!({
                    "target": target,
                    "start": 0,
                    "removedCount": count,
                    "inserted": [],
                    "outcome": "canceled",
                });
                self.push("agent/inbox/spliced", splice);
            }
        }
    }

    /// Being part of the seed, the permission mode holds from the session's first moment.
    pub(crate) fn finish_with_settings_of(mut self, present: &Transcript) -> Seed {
        let (history, keep) = (self.history, self.seed.keep);
        let changed = |kind| {
            let now = present.setting(kind, present.length);
            now.filter(|_| now != history.setting(kind, keep))
        };
        for kind in PERMISSION_EVENTS {
            if let Some(data) = changed(kind) {
                self.push(kind, data.clone());
            }
        }
        // Plan mode is never lifted: the approval that ended it may be among the dropped turns.
        if let Some(data) = changed("plan/mode").filter(|data| data["active"] == true) {
            self.push("plan/mode", data.clone());
        }
        if let Some(data) = changed("session/title") {
            // Only a person's title may cite no messages, and the cited ones may be gone.
            let title =
                json!({ "title": data["title"], "messageSeqs": [], "source": { "kind": "user" } });
            self.push("session/title", title);
        }
        self.seed
    }

    fn push(&mut self, kind: &str, data: Value) -> &mut Event {
        let seq = self.seed.keep + self.seed.append.len() as u64;
        self.seed.append.push_mut(Event::new(seq, self.time, Body::new(kind, data)))
    }
}
