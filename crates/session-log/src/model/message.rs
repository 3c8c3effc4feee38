use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Extra;

/// The host cuts a notice's summary to this many characters.
const SUMMARY_CHARS: usize = 120;

/// One message of the conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Message {
    /// The id, which unlike a seq survives migration to a newer format.
    pub id: String,
    /// Who the model takes to be speaking. Injected context has the user's role too.
    pub role: Role,
    /// What was said.
    pub content: Vec<Block>,
    /// Who really produced it.
    pub source: Source,
    /// Any other members, such as `toolCallId` and `isError` on a format-4 tool result.
    #[serde(flatten)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub extra: Extra,
}

impl Message {
    /// A message from its parts.
    pub fn new(id: impl Into<String>, role: Role, content: Vec<Block>, source: Source) -> Self {
        Self { id: id.into(), role, content, source, extra: Extra::new() }
    }

    /// Text that a person typed.
    pub fn user(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(id, Role::User, vec![Block::text(text)], Source::new("user"))
    }

    /// A note from `plugin` to the model, in the shape that a log of `format` accepts and that
    /// migration carries forward.
    ///
    /// ```
    /// use bridle_session_log::Message;
    ///
    /// assert_eq!(Message::notice(0, "timer", "n1", "Time is up.").source.kind, "plugin");
    /// assert_eq!(Message::notice(4, "timer", "n1", "Time is up.").source.kind, "plugin:timer");
    /// ```
    pub fn notice(format: u32, plugin: &str, id: impl Into<String>, text: &str) -> Self {
        let mut source = Source::plugin(format, plugin);
        let summary: String = text.chars().take(SUMMARY_CHARS).collect();
        source.extra.insert("form".into(), "notice".into());
        source.extra.insert("summary".into(), summary.into());
        Self::new(id, Role::User, vec![Block::text(text)], source)
    }

    /// The result of the call `call_id`, in the shape of `format`.
    pub fn tool_result(
        format: u32,
        id: impl Into<String>,
        call_id: &str,
        content: Vec<Block>,
        is_error: bool,
    ) -> Self {
        let mut source = Source::new("tool");
        source.call_id = Some(call_id.into());
        if format < 4 {
            let (tool_call_id, is_error) = (call_id.into(), Some(is_error));
            let block = Block::ToolResult { tool_call_id, content, is_error, extra: Extra::new() };
            return Self::new(id, Role::User, vec![block], source);
        }
        let mut message = Self::new(id, Role::Tool, content, source);
        message.extra.insert("toolCallId".into(), call_id.into());
        message.extra.insert("isError".into(), is_error.into());
        message
    }

    /// Whether a person wrote it, in DSH or in a chat app that DSH is connected to, as opposed to
    /// the host, a plugin, a tool or the model.
    pub fn is_human(&self) -> bool {
        matches!(self.source.kind.as_str(), "user" | "im")
    }

    /// Whether it is a tool result that reports a failure.
    pub fn is_error(&self) -> bool {
        matches!(self.content[..], [Block::ToolResult { is_error: Some(true), .. }])
            || self.extra.get("isError") == Some(&Value::Bool(true))
    }

    /// The content, without the wrapper that a tool result has before format 4.
    pub fn blocks(&self) -> &[Block] {
        match &self.content[..] {
            [Block::ToolResult { content, .. }] => content,
            blocks => blocks,
        }
    }

    /// The text of its text [`blocks`](Self::blocks), joined by newlines.
    pub fn text(&self) -> String {
        self.blocks().iter().filter_map(Block::as_text).collect::<Vec<_>>().join("\n")
    }

    /// The ids of the tool calls that it makes.
    pub fn call_ids(&self) -> impl Iterator<Item = &str> {
        self.content.iter().filter_map(|block| match block {
            Block::ToolCall { id, .. } => Some(id.as_str()),
            _ => None,
        })
    }
}

/// The role of a [`Message`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "MessageRole"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A person, injected context, or (before format 4) a tool result.
    User,
    /// The model.
    Assistant,
    /// A tool result, from format 4.
    Tool,
    /// The system prompt, from format 3.
    System,
    /// A change to the tools on offer, from format 4.
    Developer,
    /// A role that this crate doesn't know.
    #[serde(untagged)]
    #[cfg_attr(feature = "ts", ts(skip))]
    Other(String),
}

/// Where a [`Message`] came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "MessageSource", optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Source {
    /// `user`, `im` (a chat app), `model`, `tool`, or the name of whatever injected it.
    pub kind: String,
    /// For a tool result, the call that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// Any other members, such as the model's `provider` and `model`.
    #[serde(flatten)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub extra: Extra,
}

impl Source {
    /// A source with nothing but a kind.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// A plugin's source in a log of `format`. Format 4 changed its spelling, and the wrong one damages a log.
    pub fn plugin(format: u32, name: &str) -> Self {
        if format >= 4 {
            return Self::new(format!("plugin:{name}"));
        }
        let mut source = Self::new("plugin");
        source.extra.insert("plugin".into(), name.into());
        source
    }

    /// The plugin that this source names, in either spelling.
    pub fn plugin_name(&self) -> Option<&str> {
        match self.kind.as_str() {
            "plugin" => self.extra.get("plugin")?.as_str(),
            kind => kind.strip_prefix("plugin:"),
        }
    }
}

/// One piece of a [`Message`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Block {
    /// Words for the reader.
    #[non_exhaustive]
    Text {
        /// The words.
        text: String,
        /// Any other members.
        #[serde(flatten)]
        extra: Extra,
    },
    /// The model's thinking.
    #[non_exhaustive]
    Reasoning {
        /// The thinking.
        text: String,
        /// Any other members.
        #[serde(flatten)]
        extra: Extra,
    },
    /// A picture, which is stored outside the log.
    #[non_exhaustive]
    Image {
        /// Its `attachmentId`, `mediaType`, size and `name`.
        attachment: Extra,
        /// Any other members.
        #[serde(flatten)]
        extra: Extra,
    },
    /// The model asks for a tool to be run.
    #[non_exhaustive]
    ToolCall {
        /// The id that the result will quote.
        id: String,
        /// The tool.
        name: String,
        /// The arguments as the model wrote them, which need not be valid JSON.
        arguments: String,
        /// Any other members.
        #[serde(flatten)]
        extra: Extra,
    },
    /// The wrapper around a tool's output before format 4.
    #[non_exhaustive]
    ToolResult {
        /// The call that it answers.
        tool_call_id: String,
        /// The output.
        content: Vec<Block>,
        /// Whether the tool failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        is_error: Option<bool>,
        /// Any other members.
        #[serde(flatten)]
        extra: Extra,
    },
    /// Any other block, whole.
    #[serde(untagged)]
    Other(Value),
}

impl Block {
    /// A text block.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), extra: Extra::new() }
    }

    /// A call of the tool `name`.
    pub fn tool_call(id: impl Into<String>, name: impl Into<String>, arguments: &str) -> Self {
        let (id, name, arguments) = (id.into(), name.into(), arguments.into());
        Self::ToolCall { id, name, arguments, extra: Extra::new() }
    }

    /// The words, if this is a text block.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text { text, .. } => Some(text),
            _ => None,
        }
    }
}

#[cfg(feature = "ts")]
super::open_ts_type!(Block, "MessageBlock", "{ type: string; text?: string }");
