//! What closing the host now would do to a session.

use serde::{Deserialize, Serialize};

use crate::{Phase, View};

/// What a session and its subagents have going, apart from what its [`View`] says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SessionActivity"))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Activity {
    /// Whether the host calls any of them running.
    pub busy: bool,
    /// Whether one waits for the answer to a question.
    pub asks_question: bool,
    /// Whether one waits for an approval.
    pub asks_approval: bool,
    /// The background commands that are running.
    pub commands: Vec<String>,
    /// Whether a log has something that we wrote, and that is not on disk.
    pub unsaved: bool,
}

/// A reason not to close the host yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "risk", content = "detail", rename_all = "camelCase")]
#[non_exhaustive]
pub enum CloseRisk {
    /// It is at work, and nothing holds it.
    Running,
    /// Its current step would be cut short.
    Draining,
    /// Its step can't end until a person answers.
    Question,
    /// Its step can't end until a person approves.
    Approval,
    /// It is held, but has subagents that cannot be started again.
    FragileSubagents,
    /// This background command would be killed.
    Command(String),
    /// Its hold or its messages are not on disk.
    Unsaved,
}

impl CloseRisk {
    /// Every risk to one session. With none, closing is safe.
    pub fn all(view: &View, activity: &Activity) -> Vec<Self> {
        let step = match view.phase {
            _ if !activity.busy => None,
            _ if activity.asks_question => Some(Self::Question),
            _ if activity.asks_approval => Some(Self::Approval),
            Phase::Free | Phase::Armed => Some(Self::Running),
            Phase::Draining => Some(Self::Draining),
            Phase::Held => None,
        };
        let fragile = view.phase == Phase::Held && !view.fragile.is_empty();
        // With no step under way, a hold is draining only until its log is written.
        let unsaved = step.is_none() && (activity.unsaved || view.phase == Phase::Draining);
        step.into_iter()
            .chain(fragile.then_some(Self::FragileSubagents))
            .chain(activity.commands.iter().cloned().map(Self::Command))
            .chain(unsaved.then_some(Self::Unsaved))
            .collect()
    }
}
