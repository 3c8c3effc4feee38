use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Extra, Message};

/// An event's `type` and `data`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    /// `turn/start`
    TurnStart(TurnStart),
    /// `turn/end`
    TurnEnd(TurnEnd),
    /// `step/start`
    StepStart(StepMark),
    /// `step/end`
    StepEnd(StepMark),
    /// `user/message`: a prompt or injected context reaches the model.
    UserMessage(Message),
    /// `assistant/message`
    AssistantMessage(StepMessage),
    /// `system/message`, from format 3.
    SystemMessage(StepMessage),
    /// `developer/message`, from format 4.
    DeveloperMessage(StepMessage),
    /// `tool/call`: the host starts a tool.
    ToolCall(ToolCall),
    /// `tool/result`
    ToolResult(StepMessage),
    /// `agent/inbox/spliced`
    InboxSpliced(Splice),
    /// Any other type, or one of the above whose data has the wrong shape. Later releases may give
    /// more types a variant, so prefer [`Body::kind`] and [`Body::data`] to matching on this.
    #[serde(serialize_with = "data_alone")]
    Other {
        /// The event's `type`.
        kind: String,
        /// The event's `data`.
        data: Value,
    },
}

fn data_alone<S: serde::Serializer>(_: &str, data: &Value, out: S) -> Result<S::Ok, S::Error> {
    data.serialize(out)
}

impl Body {
    /// Gives `data` the variant of its `kind`, or keeps it as it is.
    pub fn new(kind: &str, data: Value) -> Self {
        fn typed<'a, T: Deserialize<'a>>(data: &'a Value, wrap: fn(T) -> Body) -> Option<Body> {
            T::deserialize(data).ok().filter(|_| data.is_object()).map(wrap)
        }
        let body = match kind {
            "turn/start" => typed(&data, Self::TurnStart),
            "turn/end" => typed(&data, Self::TurnEnd),
            "step/start" => typed(&data, Self::StepStart),
            "step/end" => typed(&data, Self::StepEnd),
            "user/message" => typed(&data, Self::UserMessage),
            "assistant/message" => typed(&data, Self::AssistantMessage),
            "system/message" => typed(&data, Self::SystemMessage),
            "developer/message" => typed(&data, Self::DeveloperMessage),
            "tool/call" => typed(&data, Self::ToolCall),
            "tool/result" => typed(&data, Self::ToolResult),
            "agent/inbox/spliced" => typed(&data, Self::InboxSpliced),
            _ => None,
        };
        body.unwrap_or_else(|| Self::Other { kind: kind.into(), data })
    }

    /// The event's `type`.
    pub fn kind(&self) -> &str {
        match self {
            Self::TurnStart(_) => "turn/start",
            Self::TurnEnd(_) => "turn/end",
            Self::StepStart(_) => "step/start",
            Self::StepEnd(_) => "step/end",
            Self::UserMessage(_) => "user/message",
            Self::AssistantMessage(_) => "assistant/message",
            Self::SystemMessage(_) => "system/message",
            Self::DeveloperMessage(_) => "developer/message",
            Self::ToolCall(_) => "tool/call",
            Self::ToolResult(_) => "tool/result",
            Self::InboxSpliced(_) => "agent/inbox/spliced",
            Self::Other { kind, .. } => kind,
        }
    }

    /// A copy of the event's `data` as plain JSON.
    pub fn data(&self) -> Value {
        serde_json::json!(self)
    }
}

/// A turn begins. A turn is all that the agent does about one prompt.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TurnStart {
    /// The turn's number, from 1.
    pub turn: u32,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

/// A turn ends.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TurnEnd {
    /// The turn's number.
    pub turn: u32,
    /// Why it ended.
    pub reason: EndReason,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

/// Why a turn ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct EndReason {
    /// `completed`, `aborted`, `blocked`, `error`, `max-tokens`, `interrupted` or `forked`. Hosts
    /// may add more.
    pub kind: String,
    /// Any other members.
    #[serde(flatten)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub extra: Extra,
}

impl EndReason {
    /// For an `aborted` turn, who stopped it: `user`, `parent`, `hook`, `disposed` or `legacy`.
    pub fn aborted_by(&self) -> Option<&str> {
        self.extra.get("reason")?.get("kind")?.as_str()
    }

    /// For a turn that ended in an `error`, its message.
    pub fn error_message(&self) -> Option<&str> {
        self.extra.get("error")?.get("message")?.as_str()
    }
}

/// A step begins or ends. A step is one model request and the tool calls that it asks for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepMark {
    /// The turn's number.
    pub turn: u32,
    /// The step's number within the turn, from 1.
    pub step: u32,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

/// A message that belongs to a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepMessage {
    /// The turn's number.
    pub turn: u32,
    /// The step's number.
    pub step: u32,
    /// The message.
    pub message: Message,
    /// For the model's messages, what the request cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Any other members, such as `interrupted`, `stream`, `error` and `meta`.
    #[serde(flatten)]
    pub extra: Extra,
}

/// The tokens of one model request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    /// Input that did not come from the provider's cache.
    pub input_tokens: u64,
    /// Output, reasoning included.
    pub output_tokens: u64,
    /// Input that came from the cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_read_tokens: Option<u64>,
    /// Input that was written to the cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write_tokens: Option<u64>,
    /// The part of the output that was reasoning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_tokens: Option<u64>,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

/// The host starts a tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolCall {
    /// The turn's number.
    pub turn: u32,
    /// The step's number.
    pub step: u32,
    /// The id that the model gave the call.
    pub call_id: String,
    /// The tool.
    pub name: String,
    /// The arguments as the model wrote them.
    pub arguments: String,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

/// One of an agent's two lists of waiting messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum InboxTarget {
    /// Queued prompts, each of which gets a turn of its own.
    NextTurn,
    /// Steering and injected context, all of which joins the next step.
    NextStep,
}

/// An edit of one inbox list, in the manner of JavaScript's `splice`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Splice {
    /// The list.
    pub target: InboxTarget,
    /// The position of the edit.
    pub start: usize,
    /// How many messages it removes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_count: Option<usize>,
    /// The messages that it adds.
    pub inserted: Vec<Message>,
    /// `canceled` when the removed messages were thrown away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// Any other members.
    #[serde(flatten)]
    pub extra: Extra,
}

impl Splice {
    /// Whether the removed messages were thrown away. Otherwise a step claimed them.
    pub fn is_canceled(&self) -> bool {
        self.outcome.as_deref() == Some("canceled")
    }
}
