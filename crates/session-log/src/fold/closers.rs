use serde_json::json;

use crate::{Block, Body, Event, Header, Message, SurfaceOp};

const OUTCOME_UNKNOWN: &str = "No result was saved for this tool call, so it may or may not have \
    taken effect. Look before repeating anything that changes state.";
const NOT_STARTED: &str = "The session stopped before this tool call began. Make it again if you \
    still want it.";

/// Crash repair: the events with which the host closes a turn that a crash left open.
///
/// They match the host's except in the wording of the tool results. They are for reading a log as
/// the host would, not for storing: DSH 0.2 accepts a "not started" result only in its own words,
/// and closes an open turn by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Closers {
    format: u32,
    turn: Option<u32>,
    step: Option<u32>,
    unanswered: Vec<Call>,
    last: (u64, i64),
}

#[derive(Debug, Clone, PartialEq)]
struct Call {
    id: String,
    step: u32,
    started_seq: Option<u64>,
}

impl Closers {
    /// The state at the start of a session.
    pub fn new(header: &Header) -> Self {
        Self {
            format: header.version,
            turn: None,
            step: None,
            unanswered: Vec::new(),
            last: (0, 0),
        }
    }

    /// Takes the next event. The closers follow the last one given, so it must be the log's last.
    pub fn apply(&mut self, event: &Event) {
        self.follow(event.seq, event.time);
        match &event.body {
            Body::TurnStart(start) => self.enter(Some(start.turn)),
            Body::TurnEnd(_) => self.enter(None),
            Body::StepStart(mark) => self.step = Some(mark.step),
            Body::StepEnd(_) => self.enter(self.turn),
            Body::AssistantMessage(data) => {
                let call = |id: &str| Call { id: id.into(), step: data.step, started_seq: None };
                self.unanswered.extend(data.message.call_ids().map(call));
            }
            Body::ToolCall(data) => {
                if let Some(call) = self.unanswered.iter_mut().find(|call| call.id == data.call_id)
                {
                    call.started_seq = Some(event.seq);
                }
            }
            Body::ToolResult(data)
                if self.format < 4 || event.surface_op == Some(SurfaceOp::Append) =>
            {
                self.unanswered
                    .retain(|call| Some(&call.id) != data.message.source.call_id.as_ref());
            }
            _ => {}
        }
    }

    /// Notes the seq and time of the last event, when that event itself was passed over.
    pub(crate) fn follow(&mut self, seq: u64, time: i64) {
        self.last = (seq, time);
    }

    fn enter(&mut self, turn: Option<u32>) {
        (self.turn, self.step) = (turn, None);
        self.unanswered.clear();
    }

    /// A result for each unanswered call of the open step, then the ends of that step and its turn.
    /// Empty if no turn is open.
    pub fn events(&self) -> Vec<Event> {
        let Some(turn) = self.turn else { return Vec::new() };
        let (mut seq, time) = self.last;
        let mut next = || {
            seq = seq.saturating_add(1);
            seq
        };
        let mut events = Vec::new();
        for call in &self.unanswered {
            let at = (turn, call.step);
            events.push(failed_result(self.format, next(), time, at, &call.id, call.started_seq));
        }
        let step_end = self.step.map(|step| ("step/end", json!({ "turn": turn, "step": step })));
        let turn_end = ("turn/end", json!({ "turn": turn, "reason": { "kind": "interrupted" } }));
        for (kind, data) in step_end.into_iter().chain([turn_end]) {
            events.push(Event::new(next(), time, Body::new(kind, data)));
        }
        events
    }
}

/// The result that stands in for one that was never logged.
pub(crate) fn failed_result(
    format: u32,
    seq: u64,
    time: i64,
    (turn, step): (u32, u32),
    call_id: &str,
    started_seq: Option<u64>,
) -> Event {
    let (text, name, code) = match started_seq {
        Some(_) => (OUTCOME_UNKNOWN, "ToolOutcomeUnknownError", "TOOL_OUTCOME_UNKNOWN"),
        None => (NOT_STARTED, "ToolNotStartedError", "TOOL_NOT_STARTED"),
    };
    let id = format!("interrupted-tool-result-{call_id}-{seq}");
    let message = Message::tool_result(format, id, call_id, vec![Block::text(text)], true);
    let error = json!({ "name": name, "code": code });
    let data = json!({ "turn": turn, "step": step, "message": message, "error": error });
    let mut event = Event::new(seq, time, Body::new("tool/result", data));
    event.source_event_seqs = started_seq.map(|seq| vec![seq]);
    event
}
