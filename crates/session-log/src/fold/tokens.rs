use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Body, Event, Usage};

/// The tokens of a session's steps, counted as the host's own meter counts them.
///
/// A request reports its usage both in its stream and in its message; it counts once. Attempts
/// that failed and were retried count too, if their chunks are given. Requests for titles and
/// compaction summaries don't.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tokens {
    /// The sums of the requests before the newest.
    earlier: TokenCounts,
    /// The newest request, which a later report for the same turn and step replaces.
    latest: Option<((u64, u64), TokenCounts)>,
}

/// Sums of [`Usage`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TokenCounts {
    /// Input that did not come from the provider's cache.
    pub input_tokens: u64,
    /// Output, reasoning included.
    pub output_tokens: u64,
    /// Input that came from the cache.
    pub cache_read_tokens: u64,
    /// Input that was written to the cache.
    pub cache_write_tokens: u64,
    /// The part of the output that was reasoning.
    pub reasoning_tokens: u64,
}

impl TokenCounts {
    pub(crate) fn of(usage: &Usage) -> Self {
        Self {
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
            cache_read_tokens: usage.cache_read_tokens.unwrap_or(0),
            cache_write_tokens: usage.cache_write_tokens.unwrap_or(0),
            reasoning_tokens: usage.reasoning_tokens.unwrap_or(0),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_add(other.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
            reasoning_tokens: self.reasoning_tokens.saturating_add(other.reasoning_tokens),
        }
    }
}

impl Tokens {
    /// Nothing counted yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next event.
    pub fn apply(&mut self, event: &Event) {
        let (step, counts) = match &event.body {
            Body::AssistantMessage(data) => {
                let streamed = || in_stream(data.extra.get("stream")?);
                let counts = data.usage.as_ref().map(TokenCounts::of).or_else(streamed);
                (Some((data.turn.into(), data.step.into())), counts)
            }
            Body::Other { kind, data } => {
                let counts = match kind.as_str() {
                    "assistant/chunk" => in_chunk(data),
                    "assistant/attempt" => in_stream(&data["stream"]),
                    "llm/retry-started" => return self.end_request(),
                    _ => return,
                };
                (data["turn"].as_u64().zip(data["step"].as_u64()), counts)
            }
            _ => return,
        };
        let Some((step, counts)) = step.zip(counts) else { return };
        if self.latest.is_some_and(|(latest, _)| latest != step) {
            self.end_request();
        }
        self.latest = Some((step, counts));
    }

    fn end_request(&mut self) {
        *self = Self { earlier: self.total(), latest: None };
    }

    /// The sums so far.
    pub fn total(&self) -> TokenCounts {
        self.earlier.plus(self.latest.unwrap_or_default().1)
    }
}

fn in_chunk(holder: &Value) -> Option<TokenCounts> {
    let usage = Usage::deserialize(holder.get("chunk")?.get("usage")?).ok()?;
    Some(TokenCounts::of(&usage))
}

fn in_stream(stream: &Value) -> Option<TokenCounts> {
    stream.as_array()?.iter().rev().find_map(in_chunk)
}
