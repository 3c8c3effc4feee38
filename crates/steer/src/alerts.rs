//! When to tell a person who is not looking.

use serde::Serialize;

use crate::Need;

/// A session passes through many states for a moment, such as idle between a goal's rounds.
const STEADY_MS: i64 = 1000;

/// Something about a session that a person should know. It holds no message text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Alert {
    /// The session's id.
    pub session_id: String,
    /// Its title.
    pub title: Option<String>,
    /// What is up.
    pub state: AlertState,
    /// When that began, in milliseconds since the epoch. It tells one alert from the next.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub since: i64,
    /// Whether it is worth interrupting a person for. What they did themselves is not, nor what
    /// was so before the session was opened.
    pub is_news: bool,
}

/// What an [`Alert`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum AlertState {
    /// It has finished a long task, and nobody has looked yet.
    Finished,
    /// It needs a person.
    #[serde(untagged)]
    Needs(Need),
}

/// A session and its subagents, as far as alerts go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Busy,
    Needs { need: Need, since: i64, is_asked_for: bool },
    Resting { has_finished: bool },
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Raised {
    pub(crate) state: AlertState,
    pub(crate) since: i64,
    pub(crate) is_news: bool,
}

/// Follows one session from [`Sight`] to sight.
#[derive(Debug, Clone)]
pub(crate) struct Watch {
    pub(crate) raised: Option<Raised>,
    /// When the sight will have lasted long enough to believe.
    pub(crate) deadline: Option<i64>,
    sight: Sight,
    busy_since: Option<i64>,
}

impl Watch {
    pub(crate) fn new() -> Self {
        let sight = Sight::Resting { has_finished: false };
        Self { raised: None, deadline: None, sight, busy_since: None }
    }

    /// Until a session `has_moved`, all that it needs is old. Gives whether an alert
    /// was raised just now.
    pub(crate) fn look(
        &mut self,
        sight: Sight,
        has_moved: bool,
        long_task_ms: i64,
        now: i64,
    ) -> bool {
        if sight != self.sight {
            self.sight = sight;
            self.raised = None;
            self.deadline = (sight != Sight::Busy).then_some(now + STEADY_MS);
        }
        if sight == Sight::Busy {
            self.busy_since.get_or_insert(now);
        }
        let Some(deadline) = self.deadline.take_if(|deadline| *deadline <= now) else {
            return false;
        };
        let since = deadline - STEADY_MS;
        self.raised = match sight {
            Sight::Busy => None,
            Sight::Needs { need, is_asked_for, .. } => {
                let is_news = has_moved && !is_asked_for;
                Some(Raised { state: AlertState::Needs(need), since, is_news })
            }
            Sight::Resting { has_finished } => {
                let was_long = self.busy_since.take().is_some_and(|it| since - it >= long_task_ms);
                let finished = Raised { state: AlertState::Finished, since, is_news: true };
                (has_finished && was_long).then_some(finished)
            }
        };
        if matches!(sight, Sight::Needs { need: Need::Failed, .. }) {
            self.busy_since = None;
        }
        self.raised.is_some()
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.raised.is_some_and(|raised| raised.state == AlertState::Finished)
    }
}
