//! What the host's words for turn ends and senders mean, so that no other crate has to know them.

use super::{EndReason, Source, StepMessage};

/// How a turn ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TurnOutcome<'a> {
    /// The model had no more to say, or no more room to say it.
    Finished,
    /// The host went down, cleanly or not.
    CutOff,
    /// A plugin stopped it, and gave this reason.
    StoppedByPlugin(&'a str),
    /// Anyone else stopped it.
    Stopped,
    /// A request or a step failed.
    Failed,
    /// A plugin refused its step, or it ended in a way that this crate doesn't know.
    Refused,
}

impl EndReason {
    /// What the reason amounts to.
    pub fn outcome(&self) -> TurnOutcome<'_> {
        let words = self.extra.get("reason").and_then(|cause| cause["reason"].as_str());
        match (self.kind.as_str(), self.aborted_by()) {
            ("completed" | "max-tokens", _) => TurnOutcome::Finished,
            // A shutdown stops goals and subagents in the name of their parent.
            ("interrupted", _) | (_, Some("disposed" | "parent")) => TurnOutcome::CutOff,
            (_, Some("hook")) => TurnOutcome::StoppedByPlugin(words.unwrap_or_default()),
            ("aborted", _) => TurnOutcome::Stopped,
            ("error", _) => TurnOutcome::Failed,
            _ => TurnOutcome::Refused,
        }
    }
}

impl StepMessage {
    /// Whether the reply was stopped before the model had finished it.
    pub fn is_interrupted(&self) -> bool {
        self.extra.contains_key("interrupted")
    }
}

impl Source {
    /// Whether it is a goal's prompt for one round.
    pub fn starts_goal_round(&self) -> bool {
        self.kind == "goal" && self.extra.get("round").and_then(|round| round.as_u64()) > Some(0)
    }

    /// Whether it starts work that follows from no prompt: a goal's round, or a scheduled task.
    pub fn starts_own_task(&self) -> bool {
        self.starts_goal_round()
            || self.kind == "schedule"
            || self.plugin_name() == Some("schedule")
    }

    /// For the host's report that a subagent has ended, that subagent's session.
    pub fn ended_subagent(&self) -> Option<&str> {
        self.extra.get("senderSessionId")?.as_str().filter(|_| self.kind == "subagent-settled")
    }
}
