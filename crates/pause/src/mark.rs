//! The mark: what a hold writes into a session's log.
//!
//! It rides in the id of an inbox notice. An inbox edit is a stock event that needs no turn, and
//! hosts keep message ids as they are when they migrate a log.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const NOTICE_PREFIX: &str = "dsh-bridle-hold:";
const VERSION: u32 = 1;

/// Whether a message id belongs to one of holding's notices, which no one is meant to read.
pub fn is_notice(id: &str) -> bool {
    id.starts_with(NOTICE_PREFIX)
}

/// A hold that stays until its holder withdraws it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Latch {
    /// The next run takes one step, and then the latch closes.
    Armed,
    /// It holds whatever would start next, and falls back to `Armed` if nothing does.
    Closing,
    /// It holds.
    Closed,
}

/// What the agent would be doing if nothing held it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Owed {
    #[default]
    Nothing,
    /// Starting on the messages that wait, if any do.
    Wake,
    /// Reading the steers that wait, if any do, before the queue.
    Turn,
    /// Asking the model, which has a prompt or tool results to answer.
    Reply,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Mark {
    /// Who holds, or who held last while the work is on its way back.
    pub(crate) holders: BTreeSet<String>,
    pub(crate) latches: BTreeMap<String, Latch>,
    pub(crate) owed: Owed,
    /// The goal was armed. Hosts don't store that.
    pub(crate) goal: bool,
    pub(crate) subagents: BTreeSet<String>,
    /// The notice stays in the inbox, so that a shutdown's sweep can be told from a deletion.
    pub(crate) guard: bool,
}

#[derive(Serialize, Deserialize)]
struct Stamped {
    v: u32,
    /// Keeps ids apart.
    n: u64,
    /// A fork copies its parent's events, and must not take the parent's mark for its own.
    session: String,
    #[serde(flatten)]
    mark: Mark,
}

impl Mark {
    /// An empty mark erases the one before it.
    pub(crate) fn is_empty(&self) -> bool {
        self.holders.is_empty() && self.latches.is_empty()
    }

    pub(crate) fn to_id(&self, session: &str, n: u64) -> String {
        let stamped = Stamped { v: VERSION, n, session: session.into(), mark: self.clone() };
        format!("{NOTICE_PREFIX}{}", serde_json::json!(stamped))
    }

    pub(crate) fn from_id(id: &str, session: &str) -> Option<Self> {
        let stamped: Stamped = serde_json::from_str(id.strip_prefix(NOTICE_PREFIX)?).ok()?;
        (stamped.v == VERSION && stamped.session == session).then_some(stamped.mark)
    }
}

/// The number in a notice's id.
pub(crate) fn notice_number(id: &str) -> Option<u64> {
    let rest: serde_json::Value = serde_json::from_str(id.strip_prefix(NOTICE_PREFIX)?).ok()?;
    rest.get("n").unwrap_or(&rest).as_u64()
}

/// The id of a notice that carries no mark.
pub(crate) fn plain_notice_id(n: u64) -> String {
    format!("{NOTICE_PREFIX}{n}")
}
