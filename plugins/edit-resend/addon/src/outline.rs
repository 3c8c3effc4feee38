//! The lists of turns and of versions that the page shows.

use std::collections::HashMap;

use bridle_session_log::Block;
use bridle_versions::{Change, Entry, TextKind, Transcript, Tree};
use serde::Serialize;
use ts_rs::TS;

const EXCERPT_CHARS: usize = 160;

/// A prompt and what followed it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OutlineTurn {
    /// The turn's number.
    turn: u32,
    /// The message to retry, if a person started the turn.
    prompt_id: Option<String>,
    /// Every text in it that can be edited.
    texts: Vec<OutlineText>,
    /// Its steps, unless it called no tool.
    steps: Vec<OutlineStep>,
}

/// One reply, with the tools that it called.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OutlineStep {
    message_id: String,
    /// Its calls, or else its text.
    excerpt: String,
    /// How many files they changed.
    files: usize,
}

/// One text that can be edited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OutlineText {
    /// The message that holds it.
    message_id: String,
    /// Its block, or `None` for all the text of a person's message.
    block: Option<usize>,
    /// Whose text it is.
    kind: TextKind,
    /// How it starts.
    excerpt: String,
}

/// One row of a version tree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OutlineVersion {
    id: u32,
    /// Its place in order of creation, from 1.
    number: usize,
    /// The number of the version that it was made from.
    parent_number: Option<usize>,
    /// How many ancestors it has.
    depth: usize,
    /// Whether it is the version being looked at.
    current: bool,
    /// Whether its session is gone.
    deleted: bool,
    /// When it was made, in epoch milliseconds.
    created_at: i64,
    /// What changed, with its texts cut to excerpts that start near the first difference.
    change: Option<Change>,
}

/// A row for each exchange, oldest first.
pub(crate) fn turns(
    transcript: &Transcript,
    file_counts: &HashMap<String, usize>,
) -> Vec<OutlineTurn> {
    let turns = transcript.exchanges().iter().map(|exchange| OutlineTurn {
        turn: exchange.turn(),
        prompt_id: exchange.prompt().map(|prompt| prompt.message().id.clone()),
        texts: exchange.entries().iter().filter(|it| it.is_editable()).flat_map(texts).collect(),
        steps: steps(exchange.entries(), file_counts),
    });
    turns.collect()
}

/// A row for each version, depth first from the original.
pub(crate) fn versions(tree: &Tree) -> Vec<OutlineVersion> {
    let rows = tree.depth_first().into_iter().map(|(index, depth)| {
        let version = &tree.versions()[index];
        OutlineVersion {
            id: version.id,
            number: index + 1,
            parent_number: tree.parent_of(index).map(|parent| parent + 1),
            depth,
            current: version.id == tree.current().id,
            deleted: tree.is_deleted(version),
            created_at: version.created_at,
            change: version.change.clone().map(abridge),
        }
    });
    rows.collect()
}

fn steps(entries: &[Entry], file_counts: &HashMap<String, usize>) -> Vec<OutlineStep> {
    let replies = || entries.iter().map(Entry::message).filter(|message| !message.is_human());
    if replies().all(|reply| reply.call_ids().next().is_none()) {
        return Vec::new();
    }
    let rows = replies().map(|reply| {
        let calls = Vec::from_iter(reply.content.iter().filter_map(describe_call));
        let text = if calls.is_empty() { reply.text() } else { calls.join(" · ") };
        let files = file_counts.get(&reply.id).copied().unwrap_or_default();
        OutlineStep { message_id: reply.id.clone(), excerpt: excerpt(&text, 0), files }
    });
    rows.collect()
}

/// The tool's name, and the argument that says most about the call.
fn describe_call(block: &Block) -> Option<String> {
    let Block::ToolCall { name, arguments, .. } = block else { return None };
    let arguments: serde_json::Value = serde_json::from_str(arguments).unwrap_or_default();
    let keys = ["file_path", "path", "command", "pattern", "description"];
    let subject = keys.iter().find_map(|key| arguments[key].as_str());
    Some(subject.map_or_else(|| name.clone(), |subject| format!("{name} {subject}")))
}

fn texts(entry: &Entry) -> Vec<OutlineText> {
    let message = entry.message();
    let row = |block, kind, text: &str| OutlineText {
        message_id: message.id.clone(),
        block,
        kind,
        excerpt: excerpt(text, 0),
    };
    if message.is_human() {
        return vec![row(None, TextKind::User, &message.text())];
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

#[test]
fn a_change_shows_where_long_texts_differ() {
    let (before, after) = ("长".repeat(300) + "old", "长".repeat(300) + "new");
    let change = serde_json::json!({
        "id": "c", "operation": "edit", "cascade": "truncate", "targetTurn": 1,
        "before": before, "after": after,
    });
    let change = abridge(serde_json::from_value(change).unwrap());
    assert_eq!(change.after.unwrap(), format!("…{}new", "长".repeat(40)));
}
