use serde::Serialize;

use crate::{Activity, Mode};

/// What became of one message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Receipt {
    /// The request's id.
    pub id: String,
    /// How it was asked to go.
    pub mode: Mode,
    /// Whether it was meant to steer, and was queued because the turn could not take it.
    pub fell_back: bool,
    /// The text, as last edited.
    pub text: String,
    /// When the host first took it, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub sent_at: i64,
    /// Whether it was read, and the request that carried it failed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub no_reply: bool,
    /// Where it stands.
    #[serde(flatten)]
    pub status: Status,
}

/// Where a message stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ReceiptStatus"))]
#[serde(tag = "state", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Status {
    /// It has not reached the model yet.
    Pending {
        /// What it waits on. On an [idle](Activity::Idle) session it waits to be woken.
        on: Activity,
        /// How many turns must end before it is read, a running one included.
        ahead: u32,
    },
    /// It is in the conversation that the model sees.
    Read {
        /// The turn that read it.
        turn: u32,
        /// The step of that turn.
        step: u32,
    },
    /// It was taken back before it was read.
    Withdrawn,
    /// It was not delivered, and can be sent again.
    Failed {
        /// Why.
        cause: Cause,
        /// The host's own words, if it gave any.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(optional))]
        detail: Option<String>,
    },
}

/// Why a message was not delivered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Cause {
    /// The host shut down or crashed.
    Restart,
    /// The turn that had taken it was stopped first.
    Stopped,
    /// The host or a plugin refused or dropped it.
    Blocked,
    /// The turn that had taken it failed first.
    Error,
}
