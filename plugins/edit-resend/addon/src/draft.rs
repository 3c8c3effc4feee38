//! What the page's editor starts with.

use bridle_versions::{Error, Impact, TextKind, Transcript, is_attachment};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

/// What an editor starts with, and what it should say before the edit is sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Draft {
    /// Whose text it is.
    kind: TextKind,
    /// The text as it stands.
    text: String,
    /// The message's attachments.
    attachments: Vec<Attachment>,
    #[serde(flatten)]
    impact: Impact,
}

/// An image or a file in a message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub(crate) struct Attachment {
    /// Its index among the message's blocks.
    block: usize,
    /// Its file name, if it has one.
    name: Option<String>,
}

/// What an editor of one block, or of all a message's text, starts with.
pub(crate) fn draft(
    transcript: &Transcript,
    message_id: &str,
    block: Option<usize>,
) -> Result<Draft, Error> {
    let (exchange, target) = transcript.find(message_id)?;
    let (kind, text) = target.text(block)?;
    let blocks = target.message().content.iter().enumerate();
    let attachments = blocks.filter(|(_, it)| is_attachment(it)).map(|(block, it)| Attachment {
        block,
        name: json!(it)["attachment"]["name"].as_str().map(String::from),
    });
    let impact = transcript.impact(exchange, target);
    Ok(Draft { kind, text, attachments: attachments.collect(), impact })
}
