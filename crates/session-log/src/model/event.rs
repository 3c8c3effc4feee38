use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Body, Extra, Message};

/// One thing that happened in a session.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "Envelope")]
#[non_exhaustive]
pub struct Event {
    /// Its position in the log, from 0. Migration to a newer format renumbers events.
    pub seq: u64,
    /// Milliseconds since the epoch. Times can go backwards.
    pub time: i64,
    /// What happened.
    pub body: Body,
    /// For a message, how it changes what the model sees.
    pub surface_op: Option<SurfaceOp>,
    /// The earlier events that it was made from or replaces.
    pub source_event_seqs: Option<Vec<u64>>,
    /// Whether a host that doesn't know the type may skip it.
    pub ignorable: bool,
    /// Any other members.
    pub extra: Extra,
}

impl Event {
    /// An event with no optional members, except that a message is appended to the surface.
    pub fn new(seq: u64, time: i64, body: Body) -> Self {
        let mut event = Self::bare(seq, time, body);
        event.surface_op = event.message().map(|_| SurfaceOp::Append);
        event
    }

    pub(crate) fn bare(seq: u64, time: i64, body: Body) -> Self {
        let extra = Extra::new();
        Self { seq, time, body, surface_op: None, source_event_seqs: None, ignorable: false, extra }
    }

    /// The event's `type`, such as `turn/start`.
    pub fn kind(&self) -> &str {
        self.body.kind()
    }

    /// The message, if this is one of the five kinds of event that put one before the model.
    pub fn message(&self) -> Option<&Message> {
        match &self.body {
            Body::UserMessage(message) => Some(message),
            Body::AssistantMessage(data)
            | Body::SystemMessage(data)
            | Body::DeveloperMessage(data)
            | Body::ToolResult(data) => Some(&data.message),
            _ => None,
        }
    }

    /// The message, unless it only stands in for earlier ones, as a compaction summary does. These
    /// messages make up the transcript that a person reads.
    pub fn appended_message(&self) -> Option<&Message> {
        self.message().filter(|_| self.surface_op == Some(SurfaceOp::Append))
    }

    /// The session's new title, if this event sets one.
    pub fn title(&self) -> Option<&str> {
        match &self.body {
            Body::Other { kind, data } if kind == "session/title" => data.get("title")?.as_str(),
            _ => None,
        }
    }

    /// The name that the event gives a subagent, if it gives one.
    pub fn subagent_label(&self) -> Option<&str> {
        match &self.body {
            Body::Other { kind, data } if kind == "subagent/descriptor" => {
                data.get("label")?.as_str()
            }
            _ => None,
        }
    }

    /// Whether everything before it is a parent's history. `seed_length` is the header's.
    pub fn ends_inheritance(&self, seed_length: Option<u64>) -> bool {
        self.kind() == "session/end-seed"
            && (seed_length == Some(self.seq) || self.body.data()["inherited"] == true)
    }
}

/// How a message changes the *surface*, the list of messages that the model sees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
#[non_exhaustive]
pub enum SurfaceOp {
    /// It goes at the end.
    Append,
    /// It takes the place of a run of messages. The run is by position on the surface, so `start`
    /// may be the larger number.
    Replace {
        /// The seq of the first message replaced.
        start: u64,
        /// The seq of the last message replaced.
        end: u64,
        /// Whether the two are stored as `startSeq` and `endSeq`, as they are from format 3.
        seq_keys: bool,
    },
    /// Anything else, whole.
    Other(Value),
}

fn replace_keys(seq_keys: bool) -> [&'static str; 2] {
    if seq_keys { ["startSeq", "endSeq"] } else { ["start", "end"] }
}

impl From<Value> for SurfaceOp {
    fn from(value: Value) -> Self {
        if value == "append" {
            return Self::Append;
        }
        let seq_keys = value.get("startSeq").is_some();
        let exact = value["op"] == "replace" && value.as_object().is_some_and(|op| op.len() == 3);
        match replace_keys(seq_keys).map(|key| value[key].as_u64()) {
            [Some(start), Some(end)] if exact => Self::Replace { start, end, seq_keys },
            _ => Self::Other(value),
        }
    }
}

impl From<SurfaceOp> for Value {
    fn from(op: SurfaceOp) -> Self {
        match op {
            SurfaceOp::Append => "append".into(),
            SurfaceOp::Replace { start, end, seq_keys } => {
                let [start_key, end_key] = replace_keys(seq_keys);
                serde_json::json!({ "op": "replace", start_key: start, end_key: end })
            }
            SurfaceOp::Other(value) => value,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a session event")]
struct Envelope {
    #[serde(rename = "type")]
    kind: String,
    seq: u64,
    time: i64,
    data: Value,
    surface_op: Option<SurfaceOp>,
    source_event_seqs: Option<Vec<u64>>,
    #[serde(flatten)]
    extra: Extra,
}

impl From<Envelope> for Event {
    fn from(envelope: Envelope) -> Self {
        let Envelope { kind, seq, time, data, surface_op, source_event_seqs, mut extra } = envelope;
        let ignorable = extra.get("ignorable") == Some(&Value::Bool(true));
        if ignorable {
            extra.retain(|key, _| key != "ignorable");
        }
        let body = Body::new(&kind, data);
        Self { seq, time, body, surface_op, source_event_seqs, ignorable, extra }
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", self.kind())?;
        map.serialize_entry("seq", &self.seq)?;
        map.serialize_entry("time", &self.time)?;
        map.serialize_entry("data", &self.body)?;
        if let Some(seqs) = &self.source_event_seqs {
            map.serialize_entry("sourceEventSeqs", seqs)?;
        }
        if let Some(op) = &self.surface_op {
            map.serialize_entry("surfaceOp", op)?;
        }
        if self.ignorable {
            map.serialize_entry("ignorable", &true)?;
        }
        for (key, value) in &self.extra {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

#[cfg(feature = "ts")]
super::open_ts_type!(
    Event,
    "SessionEvent",
    "{ type: string; seq: number; time: number; data: unknown }"
);
