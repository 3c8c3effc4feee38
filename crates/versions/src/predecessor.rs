//! The JSON of dsh-edit-resend's `/edit-resend` route, which scripts written for it still speak.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::transcript::{Entry, Exchange};
use crate::{Cascade, Error, Operation, Transcript, Tree};

/// The body of a `POST`, apart from its `sessionId`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Request(Action);

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Action {
    Edit { event_seq: u64, block_index: usize, text: String, cascade: Cascade },
    Reroll {},
    Retry { turn: u32, cascade: Cascade },
}

impl Request {
    /// The same request, with its position in the log resolved to a message.
    ///
    /// # Errors
    ///
    /// When there is no message at that position, or no such turn.
    pub fn into_operation(self, transcript: &Transcript) -> Result<Operation, Error> {
        match self.0 {
            Action::Reroll {} => Ok(Operation::Reroll),
            Action::Retry { turn, cascade } => {
                let exchange = transcript.exchange_at(turn).ok_or(Error::UnknownTurn(turn))?;
                let message_id = exchange.prompt().ok_or(Error::NoPrompt)?.message.id.clone();
                Ok(Operation::Retry { message_id, cascade })
            }
            Action::Edit { event_seq, block_index, text, cascade } => {
                let found = transcript.entries().find(|(_, entry)| entry.seq == event_seq);
                let (_, entry) = found.ok_or(Error::UnknownMessage(format!("at {event_seq}")))?;
                let (message_id, block) = (entry.message.id.clone(), Some(block_index));
                Ok(Operation::Edit { message_id, block, text, remove: Vec::new(), cascade })
            }
        }
    }
}

/// The reply to a `GET`. `tree` is the session's, if it has other versions.
pub fn timeline(transcript: &Transcript, tree: Option<&Tree>) -> Value {
    let header = &transcript.header;
    let prompts = transcript.exchanges.iter().filter_map(|it| Some((it, it.prompt()?)));
    let retryable = prompts.map(|(exchange, prompt)| {
        let row = json!({ "userEventSeq": prompt.seq, "preview": prompt.message.text() });
        placed(row, exchange, prompt)
    });
    let alone = json!({
        "sessionId": header.id,
        "createdAt": header.created_at,
        "depth": 0,
        "current": true,
        "onCurrentEffectPath": true,
    });
    let undo = tree.into_iter().flat_map(Tree::ancestors);
    let redo = tree.into_iter().flat_map(|tree| {
        tree.versions().iter().filter(|version| version.parent == Some(tree.current().id))
    });
    json!({
        "sessionId": header.id,
        "messages": messages(transcript),
        "retryableTurns": retryable.collect::<Value>(),
        "versions": tree.map_or_else(|| vec![alone], versions),
        "undoStack": undo.map(|version| version.session.as_str()).collect::<Value>(),
        "redoSessionIds": redo.map(|version| version.session.as_str()).collect::<Value>(),
    })
}

fn messages(transcript: &Transcript) -> Value {
    let listed = transcript.entries().filter(|(exchange, entry)| {
        let is_prompt = exchange.prompt().is_some_and(|prompt| prompt.seq == entry.seq);
        is_prompt || (!entry.message.is_human() && entry.is_editable())
    });
    let rows = listed.flat_map(|(exchange, entry)| {
        entry.texts().map(move |(block, kind, text)| {
            let row = json!({
                "key": format!("{}:{block}", entry.seq),
                "eventSeq": entry.seq,
                "blockIndex": block,
                "kind": kind,
                "text": text,
            });
            placed(row, exchange, entry)
        })
    });
    rows.collect()
}

fn placed(mut row: Value, exchange: &Exchange, entry: &Entry) -> Value {
    row["turn"] = entry.turn.into();
    row["time"] = entry.time.into();
    if exchange.end.is_none() {
        row["open"] = true.into();
    }
    row
}

fn versions(tree: &Tree) -> Vec<Value> {
    let rows = tree.depth_first().into_iter().map(|(index, depth)| {
        let version = &tree.versions()[index];
        let current = version.id == tree.current().id;
        let mut row = version.change.as_ref().map_or_else(|| json!({}), |change| json!(change));
        if let Some(id) = row.as_object_mut().and_then(|row| row.remove("id")) {
            row["effectId"] = id;
        }
        if let Some(parent) = tree.parent_of(index) {
            row["parentSessionId"] = tree.versions()[parent].session.as_str().into();
            row["inverseSessionId"] = row["parentSessionId"].clone();
        }
        row["sessionId"] = version.session.as_str().into();
        row["createdAt"] = version.created_at.into();
        row["depth"] = depth.into();
        row["current"] = current.into();
        row["onCurrentEffectPath"] =
            (current || tree.ancestors().any(|it| it.id == version.id)).into();
        row
    });
    rows.collect()
}
