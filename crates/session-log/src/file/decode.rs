//! From a stored row to whole events.

use serde_json::json;

use crate::json::Node;
use crate::row::Row;
use crate::{Body, Event, SurfaceOp};

impl Row<'_> {
    /// The time of each of its events.
    pub(crate) fn times(&self) -> impl Iterator<Item = i64> {
        let first = self.time().unwrap_or(0);
        let gaps = if self.packed { self.data.get("dt") } else { Node::default() };
        std::iter::once(first).chain(gaps.items().scan(first, |time, gap| {
            *time = time.saturating_add(gap.integer()?);
            Some(*time)
        }))
    }

    /// The name that it gives the session: a title, or the label of a subagent's task.
    pub(super) fn title(&self) -> Option<String> {
        let key = match &*self.kind {
            "session/title" => "title",
            "subagent/descriptor" => "label",
            _ => return None,
        };
        Some(self.data.get(key))
            .filter(|title| title.is_filled_string())
            .map(|title| title.text().into())
    }

    /// Its events. `earlier` is how many came before it in the file.
    pub(super) fn decode(&self, earlier: u64) -> Vec<Event> {
        if self.packed {
            return self.unpack();
        }
        let body = Body::new(&self.kind, self.data.to_value());
        let mut event = Event::bare(self.seq, self.time().unwrap_or(0), body);
        for (key, value) in self.node.members() {
            match &*key.text() {
                "type" | "seq" | "time" | "data" => {}
                "surfaceOp" => event.surface_op = Some(value.to_value().into()),
                "ignorable" if value.is_true() => event.ignorable = true,
                "sourceEventSeqs" if let Some(seqs) = self.sources(earlier) => {
                    event.source_event_seqs = Some(seqs);
                }
                key => drop(event.extra.insert(key.into(), value.to_value())),
            }
        }
        vec![event]
    }

    /// Its event, without the bulky members that only repeat its message. A chunk has none.
    pub(crate) fn without_streams(&self) -> Option<Event> {
        if self.is_chunk() {
            return None;
        }
        let members = self.data.members().filter(|(key, _)| !key.is("stream") && !key.is("meta"));
        let data = members.map(|(key, value)| (key.text(), value.to_value())).collect();
        let mut event =
            Event::bare(self.seq, self.time().unwrap_or(0), Body::new(&self.kind, data));
        event.surface_op = self.is_appended().then_some(SurfaceOp::Append);
        Some(event)
    }

    fn unpack(&self) -> Vec<Event> {
        let value = |key| self.data.get(key).to_value();
        let mut chunk =
            json!({ "type": self.kind.replace("chunks", "delta"), "index": value("index") });
        for key in ["id", "name"].into_iter().filter(|key| self.data.get(key).exists()) {
            chunk[key] = value(key);
        }
        let text_key = if self.kind == "tool-call-chunks" { "argumentsDelta" } else { "text" };
        let template = json!({ "turn": value("turn"), "step": value("step"), "chunk": chunk });
        let members = (self.seq..).zip(self.times()).zip(self.deltas().items());
        let events = members.map(|((seq, time), delta)| {
            let mut data = template.clone();
            data["chunk"][text_key] = delta.to_value();
            Event::bare(seq, time, Body::new("assistant/chunk", data))
        });
        events.collect()
    }
}
