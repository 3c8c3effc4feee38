//! Turns events into the entries of a transcript.

use bridle_session_log::{Block, Body, EndReason, Event, Message, Role};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Entry {
    pub(crate) seq: u64,
    pub(crate) time: i64,
    pub(crate) kind: Kind,
    /// A tool's name, a turn's number, or the source of some context.
    pub(crate) name: Option<String>,
    pub(crate) text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Turn,
    User,
    /// A person's message that the model never saw.
    Unsent,
    Assistant,
    Reasoning,
    ToolCall,
    ToolResult,
    ToolError,
    Context,
    Compaction,
    /// The end of a turn that did not complete.
    Stopped,
}

#[derive(Default)]
pub(crate) struct Transcript {
    /// Followed by id, not by position as the host does, so that damage hides none of them.
    unsent: Vec<(String, Entry)>,
}

impl Transcript {
    pub(crate) fn take(&mut self, event: &Event) -> Vec<Entry> {
        let entry = |kind, name, text| Entry { seq: event.seq, time: event.time, kind, name, text };
        match (&event.body, event.appended_message()) {
            (_, Some(message)) => {
                self.unsent.retain(|(id, _)| *id != message.id);
                parts(message)
                    .into_iter()
                    .map(|(kind, name, text)| entry(kind, name, text))
                    .collect()
            }
            (Body::TurnStart(start), _) => {
                vec![entry(Kind::Turn, Some(start.turn.to_string()), String::new())]
            }
            (Body::TurnEnd(end), _) if end.reason.kind != "completed" => {
                vec![entry(Kind::Stopped, None, describe_end(&end.reason))]
            }
            (Body::UserMessage(summary), _) => {
                vec![entry(Kind::Compaction, None, text_of(summary))]
            }
            (Body::InboxSpliced(splice), _) => {
                for message in splice.inserted.iter().filter(|message| message.is_human()) {
                    self.unsent.retain(|(id, _)| *id != message.id);
                    let unsent = entry(Kind::Unsent, None, text_of(message));
                    self.unsent.push((message.id.clone(), unsent));
                }
                Vec::new()
            }
            (Body::Other { kind, data }, _)
                if kind.ends_with("/message") || kind == "tool/result" =>
            {
                let Some(body) = with_id(kind, data) else { return Vec::new() };
                self.unsent
                    .retain(|(_, it)| Some(&it.text) != body.message().map(text_of).as_ref());
                self.take(&Event::new(event.seq, event.time, body.body))
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn finish(self) -> impl Iterator<Item = Entry> {
        self.unsent.into_iter().map(|(_, entry)| entry)
    }
}

/// A message that lacks only its id, as some plugins wrote them, can still be read.
fn with_id(kind: &str, data: &serde_json::Value) -> Option<Event> {
    let mut data = data.clone();
    let message = if kind == "user/message" { &mut data } else { data.get_mut("message")? };
    message.as_object_mut()?.insert("id".into(), "".into());
    Some(Event::new(0, 0, Body::new(kind, data))).filter(|event| event.message().is_some())
}

fn parts(message: &Message) -> Vec<(Kind, Option<String>, String)> {
    let whole = |kind, name| vec![(kind, name, text_of(message))];
    let source = &message.source;
    match message.role {
        Role::Assistant => Vec::from_iter(message.content.iter().map(|block| match block {
            Block::Reasoning { text, .. } => (Kind::Reasoning, None, text.clone()),
            Block::ToolCall { name, arguments, .. } => {
                (Kind::ToolCall, Some(name.clone()), arguments.clone())
            }
            block => (Kind::Assistant, None, describe_block(block)),
        })),
        _ if message.is_human() => whole(Kind::User, None),
        _ if message.is_error() => whole(Kind::ToolError, None),
        _ if source.kind == "tool" => whole(Kind::ToolResult, None),
        _ => whole(Kind::Context, Some(source.plugin_name().unwrap_or(&source.kind).into())),
    }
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
