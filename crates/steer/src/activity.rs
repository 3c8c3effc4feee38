//! What a session is doing, and since when.

use bridle_session_log::{Body, Event, Message, ToolCall, TurnOutcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::request::Tag;

/// The host's tools that do nothing but wait for a person's answer.
const ASKING_TOOLS: [&str; 2] = ["ask_user_question", "exit_plan_mode"];
/// Where a tool's arguments say what it works on, the most telling first.
const SUBJECTS: [&str; 7] = [
    "/command",
    "/questions/0/question",
    "/pattern",
    "/file_path",
    "/url",
    "/query",
    "/description",
];
/// Details are cut, since a command can hold a whole file, and an error a whole web page.
const MAX_DETAIL_CHARS: usize = 400;

/// What a session is doing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Its last turn failed. Only a [`Standing`](crate::Standing) has this. A receipt says that its
    /// message waits on an idle or a held session.
    Failed {
        /// Why, in the words of the host or the provider.
        cause: String,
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
    /// The words of that question or approval.
    #[cfg_attr(feature = "ts", ts(optional))]
    pub asked: Option<String>,
    /// More about its hold.
    #[serde(default)]
    pub hold: HoldFacts,
}

/// What the plugins that hold sessions know about one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct HoldFacts {
    /// Whether a task or a message waits for the hold to end.
    pub work_waits: bool,
    /// Whether the hold has taken effect. That can happen in the middle of a step, if the step waits
    /// for a subagent that is held.
    pub is_in_effect: bool,
    /// Whether only a person can lift it.
    pub needs_person: bool,
    /// Whether a person asked for it, as for a pause.
    pub is_asked_for: bool,
    /// Why a request failed, if that is what holds it.
    pub failure: Option<String>,
    /// Whether the host went down in the middle of a task, which a person can resume.
    pub is_interrupted: bool,
    /// Whether a task that the host's end cuts off would be offered again, to be resumed.
    pub keeps_interrupted: bool,
}

/// How the last turn ended, if no other has begun.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    Failed(String),
    Other,
}

#[derive(Debug, Clone)]
struct OpenCall {
    id: String,
    name: String,
    subject: Option<String>,
    since: i64,
    /// Whether it began before the first [`Facts`] came. Those report only the questions that are
    /// asked from then on, so an older one has to be told by its tool's name.
    is_replayed: bool,
}

/// Folds events and [`Facts`] into an [`Activity`].
#[derive(Debug, Clone)]
pub(crate) struct ActivityTracker {
    pub(crate) facts: Facts,
    pub(crate) ending: Ending,
    /// See [`Session::has_been_active`](crate::Session::has_been_active).
    pub(crate) has_been_active: bool,
    /// When the latest turn began, in milliseconds since 1970.
    pub(crate) turn_started_at: i64,
    has_facts: bool,
    /// How many approvals were open before the first facts.
    replayed_approvals: u32,
    asking_since: i64,
    held_since: i64,
    /// The last start or end of a turn, start of a step, or end of a tool.
    boundary_at: i64,
    in_step: bool,
    calls: Vec<OpenCall>,
}

impl ActivityTracker {
    pub(crate) fn new(created_at: i64) -> Self {
        Self {
            facts: Facts::default(),
            ending: Ending::Other,
            has_been_active: false,
            turn_started_at: created_at,
            has_facts: false,
            replayed_approvals: 0,
            asking_since: created_at,
            held_since: created_at,
            boundary_at: created_at,
            in_step: false,
            calls: Vec::new(),
        }
    }

    pub(crate) fn handle_event(&mut self, event: &Event) {
        self.has_been_active |= self.has_facts
            && match &event.body {
                Body::InboxSpliced(splice) => splice.inserted.iter().any(is_new_prompt),
                body => matches!(
                    body,
                    Body::TurnStart(_) | Body::StepStart(_) | Body::StepEnd(_) | Body::ToolCall(_)
                ),
            };
        match &event.body {
            Body::TurnStart(_) | Body::TurnEnd(_) | Body::StepStart(_) | Body::StepEnd(_) => {
                self.in_step = matches!(event.body, Body::StepStart(_));
                self.calls.clear();
                self.replayed_approvals = 0;
                self.ending = Ending::of(&event.body);
                self.boundary_at = event.time;
                if matches!(event.body, Body::TurnStart(_)) {
                    self.turn_started_at = event.time;
                }
            }
            Body::ToolCall(call) => self.calls.push(OpenCall {
                id: call.call_id.clone(),
                name: call.name.clone(),
                subject: subject_of(call),
                since: event.time,
                is_replayed: !self.has_facts,
            }),
            Body::ToolResult(result) => {
                self.calls.retain(|call| result.message.source.call_id.as_ref() != Some(&call.id));
                self.boundary_at = event.time;
            }
            _ if event.kind() == "approval/asked" && !self.has_facts => {
                self.replayed_approvals += 1
            }
            _ if event.kind() == "approval/decided" => {
                self.replayed_approvals = self.replayed_approvals.saturating_sub(1);
            }
            _ => {}
        }
    }

    pub(crate) fn handle_facts(&mut self, facts: Facts, now: i64) {
        if facts.asking != self.facts.asking {
            self.asking_since = now;
            self.has_been_active |= self.has_facts;
        }
        if self.facts.holders.is_empty() {
            self.held_since = now;
        }
        self.facts = facts;
        self.has_facts = true;
    }

    pub(crate) fn is_running(&self) -> bool {
        self.facts.running
    }

    pub(crate) fn current(&self) -> (Activity, i64) {
        let Facts { running, holders, hold, .. } = &self.facts;
        // A hold lets the step in flight finish, so a session counts as held only after that, or if
        // that step's request has failed. `running` alone can't tell, since a held subagent keeps
        // running while it waits between two steps.
        let is_stepping = *running && self.in_step && !hold.is_in_effect && hold.failure.is_none();
        let held = !holders.is_empty() && !is_stepping;
        match (self.asking(), self.calls.first()) {
            (Some((Ask::Answer, since)), _) => (Activity::Answer, since),
            (Some((Ask::Approval, since)), _) => (Activity::Approval, since),
            _ if held => {
                (Activity::Held { holders: holders.clone() }, self.held_since.max(self.boundary_at))
            }
            _ if !running => (Activity::Idle, self.boundary_at),
            (None, Some(call)) => (Activity::Tool { name: call.name.clone() }, call.since),
            (None, None) => (Activity::Thinking, self.boundary_at),
        }
    }

    /// What is being asked, or else what the tool that has run longest works on.
    pub(crate) fn detail(&self) -> Option<String> {
        let call = self.replayed_question().or(self.calls.first());
        self.facts.asked.as_deref().map(shortened).or_else(|| call?.subject.clone())
    }

    fn asking(&self) -> Option<(Ask, i64)> {
        let replayed = || match self.replayed_question() {
            Some(call) => Some((Ask::Answer, call.since)),
            None => (self.replayed_approvals > 0).then_some((Ask::Approval, self.boundary_at)),
        };
        let known = self.facts.asking.map(|ask| (ask, self.asking_since));
        known.or_else(|| replayed().filter(|_| self.facts.running))
    }

    fn replayed_question(&self) -> Option<&OpenCall> {
        self.calls.iter().find(|call| call.is_replayed && ASKING_TOOLS.contains(&&*call.name))
    }
}

impl Ending {
    fn of(body: &Body) -> Self {
        let Body::TurnEnd(end) = body else { return Self::Other };
        match end.reason.outcome() {
            TurnOutcome::Finished => Self::Finished,
            TurnOutcome::Failed => {
                Self::Failed(shortened(end.reason.error_message().unwrap_or_default()))
            }
            _ => Self::Other,
        }
    }
}

/// Our own messages do not count, since one may only have been put back after a restart.
fn is_new_prompt(message: &Message) -> bool {
    message.is_human() && Tag::of(message).is_none()
}

fn subject_of(call: &ToolCall) -> Option<String> {
    let arguments: Value = serde_json::from_str(&call.arguments).ok()?;
    SUBJECTS.iter().find_map(|path| arguments.pointer(path)?.as_str()).map(shortened)
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_DETAIL_CHARS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    }
}
