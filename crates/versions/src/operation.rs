//! What a person asks for, and how a version remembers it.

use serde::{Deserialize, Serialize};

/// A request for a new version. Messages are named by id, which outlives a log migration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Operation {
    /// Changes the text of a person's message, or of a reply.
    Edit {
        /// The message to change.
        message_id: String,
        /// The one block to replace. Without it, `text` replaces all the message's text blocks.
        #[cfg_attr(feature = "ts", ts(optional = nullable))]
        block: Option<usize>,
        /// The new text.
        text: String,
        /// The attachments to leave out, by block index.
        #[serde(default)]
        remove: Vec<usize>,
        /// What becomes of later prompts.
        #[serde(default)]
        cascade: Cascade,
    },
    /// Runs the last prompt again.
    Reroll,
    /// Runs the turn that holds a message again.
    Retry {
        /// Any message of that turn.
        message_id: String,
        /// What becomes of later prompts.
        #[serde(default)]
        cascade: Cascade,
    },
    /// Ends the conversation just before one of the model's steps, and sends nothing.
    Rewind {
        /// That step's reply.
        message_id: String,
    },
}

impl Operation {
    /// Replaces a message's text, keeps its attachments and drops what follows it.
    pub fn edit(message_id: impl Into<String>, text: impl Into<String>) -> Self {
        let (message_id, text) = (message_id.into(), text.into());
        Self::Edit { message_id, block: None, text, remove: Vec::new(), cascade: Cascade::Truncate }
    }
}

/// What becomes of the prompts after the changed turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cascade {
    /// They stay in the old version only.
    #[default]
    Truncate,
    /// They run again, in order.
    Preserve,
}

/// How a version differs from the one that it was made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// A unique id for this change.
    pub id: String,
    /// The operation that made it.
    pub operation: ChangeKind,
    /// What became of later prompts.
    pub cascade: Cascade,
    /// The first turn that differs.
    pub target_turn: u32,
    /// For an edit, whose text changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_kind: Option<TextKind>,
    /// For an edit, the old text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// For an edit, the new text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// An [`Operation`] without its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// See [`Operation::Edit`].
    Edit,
    /// See [`Operation::Reroll`].
    Reroll,
    /// See [`Operation::Retry`].
    Retry,
    /// See [`Operation::Rewind`].
    Rewind,
}

/// The kinds of text that can be edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum TextKind {
    /// What a person wrote.
    #[serde(rename = "user")]
    User,
    /// What the model thought.
    #[serde(rename = "assistant.reasoning")]
    Reasoning,
    /// What the model answered.
    #[serde(rename = "assistant.response")]
    Response,
}
