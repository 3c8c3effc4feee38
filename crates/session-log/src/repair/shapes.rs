//! Mends what is wrong within one row.

use serde_json::{Value, json};

use super::patch::Patch;
use super::recorder::Recorder;
use crate::FaultKind::{BadSource, MissingMessageId, UnexpectedMember, UnknownEvent};
use crate::file::lines::Line;
use crate::json::Node;
use crate::row::{Row, schema};
use crate::{Header, Place};

const REMOVE_MEMBER: &str = "remove a member that DSH doesn't accept";

pub(super) fn mend_header(header: &Header, recorder: &mut Recorder) -> Header {
    let mut header = header.clone();
    if schema::still_grows(header.version) {
        return header;
    }
    for key in std::mem::take(&mut header.extra).keys() {
        let place = Place { line: Some(1), ..Place::default() };
        recorder.record(
            UnexpectedMember,
            place,
            REMOVE_MEMBER,
            Some(format!("{key:?} of the header")),
        );
    }
    header
}

/// Returns whether the row stays in the log. What a newer DSH may have written is left as it is,
/// apart from the event types in `skipped`, so the check of the result finds it again.
pub(super) fn mend(
    line: &mut Line,
    format: u32,
    skipped: &[String],
    recorder: &mut Recorder,
) -> bool {
    let row = line.row();
    let kind = &*row.kind;
    if row.packed || (schema::is_retired(kind) && !schema::still_grows(format)) {
        return true;
    }
    let (known, has_messages) = (schema::is_known(kind, format), row.messages().next().is_some());
    // Until format 3, migration refuses an unknown event however it is marked.
    if !known && format < 3 {
        let loss = format!("the data of {kind:?}, which was never shown to the model");
        recorder.lose(UnknownEvent, line, "remove a plugin's own event", loss);
        return false;
    }
    let grows = schema::still_grows(format);
    if !known && grows && !skipped.iter().any(|skipped| skipped == kind) {
        return true;
    }
    let mut shapes = Shapes { line, format, recorder };
    if !grows {
        shapes.trim("an event", |row| vec![(row.node, schema::ENVELOPE)]);
    }
    if !known {
        shapes.mark_ignorable();
    } else if format == 0 {
        shapes.trim("an event's data", |row| {
            Vec::from_iter(schema::data_members(&row.kind).map(|keys| (row.data, keys)))
        });
        shapes.mend_abort_cause();
    }
    if has_messages {
        shapes.mend_messages();
    }
    true
}

struct Shapes<'a> {
    line: &'a mut Line,
    format: u32,
    recorder: &'a mut Recorder,
}

type Allowed<'a> = (Node<'a>, &'static [&'static str]);

impl Shapes<'_> {
    /// Removes from each of some objects the members that aren't allowed in it.
    fn trim(&mut self, what: &str, objects: impl for<'a> FnOnce(&Row<'a>) -> Vec<Allowed<'a>>) {
        let mut removed = Vec::new();
        self.line.edit(self.format, |row, patch| {
            for (object, allowed) in objects(row) {
                if object.unexpected_key(allowed).is_some() {
                    let keys = object.members().map(|(key, _)| key.text().into_owned());
                    removed.extend(keys.filter(|key| !allowed.contains(&key.as_str())));
                    patch.retain(object, |key| allowed.contains(&key));
                }
            }
        });
        for key in removed {
            self.recorder.lose(
                UnexpectedMember,
                self.line,
                REMOVE_MEMBER,
                format!("{key:?} of {what}"),
            );
        }
    }

    fn mark_ignorable(&mut self) {
        if !self.line.row().node.get("ignorable").is_true() {
            self.line.edit(self.format, |row, patch| patch.put(row.node, "ignorable", true));
            let action = format!(
                "mark a plugin's {:?} event as one that DSH may skip",
                self.line.row().kind
            );
            self.recorder.note(UnknownEvent, self.line, &action);
        }
    }

    fn mend_abort_cause(&mut self) {
        let changed = self.line.edit(self.format, |row, patch| {
            let reason = row.data.get("reason");
            let cause = reason.get("reason");
            if row.kind == "turn/end"
                && reason.get("kind").is("aborted")
                && !schema::is_abort_cause(cause)
            {
                patch.set(cause, json!({ "kind": "hook", "reason": cause.raw() }));
            }
        });
        if changed {
            self.recorder.note(
                UnexpectedMember,
                self.line,
                "record a plugin's cause for aborting as a hook's",
            );
        }
    }

    fn mend_messages(&mut self) {
        let format = self.format;
        let named = self.each_message(|row, index, message, patch| {
            if !message.get("id").is_filled_string() {
                let id = format!("repaired-{}-{}-{index}", row.time().unwrap_or(0), row.seq);
                patch.put(message, "id", Value::from(id));
            }
            if !message.get("role").exists() {
                patch.put(
                    message,
                    "role",
                    Value::from(schema::role(&row.kind, format).unwrap_or("user")),
                );
            }
        });
        if named {
            self.recorder.note(
                MissingMessageId,
                self.line,
                "give a message the id or role that it lacks",
            );
        }
        let respelled = self.each_message(|_, _, message, patch| {
            // The model's messages and tool results have one right source, which can't be guessed.
            if message.get("role").is("user") && !message.get("source").get("callId").exists() {
                respell_source(message.get("source"), format, patch);
            }
        });
        if respelled {
            self.recorder.note(
                BadSource,
                self.line,
                "name a plugin's message as this format requires",
            );
        }
        if format >= 3 {
            return;
        }
        self.trim("a message", |row| {
            row.messages().map(|message| (message, schema::MESSAGE)).collect()
        });
        self.trim("a message's source", |row| {
            let sources = row.messages().map(|message| message.get("source"));
            sources.filter_map(|source| Some((source, schema::source_members(source)?))).collect()
        });
        // The model's blocks must stay equal to the chunks that they were streamed in.
        self.trim("a content block", |row| {
            let messages = row.messages().filter(|message| message.get("role").is("user"));
            let blocks = messages.flat_map(|message| message.get("content").items());
            blocks
                .filter_map(|block| {
                    Some((block, schema::block_members(&block.get("type").text())?))
                })
                .collect()
        });
    }

    fn each_message(&mut self, plan: impl Fn(&Row, usize, Node, &mut Patch)) -> bool {
        self.line.edit(self.format, |row, patch| {
            row.messages()
                .enumerate()
                .for_each(|(index, message)| plan(row, index, message, patch));
        })
    }
}

/// Puts a plugin's source in the one spelling that `format` accepts and migration carries on.
fn respell_source(source: Node, format: u32, patch: &mut Patch) {
    let (kind, plugin) = (source.get("kind"), source.get("plugin"));
    let name = if plugin.is_filled_string() { plugin.text() } else { kind.text() };
    let name = name.strip_prefix("plugin:").filter(|name| !name.is_empty()).unwrap_or(&name);
    if format >= 4 && kind.is("plugin") {
        patch.set_text(kind, &format!("plugin:{name}"));
    } else if format < 3 && kind.is_filled_string() && schema::source_members(source).is_none() {
        patch.set_text(kind, "plugin");
        patch.put(source, "plugin", Value::from(name));
    }
}
