//! What a session is doing, and since when.

use bridle_session_log::{Body, Event};
use serde::{Deserialize, Serialize};

/// What a session is doing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Activity {
    /// The model is working.
    Thinking,
    /// A tool is running.
    Tool {
        /// The tool. With several, the one that has run longest.
        name: String,
    },
    /// It waits for a person to answer a question.
    Answer,
    /// It waits for a person to approve something.
    Approval,
    /// It may not take a step.
    Held {
        /// The plugins that hold it.
        holders: Vec<String>,
    },
    /// It has nothing under way.
    Idle,
}

/// Something that an agent needs from a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Ask {
    /// An answer to a question.
    Answer,
    /// An approval.
    Approval,
}

/// What a live host knows about an agent and its log doesn't say.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Facts {
    /// Whether the agent is running.
    pub running: bool,
    /// The plugins that hold it.
    pub holders: Vec<String>,
    /// What it has asked of a person and not had yet.
    #[cfg_attr(feature = "ts", ts(optional))]
    pub asking: Option<Ask>,
}

#[derive(Debug, Clone)]
struct OpenCall {
    id: String,
    name: String,
    since: i64,
}

/// Folds events and [`Facts`] into an [`Activity`].
#[derive(Debug, Clone)]
pub(crate) struct Tracker {
    facts: Facts,
    asking_since: i64,
    held_since: i64,
    /// The last start or end of a turn, start of a step, or end of a tool.
    boundary_at: i64,
    in_step: bool,
    calls: Vec<OpenCall>,
}

impl Tracker {
    pub(crate) fn new(created_at: i64) -> Self {
        Self {
            facts: Facts::default(),
            asking_since: created_at,
            held_since: created_at,
            boundary_at: created_at,
            in_step: false,
            calls: Vec::new(),
        }
    }

    pub(crate) fn handle_event(&mut self, event: &Event) {
        match &event.body {
            Body::TurnStart(_) | Body::TurnEnd(_) | Body::StepStart(_) | Body::StepEnd(_) => {
                self.in_step = matches!(event.body, Body::StepStart(_));
                self.calls.clear();
                self.boundary_at = event.time;
            }
            Body::ToolCall(call) => self.calls.push(OpenCall {
                id: call.call_id.clone(),
                name: call.name.clone(),
                since: event.time,
            }),
            Body::ToolResult(result) => {
                self.calls.retain(|call| result.message.source.call_id.as_ref() != Some(&call.id));
                self.boundary_at = event.time;
            }
            _ => {}
        }
    }

    pub(crate) fn handle_facts(&mut self, facts: Facts, now: i64) {
        if facts.asking != self.facts.asking {
            self.asking_since = now;
        }
        if self.facts.holders.is_empty() {
            self.held_since = now;
        }
        self.facts = facts;
    }

    pub(crate) fn is_running(&self) -> bool {
        self.facts.running
    }

    pub(crate) fn current(&self) -> (Activity, i64) {
        let Facts { running, holders, asking } = &self.facts;
        // A hold lets the step in flight finish. A held subagent stays running, between two steps.
        let held = !(holders.is_empty() || (*running && self.in_step));
        match (asking, self.calls.first()) {
            (Some(Ask::Answer), _) => (Activity::Answer, self.asking_since),
            (Some(Ask::Approval), _) => (Activity::Approval, self.asking_since),
            _ if held => {
                (Activity::Held { holders: holders.clone() }, self.held_since.max(self.boundary_at))
            }
            _ if !running => (Activity::Idle, self.boundary_at),
            (None, Some(call)) => (Activity::Tool { name: call.name.clone() }, call.since),
            (None, None) => (Activity::Thinking, self.boundary_at),
        }
    }
}
