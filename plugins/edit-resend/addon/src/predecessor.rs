//! The JSON of dsh-edit-resend's `/edit-resend` route, which scripts written for it still speak.

use bridle_session_log::Header;
use bridle_versions::{Cascade, Entry, Error, Exchange, Operation, Transcript, Tree};
use serde::Deserialize;
use serde_json::{Value, json};

/// The body of a `POST`, apart from its `sessionId`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub(crate) struct Request(Action);

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Action {
    Edit { event_seq: u64, block_index: usize, text: String, cascade: Cascade },
    Reroll {},
    Retry { turn: u32, cascade: Cascade },
}

impl Request {
    /// The same request, with its position in the log resolved to a message.
    pub(crate) fn into_operation(self, transcript: &Transcript) -> Result<Operation, Error> {
        match self.0 {
            Action::Reroll {} => Ok(Operation::Reroll),
            Action::Retry { turn, cascade } => {
                let exchange = transcript.exchange_at(turn).ok_or(Error::UnknownTurn(turn))?;
                let message_id = exchange.prompt().ok_or(Error::NoPrompt)?.message().id.clone();
                Ok(Operation::Retry { message_id, cascade })
            }
            Action::Edit { event_seq, block_index, text, cascade } => {
                let found = transcript.entries().find(|(_, entry)| entry.seq() == event_seq);
                let (_, entry) = found.ok_or(Error::UnknownMessage(format!("at {event_seq}")))?;
                let (message_id, block) = (entry.message().id.clone(), Some(block_index));
                Ok(Operation::Edit { message_id, block, text, remove: Vec::new(), cascade })
            }
        }
    }
}

/// The reply to a `GET`. `tree` is the session's, if it has other versions.
pub(crate) fn timeline(header: &Header, transcript: &Transcript, tree: Option<&Tree>) -> Value {
    let prompts = transcript.exchanges().iter().filter_map(|it| Some((it, it.prompt()?)));
    let retryable = prompts.map(|(exchange, prompt)| {
        let row = json!({ "userEventSeq": prompt.seq(), "preview": prompt.message().text() });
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
        let is_prompt = exchange.prompt().is_some_and(|prompt| prompt.seq() == entry.seq());
        is_prompt || (!entry.message().is_human() && entry.is_editable())
    });
    let rows = listed.flat_map(|(exchange, entry)| {
        entry.texts().map(move |(block, kind, text)| {
            let row = json!({
                "key": format!("{}:{block}", entry.seq()),
                "eventSeq": entry.seq(),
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
    row["turn"] = entry.turn().into();
    row["time"] = entry.time().into();
    if exchange.end_reason().is_none() {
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

#[cfg(test)]
mod tests {
    use bridle_versions::Store;

    use super::*;
    use crate::test_log::{ask, reply, transcript};

    #[test]
    fn the_timeline_has_the_fields_that_scripts_read() {
        let record = |parent: &str, time: i64| {
            let id = format!("effect-{time}");
            let effect =
                json!({ "operation": "retry", "cascade": "truncate", "targetTurn": 1, "id": id });
            json!({ "effect": effect, "inverseSessionId": parent, "time": time })
        };
        let folder = tempfile::tempdir().unwrap();
        let (store, path) = (Store::new(folder.path()), folder.path().join("theirs.json"));
        let records = json!({ "session": record("root", 5), "leaf": record("session", 3) });
        std::fs::write(&path, records.to_string()).unwrap();
        store.import(&path).unwrap();

        let tree = store.tree("session").unwrap();
        let reply =
            timeline(&Header::new(4, "session", 7), &transcript([ask(1, "A")]), tree.as_ref());
        let retried = |session: &str, parent: &str, time: i64, depth: u8| {
            json!({
                "sessionId": session, "parentSessionId": parent, "inverseSessionId": parent,
                "effectId": format!("effect-{time}"), "createdAt": time, "depth": depth,
                "current": depth == 1, "onCurrentEffectPath": depth == 1,
                "operation": "retry", "cascade": "truncate", "targetTurn": 1,
            })
        };
        let expected = json!({
            "sessionId": "session",
            "messages": [{
                "key": "2:0", "turn": 1, "eventSeq": 2, "blockIndex": 0,
                "kind": "user", "text": "A", "time": 1, "open": true,
            }],
            "retryableTurns": [{ "turn": 1, "userEventSeq": 2, "preview": "A", "time": 1, "open": true }],
            "versions": [
                { "sessionId": "root", "createdAt": 5, "depth": 0, "current": false, "onCurrentEffectPath": true },
                retried("session", "root", 5, 1),
                retried("leaf", "session", 3, 2),
            ],
            "undoStack": ["root"],
            "redoSessionIds": ["leaf"],
        });
        assert_eq!(reply, expected);
    }

    #[test]
    fn requests_name_messages_by_position() {
        let transcript = transcript([ask(1, "A"), reply(1, "re A"), ask(2, "B")]);
        let read =
            |body| serde_json::from_value::<Request>(body).unwrap().into_operation(&transcript);
        let retry = Operation::Retry { message_id: "B".into(), cascade: Cascade::Preserve };
        assert_eq!(
            read(json!({ "action": "retry", "turn": 2, "cascade": "preserve" })).unwrap(),
            retry
        );
        assert_eq!(read(json!({ "action": "reroll", "extra": 1 })).unwrap(), Operation::Reroll);
        let unknown = read(json!({ "action": "retry", "turn": 3, "cascade": "truncate" }));
        assert_eq!(unknown.unwrap_err().code(), "unknown-turn");
        assert!(
            serde_json::from_value::<Request>(json!({ "action": "retry", "turn": 2 })).is_err()
        );
    }
}
