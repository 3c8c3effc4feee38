//! One edit, as its journal records it. A switch between versions is an edit that changes no text.

use std::collections::BTreeSet;

use bridle_session_log::Message;
use serde::{Deserialize, Serialize};

use crate::{Change, Operation};

/// One move of a conversation from its visible session to another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    /// A unique id, of ASCII letters, digits and dashes.
    pub id: String,
    /// When it began, in epoch milliseconds.
    pub time: i64,
    /// The session to archive.
    pub from: String,
    /// The session to show.
    pub to: String,
    /// The version that `to` holds.
    pub destination: Destination,
    /// The messages that must end up in `to`. If any is sent again, it comes first.
    pub messages: Vec<Message>,
    /// How far it has got.
    #[serde(default)]
    pub phase: Phase,
    /// What held `from` before it was stopped.
    #[serde(default)]
    pub holds: Holds,
    /// Whether to start the goal in `to`: it has the goal of `from`, which was running or only
    /// waiting for a hold to end.
    #[serde(default)]
    pub goal: bool,
    /// Whether `to` starts on its queue at once.
    #[serde(default)]
    pub runs: bool,
    /// What becomes of the workspace's files. It is `None` when a session is only reopened, since
    /// that has its own history of files already.
    #[serde(default)]
    pub files: Option<Files>,
}

/// What an [`Edit`] does about the files that its conversation has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EditFiles"))]
pub struct Files {
    /// The session whose history the new one starts with.
    pub source: String,
    /// What was asked for.
    pub choice: FileChoice,
}

/// What a person chose to do with the workspace's files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum FileChoice {
    /// Put them back as they were where the new version starts.
    Restore {
        /// The keys of the conflicting files to put back all the same.
        picked: Vec<String>,
        /// The files to leave as they are.
        left: Vec<String>,
    },
    /// The new version goes on with them as they are.
    Keep {
        /// Whether the model is told which differ from its history.
        tells: bool,
    },
    /// They stay with the version that they belong to, as in a switch.
    Leave,
}

/// How far an edit has got, which decides whether it is undone or completed after a crash.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EditPhase"))]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Nothing of `from` has been touched. After a crash, the edit is undone.
    #[default]
    Preparing,
    /// `to` is whole and on disk. After a crash, the edit is completed.
    Committed,
}

/// The pauses that are set on a session, by the name of their holder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Holds {
    /// Those that hold after the next run's first step.
    pub armed: BTreeSet<String>,
    /// Those that hold now.
    pub latched: BTreeSet<String>,
}

/// The version that an [`Edit`] arrives at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Destination {
    /// A version that the edit makes.
    New {
        /// The session that it is made from.
        parent_session: String,
        /// When that session was created, in epoch milliseconds.
        parent_created_at: i64,
        /// What the person asked for.
        operation: Operation,
        /// What came of it.
        change: Box<Change>,
    },
    /// A stored version, in its own session or in a copy.
    Existing {
        /// See [`Version::id`](crate::Version::id).
        version: u32,
    },
}

impl Edit {
    /// An edit that takes no messages along, of a session that nothing holds.
    pub fn new(id: &str, time: i64, from: &str, to: &str, destination: Destination) -> Self {
        let (id, from, to) = (id.into(), from.into(), to.into());
        let (messages, phase, holds, goal, runs, files) = Default::default();
        Self { id, time, from, to, destination, messages, phase, holds, goal, runs, files }
    }

    /// The message that it sends in place of an earlier one, if any. A plan numbers the messages
    /// that it sends again, so this is the one whose id ends in the edit's id and `-1`.
    pub fn prompt(&self) -> Option<&Message> {
        let first_copy = format!("{}-1", self.id);
        self.messages.first().filter(|message| message.id.ends_with(&first_copy))
    }

    /// What the person typed for it.
    pub(crate) fn typed_text(&self) -> Option<&str> {
        let Destination::New { change, .. } = &self.destination else { return None };
        change.after.as_deref()
    }
}
