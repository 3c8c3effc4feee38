//! The outline of an event: what the folds read, and none of the text.

use super::Row;
use crate::json::Node;
use crate::{
    Block, Body, Event, Extra, InboxTarget, Message, Role, Source, Splice, StepMark, StepMessage,
    SurfaceOp, ToolCall, Usage,
};

impl Row<'_> {
    /// An event that the turn, inbox, token and closer folds treat as they would the whole one, or
    /// `None` for a row that they would all pass over.
    pub(crate) fn outline(&self) -> Option<Event> {
        let data = self.data;
        let mark = || self.step().map(|(turn, step)| StepMark { turn, step, extra: Extra::new() });
        let body = match self.event_kind() {
            "assistant/chunk" if !data.get("chunk").get("type").is("usage") => return None,
            "step/start" => Body::StepStart(mark()?),
            "step/end" => Body::StepEnd(mark()?),
            "assistant/message" => Body::AssistantMessage(self.step_message(Role::Assistant)?),
            "tool/result" => Body::ToolResult(self.step_message(Role::Tool)?),
            "tool/call" => {
                let (turn, step) = self.step()?;
                let [call_id, name] = ["callId", "name"].map(|key| data.get(key).text().into());
                Body::ToolCall(ToolCall { turn, step, call_id, name, ..ToolCall::default() })
            }
            kind @ "agent/inbox/spliced" => read_splice(data)
                .map_or_else(|| Body::new(kind, data.to_value()), Body::InboxSpliced),
            kind @ ("turn/start" | "turn/end" | "assistant/chunk" | "assistant/attempt"
            | "llm/retry-started") => Body::new(kind, data.to_value()),
            _ => return None,
        };
        let mut event = Event::bare(self.seq, self.time()?, body);
        event.surface_op = self.is_appended().then_some(SurfaceOp::Append);
        Some(event)
    }

    fn step_message(&self, role: Role) -> Option<StepMessage> {
        let (turn, step) = self.step()?;
        let stored = self.message();
        let mut message = message_without_content(stored, role);
        let call =
            |call: Node| Block::tool_call(call.get("id").text(), call.get("name").text(), "");
        message.content = self.calls().map(call).collect();
        if [stored, stored.get("content").first()].iter().any(|at| at.get("isError").is_true()) {
            message.extra.insert("isError".into(), true.into());
        }
        Some(StepMessage { turn, step, message, usage: self.usage(), extra: Extra::new() })
    }

    /// The usage that it reports: as its own, as a chunk, or in a stream of chunks.
    pub(crate) fn usage(&self) -> Option<Usage> {
        let in_chunk = |holder: Node| read_usage(holder.get("chunk").get("usage"));
        read_usage(self.data.get("usage"))
            .or_else(|| in_chunk(self.data))
            .or_else(|| self.data.get("stream").items().filter_map(in_chunk).last())
    }
}

fn message_without_content(message: Node, role: Role) -> Message {
    let stored = message.get("source");
    let mut source = Source::new(stored.get("kind").text());
    source.call_id = Some(stored.get("callId")).filter(|id| id.exists()).map(|id| id.text().into());
    Message::new(message.get("id").text(), role, Vec::new(), source)
}

fn read_usage(usage: Node) -> Option<Usage> {
    Some(Usage {
        input_tokens: usage.get("inputTokens").count()?,
        output_tokens: usage.get("outputTokens").count()?,
        cache_read_tokens: usage.get("cacheReadTokens").count(),
        cache_write_tokens: usage.get("cacheWriteTokens").count(),
        reasoning_tokens: usage.get("reasoningTokens").count(),
        extra: Extra::new(),
    })
}

fn read_splice(data: Node) -> Option<Splice> {
    let target = match &*data.get("target").text() {
        "next-turn" => InboxTarget::NextTurn,
        "next-step" => InboxTarget::NextStep,
        _ => return None,
    };
    let (removed, inserted) = (data.get("removedCount"), data.get("inserted"));
    inserted.is_array().then_some(Splice {
        target,
        start: data.get("start").count()?,
        removed_count: if removed.exists() { Some(removed.count()?) } else { None },
        inserted: inserted
            .items()
            .map(|message| message_without_content(message, Role::User))
            .collect(),
        outcome: None,
        extra: Extra::new(),
    })
}
