//! When to tell a person who is not looking.

use bridle_steer::{Activity, Need, Session};
use serde::Serialize;
use ts_rs::TS;

/// How long a condition must last before it raises an alert. A session passes through many for a
/// moment, such as idle between a goal's rounds.
const STEADY_MS: i64 = 1000;

/// Something about a session that a person should know. It holds no message text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Alert {
    /// The session's id.
    pub(crate) session_id: String,
    /// Its title.
    pub(crate) title: Option<String>,
    /// What it is about.
    pub(crate) state: AlertState,
    /// When that began, in milliseconds since the epoch. It tells one alert from the next.
    pub(crate) since: i64,
    /// Whether to notify the person. It is false for what they did themselves, such as a pause, and
    /// for what was already so when the session was loaded.
    pub(crate) is_news: bool,
}

/// What an [`Alert`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum AlertState {
    /// It has finished a long task, and nobody has looked yet.
    Finished,
    /// It needs a person.
    #[serde(untagged)]
    Needs(Need),
}

/// How a session and its subagents stand, as far as alerts go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Busy,
    Needs { need: Need, since: i64, is_asked_for: bool },
    Resting { has_finished: bool },
}

impl Condition {
    /// `is_running` says whether the session or any of its subagents runs.
    pub(crate) fn of(session: &Session, is_running: bool) -> Self {
        let standing = session.standing();
        let is_asked_for = standing.needs == Some(Need::Held) && session.facts().hold.is_asked_for;
        match standing.needs {
            // The time tells a second question from the first, even if no poll came between the two.
            Some(need @ (Need::Answer | Need::Approval)) => {
                Self::Needs { need, since: standing.since, is_asked_for }
            }
            Some(need) => Self::Needs { need, since: 0, is_asked_for },
            None if is_running || matches!(standing.activity, Activity::Held { .. }) => Self::Busy,
            None => Self::Resting {
                has_finished: session.has_finished() && !session.header().is_subagent(),
            },
        }
    }
}

/// An [`Alert`] without its session's id and title.
#[derive(Clone, Copy)]
pub(crate) struct Raised {
    pub(crate) state: AlertState,
    pub(crate) since: i64,
    pub(crate) is_news: bool,
}

impl Raised {
    pub(crate) fn about(self, session_id: &str, title: Option<&str>) -> Alert {
        let Self { state, since, is_news } = self;
        Alert { session_id: session_id.into(), title: title.map(Into::into), state, since, is_news }
    }
}

/// Raises an alert for one session once its [`Condition`] has lasted long enough.
pub(crate) struct AlertTracker {
    pub(crate) raised: Option<Raised>,
    /// When the condition will have lasted long enough.
    pub(crate) deadline: Option<i64>,
    condition: Condition,
    busy_since: Option<i64>,
}

impl AlertTracker {
    pub(crate) fn new() -> Self {
        let condition = Condition::Resting { has_finished: false };
        Self { raised: None, deadline: None, condition, busy_since: None }
    }

    /// Takes the session's condition at `now`, and gives whether that has raised an alert. A need is
    /// news only if the session `has_been_active` since it was loaded.
    pub(crate) fn update(
        &mut self,
        condition: Condition,
        has_been_active: bool,
        long_task_ms: i64,
        now: i64,
    ) -> bool {
        if condition != self.condition {
            self.condition = condition;
            self.raised = None;
            self.deadline = (condition != Condition::Busy).then_some(now + STEADY_MS);
        }
        if condition == Condition::Busy {
            self.busy_since.get_or_insert(now);
        }
        let Some(deadline) = self.deadline.take_if(|deadline| *deadline <= now) else {
            return false;
        };
        let since = deadline - STEADY_MS;
        self.raised = match condition {
            Condition::Busy => None,
            Condition::Needs { need, is_asked_for, .. } => {
                let is_news = has_been_active && !is_asked_for;
                Some(Raised { state: AlertState::Needs(need), since, is_news })
            }
            Condition::Resting { has_finished } => {
                let was_long = self.busy_since.take().is_some_and(|it| since - it >= long_task_ms);
                let finished = Raised { state: AlertState::Finished, since, is_news: true };
                (has_finished && was_long).then_some(finished)
            }
        };
        if matches!(condition, Condition::Needs { need: Need::Failed, .. }) {
            self.busy_since = None;
        }
        self.raised.is_some()
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.raised.is_some_and(|raised| raised.state == AlertState::Finished)
    }
}
