//! The things that a ledger is told. Each is one line of a journal.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{Instant, Model, Money, Usage};

/// One thing that happened. A task is named by the id of its prompt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Entry {
    /// A task is now that of a session: it is new, or an edit has taken it there.
    Task {
        /// Which.
        task: String,
        /// Where it runs. The task that this had before is done.
        session: String,
        /// The message that starts it there, if an edit has sent its prompt again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        resent: Option<String>,
        /// The first words of its prompt.
        label: String,
        /// When.
        time: Instant,
    },
    /// Tokens were used.
    Request(Request),
    /// A task has come to an end, or with no outcome, has gone on.
    State {
        /// Which.
        task: String,
        /// How it ended.
        outcome: Option<Outcome>,
        /// When.
        time: Instant,
    },
    /// A task has begun to wait.
    Wait {
        /// Which.
        task: String,
        /// For what.
        wait: Wait,
        /// When.
        time: Instant,
    },
    /// A task has its own cap in place of the budget.
    TaskCap {
        /// Which.
        task: String,
        /// With none, it has no cap at all.
        cap: Option<Money>,
    },
    /// A session's next task is to have its own cap.
    NextCap {
        /// Which.
        session: String,
        /// With none, that no longer holds.
        cap: Option<Money>,
    },
    /// A day's cap is raised above the budget.
    DayCap {
        /// Which.
        day: NaiveDate,
        /// The cap.
        cap: Money,
    },
    /// A person lets an unpriced model run under a budget, uncounted.
    Allow {
        /// Which.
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
    /// Who answered.
    pub model: Model,
    /// What it used.
    pub usage: Usage,
    /// Whether it was for something beside the work, such as a title, and so ends no wait.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_aside: bool,
    /// When it would have been sent had its task not waited, and what it would have used.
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
    /// Cheaper hours. What that saves is counted.
    Hours,
    /// A [`Hold`](crate::Hold) to end.
    Budget,
}
