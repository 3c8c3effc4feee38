//! Turns events into what a person would read of them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{Node, Tape};
use crate::{Block, Body, EndReason, Event, Limits, Message, Role};

/// Turns each event into the [`Entry`]s that a person would read.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    turn: u32,
    /// The messages that were queued and not read yet, each with its place in the order sent. They are
    /// kept by id, so that a damaged inbox edit can't hide one.
    unsent: HashMap<String, (usize, Entry)>,
    /// The ids of those messages by their text, for a delivered message that has lost its id.
    unsent_ids: HashMap<String, Vec<String>>,
    queued: usize,
}

/// One piece of a transcript.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The event that it is from.
    pub seq: u64,
    /// Milliseconds since the epoch.
    pub time: i64,
    /// The latest turn to have started, or 0 before the first.
    pub turn: u32,
    /// What it is.
    pub kind: EntryKind,
    /// A tool's name, a turn's number, or the source of some context.
    pub name: Option<String>,
    /// Its words. A call has its arguments as the model wrote them: see [`Entry::readable_text`].
    pub text: String,
    /// What joins a call to its result.
    #[serde(rename = "callId", skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// For a result, the changes to files that the tool reported.
    #[serde(skip)]
    pub edits: Vec<FileEdit>,
}

/// What an [`Entry`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// A turn starts.
    Turn,
    /// A person's message, or the task of a subagent.
    User,
    /// A person's message that the model never saw.
    Unsent,
    /// The model's words.
    Assistant,
    /// The model's thinking.
    Reasoning,
    /// The model calls a tool.
    ToolCall,
    /// A tool's output.
    ToolResult,
    /// The output of a tool that failed.
    ToolError,
    /// What the host or a plugin told the model.
    Context,
    /// The summary that replaced earlier messages.
    Compaction,
    /// The end of a turn that did not complete.
    Stopped,
}

/// A passage of a file, before and after a tool changed it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileEdit {
    /// The file.
    pub path: String,
    /// The passage before, unless the file is new.
    pub old_text: Option<String>,
    /// The passage after.
    pub new_text: String,
}

impl Entry {
    /// Its text. A call's arguments become lines of `name: value`, in the order in which the model
    /// wrote them, with nothing escaped.
    pub fn readable_text(&self) -> std::borrow::Cow<'_, str> {
        let mut tape = Tape::default();
        let parsed =
            (self.kind == EntryKind::ToolCall).then(|| tape.parse(&self.text, &Limits::default()));
        let Some(arguments) = parsed.and_then(Result::ok).filter(|json| json.is_object()) else {
            return self.text.as_str().into();
        };
        let mut text = String::new();
        write_readably(arguments, 0, false, &mut text);
        text.trim_start_matches('\n').to_owned().into()
    }

    /// A call's arguments, if they are a JSON object.
    pub fn arguments(&self) -> Option<Value> {
        let json = Some(&self.text).filter(|_| self.kind == EntryKind::ToolCall)?;
        serde_json::from_str(json).ok().filter(Value::is_object)
    }

    /// The change that a call of DSH's `edit` or `write` asks for.
    pub fn requested_edit(&self) -> Option<FileEdit> {
        let arguments = self.arguments()?;
        let text = |key: &str| arguments[key].as_str().map(String::from);
        let (old_text, new_text) = match self.name.as_deref()? {
            "edit" => (Some(text("old_string")?), text("new_string")?),
            "write" => (None, text("content")?),
            _ => return None,
        };
        Some(FileEdit { path: text("file_path")?, old_text, new_text })
    }
}

/// As in YAML, the first member of a list's item stays on the line of its dash.
fn write_readably(value: Node, depth: usize, follows_dash: bool, out: &mut String) {
    let members: Vec<_> = if value.is_object() {
        value.members().map(|(key, member)| (format!("{}:", key.text()), member)).collect()
    } else if value.is_array() {
        value.items().map(|item| ("-".into(), item)).collect()
    } else {
        let text = if value.is_string() { value.text() } else { value.raw().into() };
        return out.extend([" ", &text]);
    };
    let new_line = format!("\n{}", "  ".repeat(depth));
    for (index, (label, member)) in members.into_iter().enumerate() {
        out.extend([if follows_dash && index == 0 { " " } else { &new_line }, &label]);
        write_readably(member, depth + 1, value.is_array(), out);
    }
}

impl Transcript {
    /// Before the first event.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next event, and returns its entries.
    pub fn apply(&mut self, event: &Event) -> Vec<Entry> {
        if let Body::TurnStart(start) = &event.body {
            self.turn = start.turn;
        }
        let (seq, time, turn) = (event.seq, event.time, self.turn);
        let entry = |kind, text| Entry {
            seq,
            time,
            turn,
            kind,
            name: None,
            text,
            call_id: None,
            edits: Vec::new(),
        };
        match (&event.body, event.appended_message()) {
            (_, Some(message)) if message.role == Role::Assistant => {
                message.content.iter().map(|block| of_reply(block, entry)).collect()
            }
            (body, Some(message)) => {
                self.unsent.remove(&message.id);
                let (kind, name) = sender(message);
                let (call_id, edits) = (message.source.call_id.clone(), reported_edits(body));
                vec![Entry { name, call_id, edits, ..entry(kind, text_of(message)) }]
            }
            (Body::TurnStart(_), _) => {
                vec![Entry {
                    name: Some(turn.to_string()),
                    ..entry(EntryKind::Turn, String::new())
                }]
            }
            (Body::TurnEnd(end), _) if end.reason.kind != "completed" => {
                vec![entry(EntryKind::Stopped, describe_end(&end.reason))]
            }
            (Body::UserMessage(summary), _) => vec![entry(EntryKind::Compaction, text_of(summary))],
            (Body::InboxSpliced(splice), _) => {
                for message in splice.inserted.iter().filter(|message| message.is_human()) {
                    let unsent = entry(EntryKind::Unsent, text_of(message));
                    self.unsent_ids
                        .entry(unsent.text.clone())
                        .or_default()
                        .push(message.id.clone());
                    self.unsent.insert(message.id.clone(), (self.queued, unsent));
                    self.queued += 1;
                }
                Vec::new()
            }
            (Body::Other { kind, data }, _)
                if kind.ends_with("/message") || kind == "tool/result" =>
            {
                let Some(mended) = with_id(kind, data) else { return Vec::new() };
                let ids = mended.message().and_then(|it| self.unsent_ids.remove(&text_of(it)));
                ids.into_iter().flatten().for_each(|id| drop(self.unsent.remove(&id)));
                self.apply(&Event::new(seq, time, mended.body))
            }
            _ => Vec::new(),
        }
    }

    /// The people's messages that the model never saw, in the order sent.
    pub fn finish(self) -> impl Iterator<Item = Entry> {
        let mut unsent: Vec<_> = self.unsent.into_values().collect();
        unsent.sort_by_key(|(rank, _)| *rank);
        unsent.into_iter().map(|(_, entry)| entry)
    }
}

fn of_reply(block: &Block, entry: impl Fn(EntryKind, String) -> Entry) -> Entry {
    match block {
        Block::Reasoning { text, .. } => entry(EntryKind::Reasoning, text.clone()),
        Block::ToolCall { id, name, arguments, .. } => Entry {
            name: Some(name.clone()),
            call_id: Some(id.clone()),
            ..entry(EntryKind::ToolCall, arguments.clone())
        },
        block => entry(EntryKind::Assistant, describe_block(block)),
    }
}

fn sender(message: &Message) -> (EntryKind, Option<String>) {
    match &message.source {
        _ if message.is_human() => (EntryKind::User, None),
        _ if message.is_error() => (EntryKind::ToolError, None),
        source if source.kind == "tool" => (EntryKind::ToolResult, None),
        source => (EntryKind::Context, Some(source.plugin_name().unwrap_or(&source.kind).into())),
    }
}

fn reported_edits(body: &Body) -> Vec<FileEdit> {
    let Body::ToolResult(result) = body else { return Vec::new() };
    let diffs = result.extra.get("meta").and_then(|meta| meta.get("diffs"));
    diffs.and_then(|diffs| Vec::deserialize(diffs).ok()).unwrap_or_default()
}

/// A message that lacks only its id, as some plugins wrote them, can still be read.
fn with_id(kind: &str, data: &Value) -> Option<Event> {
    let mut data = data.clone();
    let message = if kind == "user/message" { &mut data } else { data.get_mut("message")? };
    message.as_object_mut()?.insert("id".into(), "".into());
    Some(Event::new(0, 0, Body::new(kind, data))).filter(|event| event.message().is_some())
}

fn text_of(message: &Message) -> String {
    message.blocks().iter().map(describe_block).collect::<Vec<_>>().join("\n")
}

fn describe_block(block: &Block) -> String {
    if let Some(text) = block.as_text() {
        return text.into();
    }
    let block = serde_json::json!(block);
    let words = [&block["type"], &block["attachment"]["name"]].map(|word| word.as_str());
    format!("[{}]", words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn describe_end(reason: &EndReason) -> String {
    let hook_reason = reason.extra.get("reason").and_then(|cause| cause["reason"].as_str());
    match reason.error_message().or(hook_reason).or(reason.aborted_by()) {
        Some(detail) => format!("{}: {detail}", reason.kind),
        None => reason.kind.clone(),
    }
}
