use std::collections::BTreeMap;

use serde::Serialize;

use super::{Error, Log, Report};
use crate::{Body, Closers, Event, SurfaceOp, TokenCounts, Tokens, Turn, Turns};

/// A session in figures, as the host would load it: up to the first break in its events, and with
/// an open last turn closed.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Its header, its number of stored events, and what is wrong with it.
    pub report: Report,
    /// Its latest title, or the label of a subagent's task.
    pub title: Option<String>,
    /// The time of its last event, in milliseconds since the epoch.
    pub last_activity: Option<i64>,
    /// How many events of each type are stored.
    pub event_types: BTreeMap<String, u64>,
    /// The events with which the host would close its last turn.
    pub closers: Vec<Event>,
    /// Its turns.
    pub turns: Vec<Turn>,
    /// How many events it inherited.
    pub inherited_events: u64,
    /// How many turns it inherited.
    pub inherited_turns: usize,
    /// How often each tool ran, inherited calls aside.
    pub tools: BTreeMap<String, ToolUse>,
    /// What its own steps cost, so that a sum over sessions counts each request once.
    pub tokens: TokenCounts,
    /// What the steps that it inherited cost its parent.
    pub inherited_tokens: TokenCounts,
    /// How many messages wait in its inbox.
    pub waiting: usize,
}

/// How often a tool ran.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ToolUse {
    /// The calls that were started.
    pub calls: u64,
    /// Those of them whose result is an error.
    pub failures: u64,
}

impl Log {
    /// Checks the log and sums it up, in one pass that decodes none of its text.
    ///
    /// # Errors
    ///
    /// As for [`Log::check`].
    pub fn summary(&self) -> Result<Summary, Error> {
        let mut tally = Tally::default();
        let mut closers = None;
        let (report, inbox) = self.scan(|header, row, outline| {
            let closers = closers.get_or_insert_with(|| Closers::new(header));
            tally.count(row.event_kind(), row.len);
            if let Some(event) = outline {
                closers.apply(&event);
                tally.apply(&event);
            }
            if row.is_inherited_marker()
                || (row.seq + 1..=row.seq + row.len).contains(&header.seed_length.unwrap_or(0))
            {
                tally.set_inherited_aside();
                tally.summary.inherited_events = header.seed_length.unwrap_or(row.seq);
            }
            tally.summary.title = row.title().or(tally.summary.title.take());
            let time = row.times().last().unwrap_or(0);
            closers.follow(row.seq + row.len - 1, time);
            tally.summary.last_activity = Some(time);
        })?;
        let closers = closers.map_or_else(Vec::new, |closers| closers.events());
        for event in &closers {
            tally.apply(event);
        }
        Ok(Summary {
            report,
            closers,
            turns: tally.turns.all().to_vec(),
            tokens: tally.tokens.total(),
            waiting: inbox.next_turn().len() + inbox.next_step().len(),
            ..tally.summary
        })
    }
}

#[derive(Default)]
struct Tally {
    summary: Summary,
    turns: Turns,
    tokens: Tokens,
    /// The tool of each call of the current step that has no result yet.
    running: BTreeMap<String, String>,
}

impl Tally {
    fn count(&mut self, kind: &str, events: u64) {
        match self.summary.event_types.get_mut(kind) {
            Some(count) => *count += events,
            None => drop(self.summary.event_types.insert(kind.into(), events)),
        }
    }

    fn set_inherited_aside(&mut self) {
        let tokens = std::mem::take(&mut self.tokens).total();
        self.summary.inherited_tokens = self.summary.inherited_tokens.plus(tokens);
        self.summary.inherited_turns = self.turns.all().len();
        self.summary.tools.clear();
        self.running.clear();
    }

    fn apply(&mut self, event: &Event) {
        self.turns.apply(event);
        self.tokens.apply(event);
        match &event.body {
            Body::ToolCall(call) => {
                self.summary.tools.entry(call.name.clone()).or_default().calls += 1;
                self.running.insert(call.call_id.clone(), call.name.clone());
            }
            Body::ToolResult(data) if event.surface_op == Some(SurfaceOp::Append) => {
                let tool =
                    data.message.source.call_id.as_ref().and_then(|id| self.running.remove(id));
                if let Some(tool) = tool.filter(|_| data.message.is_error()) {
                    self.summary.tools.entry(tool).or_default().failures += 1;
                }
            }
            _ => {}
        }
    }
}
