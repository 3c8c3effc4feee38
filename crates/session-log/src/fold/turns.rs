use serde::Serialize;

use crate::{Body, EndReason, Event};

/// The turns of a session.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Turns {
    turns: Vec<Turn>,
}

/// One turn, finished or not.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Turn {
    /// Its number, from 1.
    pub turn: u32,
    /// The seq of its `turn/start`. Its prompt entered the inbox before that.
    pub start_seq: u64,
    /// The seq of its `turn/end`.
    pub end_seq: Option<u64>,
    /// When it began, in milliseconds since the epoch.
    pub started_at: i64,
    /// When it ended.
    pub ended_at: Option<i64>,
    /// Why it ended.
    pub reason: Option<EndReason>,
    /// How many steps it has begun. A turn may have none.
    pub steps: u32,
    /// The step that has begun and not ended.
    pub open_step: Option<u32>,
}

impl Turn {
    /// The [kind](EndReason::kind) of its end, or `None` while it is open.
    pub fn end_kind(&self) -> Option<&str> {
        self.reason.as_ref().map(|reason| reason.kind.as_str())
    }
}

impl Turns {
    /// No turns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next event.
    pub fn apply(&mut self, event: &Event) {
        let open = self.turns.last_mut().filter(|turn| turn.end_seq.is_none());
        match (&event.body, open) {
            (Body::TurnStart(start), _) => self.turns.push(Turn {
                turn: start.turn,
                start_seq: event.seq,
                end_seq: None,
                started_at: event.time,
                ended_at: None,
                reason: None,
                steps: 0,
                open_step: None,
            }),
            (Body::StepStart(mark), Some(turn)) => {
                turn.steps = turn.steps.saturating_add(1);
                turn.open_step = Some(mark.step);
            }
            (Body::StepEnd(_), Some(turn)) => turn.open_step = None,
            (Body::TurnEnd(end), Some(turn)) => {
                turn.end_seq = Some(event.seq);
                turn.ended_at = Some(event.time);
                turn.reason = Some(end.reason.clone());
                turn.open_step = None;
            }
            _ => {}
        }
    }

    /// Every turn, oldest first.
    pub fn all(&self) -> &[Turn] {
        &self.turns
    }

    /// The newest turn.
    pub fn last(&self) -> Option<&Turn> {
        self.turns.last()
    }

    /// The newest turn, if it hasn't ended.
    pub fn open(&self) -> Option<&Turn> {
        self.last().filter(|turn| turn.end_seq.is_none())
    }
}
