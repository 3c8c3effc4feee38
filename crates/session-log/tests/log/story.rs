//! Small sessions that a test spells out, a message at a time.

use std::path::Path;

use bridle_session_log::{Block, Body, Encoding, Event, Header, Message};
use serde_json::{Value, json};

use crate::{store, write};

/// A Monday, at 10:00 and at 22:00 in Beijing.
pub(crate) const PEAK: &str = "2026-12-28T02:00:00Z";
pub(crate) const NIGHT: &str = "2026-12-28T14:00:00Z";

#[derive(Clone)]
pub(crate) struct Story {
    pub(crate) header: Header,
    pub(crate) model: &'static str,
    events: Vec<Event>,
    time: i64,
    turn: u32,
}

fn milliseconds(time: &str) -> i64 {
    time.parse::<jiff::Timestamp>().unwrap().as_millisecond()
}

impl Story {
    pub(crate) fn new(format: u32, id: &str, time: &str) -> Self {
        let mut header = Header::new(format, id, milliseconds(time));
        header.cwd = Some("/code/shop".into());
        Self {
            time: header.created_at,
            header,
            model: "deepseek-flash",
            events: Vec::new(),
            turn: 0,
        }
    }

    pub(crate) fn at(mut self, time: &str) -> Self {
        self.time = milliseconds(time);
        self
    }

    pub(crate) fn fork(&self, id: &str) -> Self {
        let (mut fork, is_old) = (self.clone(), self.header.version < 2);
        (fork.header.id, fork.header.created_at) = (id.into(), self.time);
        fork.header.parent_session = Some(self.header.id.clone());
        fork.header.seed_length = is_old.then_some(self.events.len() as u64);
        fork.header.is_seeded = (!is_old).then_some(true);
        fork.add("session/end-seed", if is_old { json!({}) } else { json!({ "inherited": true }) })
    }

    pub(crate) fn subagent(&self, id: &str) -> Self {
        let mut header = Header::new(self.header.version, id, self.time);
        (header.parent_session, header.origin) =
            (Some(self.header.id.clone()), Some("subagent".into()));
        (header.cwd, header.delegation_depth) =
            (self.header.cwd.clone(), self.header.delegation_depth + 1);
        Self { header, events: Vec::new(), turn: 0, ..*self }
    }

    pub(crate) fn add(mut self, kind: &str, data: Value) -> Self {
        self.time += 1;
        self.events.push(Event::new(self.events.len() as u64, self.time, Body::new(kind, data)));
        self
    }

    pub(crate) fn in_step(self, kind: &str, mut data: Value) -> Self {
        (data["turn"], data["step"]) = (self.turn.into(), 1.into());
        self.add(kind, data)
    }

    fn id(&self) -> String {
        format!("{}-{}", self.header.id, self.events.len())
    }

    pub(crate) fn title(self, title: &str) -> Self {
        self.add(
            "session/title",
            json!({ "title": title, "messageSeqs": [], "source": { "kind": "user" } }),
        )
    }

    pub(crate) fn prompt(mut self, text: &str) -> Self {
        self.turn += 1;
        let (turn, message) = (self.turn, Message::user(self.id(), text));
        self.add("turn/start", json!({ "turn": turn }))
            .in_step("step/start", json!({}))
            .add("user/message", json!(message))
    }

    /// At night, each reply costs ¥1 + ¥0.04 + ¥0.4.
    pub(crate) fn reply(self, content: Value) -> Self {
        let source =
            json!({ "kind": "model", "provider": "deepseek-official", "model": self.model });
        let message =
            json!({ "id": self.id(), "role": "assistant", "content": content, "source": source });
        let usage = json!({ "inputTokens": 1_000_000, "cacheReadTokens": 2_000_000, "outputTokens": 100_000 });
        let mut data = json!({ "message": message, "usage": usage });
        if self.header.version >= 2 {
            data["stream"] = json!([{ "type": "chunk", "time": self.time, "chunk": { "type": "usage", "usage": usage } }]);
        }
        self.in_step("assistant/message", data)
    }

    pub(crate) fn tool(self, name: &str, arguments: Value, output: &str) -> Self {
        let (id, arguments) = (self.id(), arguments.to_string());
        let result = Message::tool_result(
            self.header.version,
            format!("{id}r"),
            &id,
            vec![Block::text(output)],
            false,
        );
        self.reply(json!([Block::tool_call(&id, name, &arguments)]))
            .in_step("tool/call", json!({ "callId": id, "name": name, "arguments": arguments }))
            .in_step("tool/result", json!({ "message": result }))
    }

    pub(crate) fn end(self, reason: Value) -> Self {
        let turn = self.turn;
        self.in_step("step/end", json!({}))
            .add("turn/end", json!({ "turn": turn, "reason": reason }))
    }

    pub(crate) fn answer(self, text: &str) -> Self {
        self.reply(json!([Block::text(text)])).end(json!({ "kind": "completed" }))
    }

    pub(crate) fn bytes(&self, encoding: Encoding) -> Vec<u8> {
        write(&self.header, &self.events, encoding, 4)
    }

    /// Gives the log's path.
    pub(crate) fn save(&self, home: impl AsRef<Path>) -> String {
        store(home.as_ref(), &self.header, Encoding::Zstd, &self.bytes(Encoding::Zstd))
    }
}
