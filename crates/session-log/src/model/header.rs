use serde::{Deserialize, Serialize};

use super::Extra;

/// The newest log format that this crate knows. DSH 0.1.0 writes format 0, 0.1.5 format 3, and
/// 0.2 and 0.3 format 4.
pub const NEWEST_FORMAT: u32 = 4;

/// What a session is, as opposed to what happened in it: the first line of its log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SessionHeader", optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Header {
    /// The log format.
    pub version: u32,
    /// The session's id.
    pub id: String,
    /// When the session was made, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub created_at: i64,
    /// The workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The session that this one was forked from or works for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_session: Option<String>,
    /// Formats 0 and 1: how many events a fork inherited.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(as = "Option<u32>", optional))]
    pub seed_length: Option<u64>,
    /// From format 2: whether the session inherited any events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_seeded: Option<bool>,
    /// `subagent` for a session that an agent started, or `side` for a side conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// How many agents stand between this session and a person. A live host leaves out a zero.
    #[serde(default)]
    #[cfg_attr(feature = "ts", ts(as = "Option<u32>", optional))]
    pub delegation_depth: u32,
    /// The agent preset that the session began with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_preset: Option<String>,
    /// Any other members.
    #[serde(flatten)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub extra: Extra,
}

impl Header {
    /// The header of a new session that inherits nothing.
    pub fn new(version: u32, id: impl Into<String>, created_at: i64) -> Self {
        let is_seeded = (version >= 2).then_some(false);
        Self { version, id: id.into(), created_at, is_seeded, ..Self::default() }
    }

    /// Whether an agent started the session. A fork names a parent too, but is nobody's subagent.
    pub fn is_subagent(&self) -> bool {
        self.origin.as_deref() == Some("subagent")
    }

    /// Whether it is a side conversation: a fork that DSH leaves out of its list of sessions.
    pub fn is_side_conversation(&self) -> bool {
        self.origin.as_deref() == Some("side")
    }
}
