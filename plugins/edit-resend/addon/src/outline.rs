//! What a page shows of a transcript and a tree: an editor's contents, and lists of excerpts.

use serde::Serialize;
use serde_json::json;

use crate::rewrite::is_attachment;
use crate::transcript::Entry;
use crate::{Change, Error, TextKind, Transcript, Tree};

const EXCERPT_CHARS: usize = 160;

/// What an editor starts with, and what it should say before the edit is sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Draft {
    /// Whose text it is.
    pub kind: TextKind,
    /// The text as it stands.
    pub text: String,
    /// The message's attachments.
    pub attachments: Vec<Attachment>,
    /// Whether the part that an edit drops called tools, whose effects stay.
    pub drops_tool_calls: bool,
    /// How many later messages of the person only [`crate::Cascade::Preserve`] sends again.
    pub later_prompts: usize,
}

/// An image or a file in a message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Attachment {
    /// Its index among the message's blocks.
    pub block: usize,
    /// Its file name, if it has one.
    pub name: Option<String>,
}

/// A prompt and what followed it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutlineTurn {
    /// The turn's number.
    pub turn: u32,
    /// The message to retry, if a person started the turn.
    pub prompt_id: Option<String>,
    /// Every text in it that can be edited.
    pub texts: Vec<OutlineText>,
}

/// One text that can be edited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutlineText {
    /// The message that holds it.
    pub message_id: String,
    /// Its block, or `None` for all the text of a person's message.
    pub block: Option<usize>,
    /// Whose text it is.
    pub kind: TextKind,
    /// How it starts.
    pub excerpt: String,
}

/// One row of a version tree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutlineVersion {
    /// See [`crate::Version::id`].
    pub id: u32,
    /// Its place in order of creation, from 1.
    pub number: usize,
    /// The number of the version that it was made from.
    pub parent_number: Option<usize>,
    /// How many ancestors it has.
    pub depth: usize,
    /// Whether it is the version being looked at.
    pub current: bool,
    /// When it was made, in epoch milliseconds.
    pub created_at: i64,
    /// What changed, with its texts cut to excerpts that start near the first difference.
    pub change: Option<Change>,
}

impl Transcript {
    /// What an editor of one block, or of all a message's text, starts with.
    ///
    /// # Errors
    ///
    /// When there is no such text, or it cannot be edited.
    pub fn draft(&self, message_id: &str, block: Option<usize>) -> Result<Draft, Error> {
        let (exchange, target) = self.find(message_id)?;
        let (kind, text) = target.text(block)?;
        let blocks = target.message.content.iter().enumerate();
        let attachments = blocks.filter(|(_, it)| is_attachment(it)).map(|(block, it)| {
            Attachment { block, name: json!(it)["attachment"]["name"].as_str().map(String::from) }
        });
        let dropped = || self.entries().filter(|(_, entry)| entry.seq >= target.cut);
        let later = dropped().filter(|(owner, entry)| {
            let resent_anyway = kind == TextKind::User && std::ptr::eq(*owner, exchange);
            entry.message.is_human() && !resent_anyway
        });
        Ok(Draft {
            kind,
            text,
            attachments: attachments.collect(),
            drops_tool_calls: dropped().any(|(_, it)| it.message.call_ids().next().is_some()),
            later_prompts: later.count(),
        })
    }

    /// The turns, oldest first.
    pub fn outline(&self) -> Vec<OutlineTurn> {
        let turns = self.exchanges.iter().map(|exchange| OutlineTurn {
            turn: exchange.start.turn,
            prompt_id: exchange.prompt().map(|prompt| prompt.message.id.clone()),
            texts: exchange.entries.iter().filter(|it| it.is_editable()).flat_map(texts).collect(),
        });
        turns.collect()
    }
}

impl Tree {
    /// The versions, depth first from the original.
    pub fn outline(&self) -> Vec<OutlineVersion> {
        let rows = self.depth_first().into_iter().map(|(index, depth)| {
            let version = &self.versions()[index];
            OutlineVersion {
                id: version.id,
                number: index + 1,
                parent_number: self.parent_of(index).map(|parent| parent + 1),
                depth,
                current: version.id == self.current().id,
                created_at: version.created_at,
                change: version.change.clone().map(abridge),
            }
        });
        rows.collect()
    }
}

fn texts(entry: &Entry) -> Vec<OutlineText> {
    let row = |block, kind, text: &str| {
        let message_id = entry.message.id.clone();
        OutlineText { message_id, block, kind, excerpt: excerpt(text, 0) }
    };
    if entry.message.is_human() {
        return vec![row(None, TextKind::User, &entry.message.text())];
    }
    entry.texts().map(|(block, kind, text)| row(Some(block), kind, text)).collect()
}

fn abridge(mut change: Change) -> Change {
    if let (Some(before), Some(after)) = (&mut change.before, &mut change.after) {
        let shared = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
        let is_hidden = shared > EXCERPT_CHARS / 2 && before != after;
        let skip = if is_hidden { shared - EXCERPT_CHARS / 4 } else { 0 };
        (*before, *after) = (excerpt(before, skip), excerpt(after, skip));
    }
    change
}

fn excerpt(text: &str, skip: usize) -> String {
    let mut rest = text.chars().skip(skip);
    let mut excerpt = String::from(if skip > 0 { "…" } else { "" });
    excerpt.extend(rest.by_ref().take(EXCERPT_CHARS));
    excerpt.extend(rest.next().map(|_| '…'));
    excerpt
}
