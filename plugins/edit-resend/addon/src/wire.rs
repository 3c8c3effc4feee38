//! The arguments and results that cross to the host half.

use bridle_session_log::{Event, Header, Message};
use bridle_versions::{
    Ending, Move, Operation, OutlineTurn, OutlineVersion, Plan, Transcript, Unsent,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub(crate) struct Log {
    pub(crate) header: Header,
    events: Vec<Event>,
}

impl Log {
    pub(crate) fn fold(self) -> Transcript {
        Transcript::new(self.header, &self.events)
    }
}

/// What a person asked of a session.
#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wish {
    pub(crate) session_id: String,
    pub(crate) intent: Intent,
    /// Whether they agreed to end the work that cannot come along.
    #[serde(default)]
    pub(crate) confirmed: bool,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Intent {
    Apply {
        operation: Operation,
    },
    Switch {
        version: u32,
    },
    /// The body of a `POST /edit-resend`.
    Scripted {
        request: Value,
    },
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Locate {
    pub(crate) wish: Wish,
    pub(crate) archived: Vec<String>,
}

/// The sessions that a wish is about.
#[derive(Serialize, TS)]
pub(crate) struct Sessions {
    /// The one to edit, or to switch to.
    pub(crate) history: String,
    /// The one in the sidebar now.
    pub(crate) present: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct Prepare {
    pub(crate) intent: Intent,
    pub(crate) present: Log,
    /// Left out when it is the present session.
    #[ts(optional)]
    pub(crate) history: Option<Log>,
    pub(crate) id: String,
    pub(crate) time: i64,
    /// The session to end up in: a new one, or that of `history` to reopen it.
    pub(crate) to: String,
    pub(crate) working: bool,
    pub(crate) background: Vec<Ending>,
}

#[derive(Serialize, TS)]
pub(crate) struct Prepared {
    pub(crate) plan: Plan,
    pub(crate) r#move: Move,
}

#[derive(Deserialize, TS)]
pub(crate) struct FindMissing {
    pub(crate) log: Log,
    pub(crate) messages: Vec<Message>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenDraft {
    pub(crate) log: Log,
    pub(crate) message_id: String,
    pub(crate) block: Option<usize>,
}

/// What the store has to say about a session.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    pub(crate) has_versions: bool,
    pub(crate) unsent: Vec<Unsent>,
    pub(crate) damaged_files: Vec<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct Outline {
    pub(crate) turns: Vec<OutlineTurn>,
    pub(crate) versions: Vec<OutlineVersion>,
}
