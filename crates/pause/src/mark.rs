//! The notices that a hold writes into a session's log.
//!
//! What they say rides in their ids. An inbox edit is a stock event that needs no turn, and hosts
//! keep message ids as they are when they migrate a log. There are four kinds:
//!
//! - A *mark* says who holds, and what the agent owes. It is put in the inbox and taken out again.
//! - A *guard* stays in the inbox while messages wait. A person removes one message at a time, so
//!   whatever goes together with the guard was swept away by the host.
//! - A *note* says what a restart would cut off while nobody holds. It is taken out like a mark.
//! - A plain notice wakes the agent, or stands in for a prompt.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Outage;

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
    /// The background commands that were running, by id. Hosts don't store those either.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) jobs: BTreeMap<String, String>,
    /// It holds like a latch, but a Stop ends it, and a new version of the session doesn't get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outage: Option<Outage>,
}

/// It states no version, so that a release that knows only marks takes it for a plain notice.
#[derive(Serialize, Deserialize)]
pub(crate) struct Note {
    /// Keeps ids apart.
    pub(crate) n: u64,
    /// The background subagents that are at work.
    pub(crate) subagents: BTreeSet<String>,
    /// The person has given up the latest task.
    pub(crate) stopped: bool,
}

impl Note {
    pub(crate) fn of(id: &str) -> Option<Self> {
        serde_json::from_str(id.strip_prefix(NOTICE_PREFIX)?).ok()
    }

    pub(crate) fn to_id(&self) -> String {
        format!("{NOTICE_PREFIX}{}", serde_json::json!(self))
    }
}

/// All that the id of a mark or a guard says.
#[derive(Serialize, Deserialize)]
pub(crate) struct Notice {
    v: u32,
    /// Keeps ids apart.
    n: u64,
    /// A fork copies its parent's events, and must not take the parent's mark for its own.
    #[serde(default)]
    session: String,
    #[serde(flatten)]
    mark: Mark,
    /// In logs of the first release, one notice is both the mark and the guard.
    #[serde(default, skip_serializing)]
    pub(crate) guard: bool,
}

impl Notice {
    pub(crate) fn of(id: &str) -> Option<Self> {
        let notice: Self = serde_json::from_str(id.strip_prefix(NOTICE_PREFIX)?).ok()?;
        (notice.v == VERSION).then_some(notice)
    }

    pub(crate) fn into_mark(self, session: &str) -> Option<Mark> {
        (self.session == session).then_some(self.mark)
    }
}

impl Mark {
    /// An empty mark erases the one before it.
    pub(crate) fn is_empty(&self) -> bool {
        self.holders.is_empty() && self.latches.is_empty()
    }

    pub(crate) fn to_id(&self, session: &str, n: u64) -> String {
        let (session, mark) = (session.into(), self.clone());
        let notice = Notice { v: VERSION, n, session, mark, guard: false };
        format!("{NOTICE_PREFIX}{}", serde_json::json!(notice))
    }
}

pub(crate) fn guard_id(n: u64) -> String {
    format!("{NOTICE_PREFIX}{}", serde_json::json!({ "v": VERSION, "n": n, "guard": true }))
}

pub(crate) fn is_guard(id: &str) -> bool {
    Notice::of(id).is_some_and(|notice| notice.guard)
}

/// The number in a notice's id.
pub(crate) fn notice_number(id: &str) -> Option<u64> {
    let rest: serde_json::Value = serde_json::from_str(id.strip_prefix(NOTICE_PREFIX)?).ok()?;
    rest.get("n").unwrap_or(&rest).as_u64()
}

pub(crate) fn plain_notice_id(n: u64) -> String {
    format!("{NOTICE_PREFIX}{n}")
}
