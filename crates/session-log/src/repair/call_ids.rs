//! Names the tool calls that a provider left without an id.
//!
//! A call appears in the streamed chunks and again in the finished message, and migration insists
//! that the two agree. So both name the nth nameless call of a step alike.

use super::patch::Patch;
use crate::json::Node;
use crate::row::Row;

const PREFIX: &str = "repaired-call-";

#[derive(Default)]
pub(super) struct CallIds {
    /// The id of each call streamed so far in this attempt, by the index of its block.
    streamed: Vec<(Option<u64>, String)>,
}

pub(super) fn was_nameless(id: &str) -> bool {
    id.starts_with(PREFIX)
}

impl CallIds {
    pub(super) fn start_attempt(&mut self) {
        self.streamed.clear();
    }

    /// Names the calls in a chunk, an attempt or a message of the model's.
    pub(super) fn name(&mut self, row: &Row, (turn, step): (u32, u32), patch: &mut Patch) {
        let nth_id = |nth: usize| format!("{PREFIX}{turn}-{step}-{nth}");
        for holder in [row.data].into_iter().chain(row.data.get("stream").items()) {
            let chunk = if holder.get("chunk").exists() { holder.get("chunk") } else { holder };
            let id = if chunk.get("block").exists() {
                chunk.get("block").get("id")
            } else {
                chunk.get("id")
            };
            if id.is_string() {
                self.name_streamed(id, chunk.get("index").count(), nth_id, patch);
            }
        }
        for (nth, call) in row.calls().filter(|call| !call.get("id").is_filled_string()).enumerate()
        {
            patch.put(call, "id", format_args!("\"{}\"", nth_id(nth)));
        }
        if !row.is_chunk() {
            self.start_attempt();
        }
    }

    fn name_streamed(
        &mut self,
        id: Node,
        index: Option<u64>,
        nth_id: impl Fn(usize) -> String,
        patch: &mut Patch,
    ) {
        let known = self.streamed.iter().position(|(at, _)| *at == index).unwrap_or_else(|| {
            let nth = self.streamed.iter().filter(|(_, id)| was_nameless(id)).count();
            self.streamed
                .push((index, if id.is_filled_string() { id.text().into() } else { nth_id(nth) }));
            self.streamed.len() - 1
        });
        if !id.is_filled_string() {
            patch.set_text(id, &self.streamed[known].1);
        }
    }
}

/// Makes a tool result answer the call `id`.
pub(super) fn set_answer(row: &Row, id: &str, format: u32, patch: &mut Patch) {
    let (message, id) = (row.message(), serde_json::Value::from(id));
    patch.put(message.get("source"), "callId", &id);
    patch.put(if format < 4 { message.get("content").first() } else { message }, "toolCallId", &id);
}
