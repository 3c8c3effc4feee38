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
    /// It holds whatever would start next. If the run ends with nothing left to do, it becomes `Armed`.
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
    /// Who holds. After a release, the last holders stay here until the work has started again.
    pub(crate) holders: BTreeSet<String>,
    pub(crate) latches: BTreeMap<String, Latch>,
    pub(crate) owed: Owed,
    /// Whether the goal would have started another round. Hosts forget that at a restart.
    pub(crate) goal: bool,
    pub(crate) subagents: BTreeSet<String>,
    /// The background commands that were running, by id. A restart ends them without a trace.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) jobs: BTreeMap<String, String>,
    /// It holds like a latch, but a Stop ends it, and a new version of the session doesn't get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outage: Option<Outage>,
}

/// What a restart would cut off. It has no `v`, which is how its id is told from that of a mark.
#[derive(Serialize, Deserialize)]
pub(crate) struct Note {
    /// Makes the id differ from that of every other notice in the log.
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
        format!("{NOTICE_PREFIX}{}", to_json(self))
    }
}

/// All that the id of a mark or a guard says.
#[derive(Serialize, Deserialize)]
pub(crate) struct Notice {
    v: u32,
    /// Makes the id differ from that of every other notice in the log.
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
        format!("{NOTICE_PREFIX}{}", to_json(&notice))
    }
}

pub(crate) fn guard_id(n: u64) -> String {
    format!(r#"{NOTICE_PREFIX}{{"v":{VERSION},"n":{n},"guard":true}}"#)
}

fn to_json(notice: &impl Serialize) -> String {
    serde_json::to_string(notice).expect("a notice has only strings as keys")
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
