//! The requests to a model that logs record.

use std::sync::Arc;

use memchr::memmem::Finder;

use super::once::{Finding, hash};
use super::{Problem, Session, Sessions};
use crate::TokenCounts;
use crate::file::LineFilter;
use crate::json::Node;
use crate::row::Row;

/// A request whose usage was logged: a step, a failed attempt at one, or a compaction. DSH logs none
/// for titles and web searches.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The event that reports its usage.
    pub seq: u64,
    /// When it did, in milliseconds since the epoch.
    pub time: i64,
    /// The model that was asked.
    pub model: Arc<ModelName>,
    /// Its tokens.
    pub usage: TokenCounts,
}

/// A model, as DSH names it. Both parts are empty if the log doesn't say.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ModelName {
    /// The provider's id.
    pub provider: String,
    /// The model's id there.
    pub name: String,
}

impl Sessions {
    /// Every request, once, with the session that made it. What a fork inherited is its parent's,
    /// unless the parent's log is gone.
    ///
    /// A damaged log gives the requests that can be read, and then an error.
    pub fn requests(&self) -> impl Iterator<Item = Result<(&Session, Request), Problem>> {
        let [usage, finish] = ["usage", "finish"].map(Finder::new);
        let filter = LineFilter::new(move |kind, line| match kind {
            b"assistant/chunk" => usage.find(line).or_else(|| finish.find(line)).is_some(),
            b"assistant/message" | b"assistant/attempt" | b"compaction/summary" => true,
            b"request/header" | b"request/context" | b"llm/retry-started" => true,
            _ => false,
        });
        let read = move |session: &Session| {
            let mut fold = Requests::default();
            let skimmed = session.log.skim(&filter, |row| fold.apply(row));
            fold.all.shrink_to_fit();
            (fold.all, skimmed)
        };
        self.each_once(|session| session.has_stored_parent, read)
    }
}

impl Finding for Request {
    fn seq(&self) -> u64 {
        self.seq
    }

    fn fingerprint(&self) -> u64 {
        let TokenCounts { input_tokens, output_tokens, cache_read_tokens, .. } = self.usage;
        hash((self.time, &self.model, input_tokens, output_tokens, cache_read_tokens))
    }
}

#[derive(Default)]
struct Requests {
    all: Vec<Request>,
    /// The model of the latest step. A failed attempt doesn't name its own.
    model: Arc<ModelName>,
    /// The step of the last request, while a later event may report that same request again.
    open_step: Option<(u32, u32)>,
    /// Whether that request's chunks have ended. A plugin's retry leaves no other sign of a new one.
    has_finished: bool,
}

impl Requests {
    fn apply(&mut self, row: &Row) {
        match &*row.kind {
            "request/header" => self.model = self.named_in(row.data.get("header").get("config")),
            "request/context" => self.model = self.named_in(row.data),
            "llm/retry-started" => self.open_step = None,
            "compaction/summary" => self.report(row, self.named_in(row.data), None),
            "assistant/chunk" => match &*row.data.get("chunk").get("type").text() {
                "finish" => self.has_finished = true,
                "usage" => {
                    self.open_step = self.open_step.filter(|_| !self.has_finished);
                    self.report(row, self.model.clone(), row.step());
                    self.has_finished = false;
                }
                _ => {}
            },
            "assistant/message" | "assistant/attempt" => {
                self.model = self.named_in(row.message().get("source"));
                self.report(row, self.model.clone(), row.step());
                self.open_step = None;
            }
            _ => {}
        }
    }

    fn named_in(&self, holder: Node) -> Arc<ModelName> {
        let [provider, name] = ["provider", "model"].map(|key| holder.get(key).text());
        if name.is_empty() || (provider == self.model.provider && name == self.model.name) {
            return self.model.clone();
        }
        Arc::new(ModelName { provider: provider.into(), name: name.into() })
    }

    fn report(&mut self, row: &Row, model: Arc<ModelName>, step: Option<(u32, u32)>) {
        let Some(usage) = row.usage() else { return };
        if step.is_some() && step == self.open_step {
            self.all.pop();
        }
        self.open_step = step;
        let (time, usage) = (row.time().unwrap_or(0), TokenCounts::of(&usage));
        self.all.push(Request { seq: row.seq, time, model, usage });
    }
}
