//! Writes small logs the way that a host does. A message's id is its text.

use bridle_session_log::{Body, Event, Header, Message};
use bridle_versions::{
    Action, Destination, Edit, Machine, Operation, Plan, Present, Store, Transcript,
};
use serde_json::{Value, json};

#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(crate) events: Vec<Event>,
    turn: u32,
    step: u32,
}

impl Log {
    /// One turn for each prompt, answered with "re" and the prompt.
    pub(crate) fn chat(prompts: &[&str]) -> Self {
        prompts.iter().fold(Self::default(), |log, it| log.ask(it).reply(&format!("re {it}")).end())
    }

    pub(crate) fn event(mut self, kind: &str, data: Value) -> Self {
        self.events.push(Event::new(self.events.len() as u64, 1, Body::new(kind, data)));
        self
    }

    pub(crate) fn queue(self, target: &str, text: &str) -> Self {
        let splice =
            json!({ "target": target, "start": 0, "inserted": [Message::user(text, text)] });
        self.event("agent/inbox/spliced", splice)
    }

    pub(crate) fn claim(self, target: &str) -> Self {
        let splice = json!({ "target": target, "start": 0, "removedCount": 1, "inserted": [] });
        self.event("agent/inbox/spliced", splice)
    }

    pub(crate) fn start(mut self) -> Self {
        (self.turn, self.step) = (self.turn + 1, 0);
        let turn = self.turn;
        self.event("turn/start", json!({ "turn": turn }))
    }

    pub(crate) fn step(self) -> Self {
        let mut log = self.end_step();
        log.step += 1;
        let mark = json!({ "turn": log.turn, "step": log.step });
        log.event("step/start", mark)
    }

    pub(crate) fn ask(self, text: &str) -> Self {
        self.ask_with(text, json!([{ "type": "text", "text": text }]))
    }

    pub(crate) fn ask_with(self, id: &str, content: Value) -> Self {
        let message =
            json!({ "id": id, "role": "user", "content": content, "source": { "kind": "user" } });
        self.queue("next-turn", id).start().claim("next-turn").step().event("user/message", message)
    }

    pub(crate) fn steer(self, text: &str) -> Self {
        let log = self.queue("next-step", text).claim("next-step").step();
        log.event("user/message", json!(Message::user(text, text)))
    }

    pub(crate) fn reply(self, text: &str) -> Self {
        self.reply_with(text, json!([{ "type": "text", "text": text }]))
    }

    pub(crate) fn reply_with(self, id: &str, content: Value) -> Self {
        let source = json!({ "kind": "model", "provider": "p", "model": "m", "replayState": {} });
        let message =
            json!({ "id": id, "role": "assistant", "content": content, "source": source });
        let data = json!({ "turn": self.turn, "step": self.step, "message": message });
        self.event("assistant/message", data)
    }

    pub(crate) fn end(self) -> Self {
        let end = json!({ "turn": self.turn, "reason": { "kind": "completed" } });
        self.end_step().event("turn/end", end)
    }

    fn end_step(self) -> Self {
        let mark = json!({ "turn": self.turn, "step": self.step });
        if self.step == 0 { self } else { self.event("step/end", mark) }
    }

    pub(crate) fn transcript(&self) -> Transcript {
        Transcript::new(Header::new(4, "session", 7), &self.events)
    }

    pub(crate) fn plan(&self, operation: &Operation) -> Result<Plan, bridle_versions::Error> {
        let transcript = self.transcript();
        transcript.plan(operation, &Present::new(&transcript, "new", 9))
    }
}

/// An edit from `from` to a new session `to`, which applies `operation` to `log`.
pub(crate) fn branch(log: &Log, from: &str, to: &str, time: i64, operation: Operation) -> Edit {
    let change = Box::new(log.plan(&operation).unwrap().change.unwrap());
    let parent_session = from.into();
    let destination = Destination::New { parent_session, parent_created_at: 0, operation, change };
    Edit::new(&format!("move-{time}"), time, from, to, destination)
}

/// Runs an edit on a host that does all that it is asked, up to the action `until`.
pub(crate) fn run(store: &Store, mut machine: Machine, until: Option<Action>) {
    while machine.action() != until {
        store.carry_out(&machine).transpose().unwrap();
        machine.handle(bridle_versions::Event::Done);
    }
}

pub(crate) fn carry_out(store: &Store, edit: &Edit) {
    run(store, Machine::new(edit.clone()), None);
}
