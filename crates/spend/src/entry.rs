//! The records that a ledger is built from. Each is one line of a journal.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{Instant, Model, Money, Usage};

/// One thing that happened. A task's id is that of the prompt that began it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Entry {
    /// A task has begun in a session, or an edit has moved it there.
    Task {
        /// The task's id.
        task: String,
        /// The session in which it runs from now on. That session's previous task is over.
        session: String,
        /// The message that starts it there, if an edit has sent its prompt again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        resent: Option<String>,
        /// The first words of its prompt.
        label: String,
        /// When this happened.
        time: Instant,
    },
    /// Tokens were used.
    Request(Request),
    /// A task has ended, or has been opened again.
    State {
        /// The task's id.
        task: String,
        /// How it ended, or `None` if it is under way again.
        outcome: Option<Outcome>,
        /// When this happened.
        time: Instant,
    },
    /// A task has begun to wait.
    Wait {
        /// The task's id.
        task: String,
        /// What it waits for.
        wait: Wait,
        /// When this happened.
        time: Instant,
    },
    /// A task has its own cap in place of the budget.
    TaskCap {
        /// The task's id.
        task: String,
        /// The cap, or `None` for no cap at all.
        cap: Option<Money>,
    },
    /// A session's next task is to have its own cap.
    NextCap {
        /// The session's id.
        session: String,
        /// The cap, or `None` to take an earlier one back.
        cap: Option<Money>,
    },
    /// A day's cap is raised above the budget.
    DayCap {
        /// The date.
        day: NaiveDate,
        /// The cap.
        cap: Money,
    },
    /// A person lets an unpriced model run under a budget, uncounted.
    Allow {
        /// The model.
        model: Model,
    },
}

/// One request, or several of one hour that differ only in their tokens. It holds tokens and no
/// money, so a corrected price or another currency applies to the past too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Request {
    /// The task that it counts for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// When it was sent.
    pub time: Instant,
    /// The day that it counts for.
    pub day: NaiveDate,
    /// The model that answered.
    pub model: Model,
    /// What it used.
    pub usage: Usage,
    /// Whether it was no step of the task, as a request for a title is not. Such a request does not
    /// show that the task's wait is over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_aside: bool,
    /// When it would have been sent had its task not waited, and what it would have used then. This
    /// is how the saving from waiting is worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unwaited: Option<(Instant, Usage)>,
}

/// How a task ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TaskOutcome"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outcome {
    /// The agent finished.
    Done,
    /// Its last turn failed.
    Failed,
    /// A person or a crash stopped it.
    Stopped,
}

/// What a task waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Wait {
    /// It waits for cheaper hours. What that saves is counted.
    Hours,
    /// It waits for a budget's [`Hold`](crate::Hold) to end.
    Budget,
}
