//! Rules on what one event says about another: citations, and replacements on the surface.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::FaultKind::*;
use super::shape::PERHAPS_NEWER;
use super::{Effect, Fault, Faults, Place};
use crate::SurfaceOp;
use crate::fold::surface::find_run;
use crate::json::Node;
use crate::row::{Row, schema};

#[derive(Debug)]
pub(super) struct References {
    format: u32,
    /// The effect of the rules that only format 4 and migration enforce.
    strict: Effect,
    surface: Vec<(u64, Entry)>,
    /// Whether something unknown has changed the surface, so that `surface` may be wrong.
    surface_is_unsure: bool,
    /// The seqs of people's messages, in order.
    prompts: Vec<u64>,
    request_headers: Vec<u64>,
    commands: HashSet<String>,
    /// Replacements that took one half of a call and its result, by seq.
    splits: Vec<(u64, Place)>,
}

/// As much of a message on the surface as the rules need.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Entry {
    System,
    /// A tool result, with a hash of the members that a replacement must leave alone.
    Result(u64),
    Calls(u32),
    Other,
}

impl References {
    pub(super) fn new(format: u32) -> Self {
        Self {
            format,
            strict: if format >= 4 { Effect::Refused } else { Effect::BlocksMigration },
            surface: Vec::new(),
            surface_is_unsure: false,
            prompts: Vec::new(),
            request_headers: Vec::new(),
            commands: HashSet::new(),
            splits: Vec::new(),
        }
    }

    /// Takes a row of an unknown type. A host passes over one that is marked ignorable.
    pub(super) fn unknown_row(&mut self, row: &Row) {
        self.surface_is_unsure |= schema::still_grows(self.format)
            && row.node.get("surfaceOp").exists()
            && !row.node.get("ignorable").is_true();
    }

    /// Returns the seqs that the row cites as its sources.
    pub(super) fn row(&mut self, row: &Row, faults: &mut Faults) -> Vec<u64> {
        if !self.payload_holds(row) {
            let is_unsure = self.surface_is_unsure && row.kind.starts_with("compaction/");
            let effect = if is_unsure { Effect::Unknown } else { self.strict };
            faults.add(row, BadReference, effect, "it refers to an event that doesn't fit");
        }
        if schema::role(&row.kind, self.format).is_none() {
            return Vec::new();
        }
        let sources = row.sources(row.seq).filter(|sources| self.may_cite(row, sources));
        if sources.is_none() {
            let cause = "its sourceEventSeqs are not a valid list of distinct earlier events";
            faults.add(row, BadReference, Effect::Refused, cause);
        }
        let sources = sources.unwrap_or_default();
        if let Some(operation) = unknown_operation(row, self.format) {
            self.surface_is_unsure = true;
            let cause = format!("its surfaceOp is {operation:?}, {PERHAPS_NEWER}");
            faults.add(row, BadReference, Effect::Unknown, cause);
        } else if let Err(cause) = self.place(row, &sources, faults) {
            let effect = if self.surface_is_unsure { Effect::Unknown } else { Effect::Refused };
            faults.add(row, BadReference, effect, cause);
        }
        sources
    }

    fn may_cite(&self, row: &Row, sources: &[u64]) -> bool {
        if !row.node.get("sourceEventSeqs").exists() {
            return true;
        }
        let allowed =
            if row.kind == "assistant/message" { self.format < 2 } else { !sources.is_empty() };
        let distinct = sources.is_sorted_by(|a, b| a < b)
            || sources.iter().collect::<HashSet<_>>().len() == sources.len();
        allowed && distinct && sources.iter().all(|source| *source < row.seq)
    }

    fn payload_holds(&mut self, row: &Row) -> bool {
        let data = row.data;
        let among = |seqs: &[u64], seq: Node| {
            seq.count().is_some_and(|seq| seqs.binary_search(&seq).is_ok())
        };
        let earlier =
            |seq: Node| !seq.exists() || seq.count().is_some_and(|seq: u64| seq < row.seq);
        match &*row.kind {
            "user/message" if data.get("source").get("kind").is("user") => {
                self.prompts.push(row.seq)
            }
            "request/header" => self.request_headers.push(row.seq),
            "developer/message" if data.get("headerSeq").exists() => {
                return among(&self.request_headers, data.get("headerSeq"));
            }
            "session/title" | "session/title-llm-request" => {
                return data.get("messageSeqs").items().all(|seq| among(&self.prompts, seq));
            }
            "command/run" => return self.commands.insert(data.get("commandId").text().into()),
            "command/done" => {
                let ran = self.commands.contains(&*data.get("commandId").text());
                return ran && earlier(data.get("sourceEventSeq"));
            }
            "compaction/summary" | "compaction/prune" => {
                let [start, end] =
                    ["start", "end"].map(|key| data.get("shadowedRange").get(key).count());
                let run =
                    start.zip(end).and_then(|(start, end)| find_run(&self.surface, start, end));
                let named = data.get("shadowedSeqs").items().map(Node::count);
                return run.is_some_and(|run| {
                    self.surface[run].iter().map(|node| Some(node.0)).eq(named)
                });
            }
            schema::DELIVERY
                if data.get("sessionFormatVersion").count().unwrap_or(0) == self.format =>
            {
                return earlier(data.get("throughSeq"));
            }
            _ => {}
        }
        true
    }

    fn place(&mut self, row: &Row, sources: &[u64], faults: &Faults) -> Result<(), &'static str> {
        let entry = Entry::of(row);
        let has_head = self.surface.first().map(|(_, head)| *head == Entry::System);
        if entry == Entry::System && has_head == Some(false) {
            return Err("the conversation didn't begin with a system message");
        }
        if row.is_appended() {
            self.surface.push((row.seq, entry));
            return Ok(());
        }
        let run = match row.node.get("surfaceOp").to_value().into() {
            SurfaceOp::Replace { start, end, seq_keys } if seq_keys == (self.format >= 3) => {
                find_run(&self.surface, start, end).ok_or("what it replaces isn't there")?
            }
            _ => return Err("it has no valid surfaceOp"),
        };
        let at = *run.start();
        let removed: Vec<_> = self.surface.splice(run, [(row.seq, entry)]).collect();
        let alike = matches!(removed[..], [(_, old)] if old == entry);
        let cited: HashSet<_> = sources.iter().collect();
        if !removed.iter().all(|(seq, _)| cited.contains(seq)) {
            return Err("its sourceEventSeqs leave out a message that it replaces");
        }
        if !alike && matches!(entry, Entry::Result(_)) {
            return Err("a tool result may replace only the content of one tool result");
        }
        if !alike && at == 0 && has_head == Some(true) {
            return Err("only a system message may replace the system prompt");
        }
        if !alike && self.splits_a_call(at) {
            self.splits.push((row.seq, faults.place(row)));
        }
        Ok(())
    }

    /// Whether the message at `at` stands between a call and its result, or has replaced one of the two.
    fn splits_a_call(&self, at: usize) -> bool {
        let is_result = |node: &&(u64, Entry)| matches!(node.1, Entry::Result(_));
        let results = self.surface[..at].iter().rev().take_while(is_result).count();
        let caller = (at - results).checked_sub(1).map(|index| self.surface[index].1);
        let orphans = !matches!(self.surface[at].1, Entry::Calls(_))
            && self.surface.get(at + 1).filter(is_result).is_some();
        orphans || matches!(caller, Some(Entry::Calls(calls)) if calls as usize > results)
    }

    /// Reports the splits that are still on the surface at the end of the log.
    pub(super) fn finish(&mut self, faults: &mut Faults) {
        for (seq, place) in std::mem::take(&mut self.splits) {
            if find_run(&self.surface, seq, seq).is_some_and(|run| self.splits_a_call(*run.start()))
            {
                let cause = "it replaces a tool call or its result, but not both".into();
                faults.push(Fault { kind: SplitCall, effect: Effect::Misbehaves, place, cause });
            }
        }
    }
}

/// The name of the row's `surfaceOp`, if that may be one which DSH has added.
fn unknown_operation(row: &Row, format: u32) -> Option<String> {
    let operation = row.node.get("surfaceOp");
    let name = if operation.is_object() { operation.get("op") } else { operation };
    let is_unknown = name.is_filled_string() && !name.is("append") && !name.is("replace");
    (is_unknown && schema::still_grows(format)).then(|| name.text().into())
}

impl Entry {
    fn of(row: &Row) -> Self {
        match &*row.kind {
            "system/message" => Self::System,
            "tool/result" => {
                let mut hasher = DefaultHasher::new();
                (row.message().get("id").text(), row.answers().text(), row.step())
                    .hash(&mut hasher);
                Self::Result(hasher.finish())
            }
            _ => match row.calls().count() {
                0 => Self::Other,
                calls => Self::Calls(calls as u32),
            },
        }
    }
}
