//! Decides which rows to keep when seqs repeat.
//!
//! Seqs repeat when a second process opens a live session. That process closes the running turn
//! and marks a restart, while the first goes on from where it was. Those rows are dropped, and so
//! are exact copies. Anything else that either process wrote is kept, and renumbered later.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::recorder::Recorder;
use crate::check::seq_fault;
use crate::file::lines::Line;
use crate::row::Row;
use crate::{Fault, FaultKind};

/// This is more rows than a host ever writes on opening a log. The limit keeps a log that has only
/// such rows from being buffered whole.
const MOST_BUFFERED: usize = 4096;

#[derive(Default)]
pub(super) struct Sequence {
    /// A hash of each row so far, if any seq in this log repeats.
    seen: Option<HashSet<u64>>,
    next_seq: u64,
    /// The lowest seq that is above all those seen so far.
    unused_seq: u64,
    /// The seq after the last row that was let through.
    kept_until: u64,
    /// The seqs at which a writer was cut off by another, and may go on.
    cut_off_at: HashSet<u64>,
    /// The seq from which the rows that were let through are surely all one writer's.
    one_writer_from: u64,
    format: u32,
    /// The latest run of rows that a host might have written on opening the log.
    buffered: Vec<Line>,
}

impl Sequence {
    pub(super) fn new(repeats: bool, format: u32) -> Self {
        Self { seen: repeats.then(HashSet::new), format, ..Self::default() }
    }

    /// The fault, if events are missing before this row. Nobody can know what they said.
    pub(super) fn gap_before(&self, line: &Line) -> Option<Fault> {
        let row = line.row();
        (row.seq > self.unused_seq)
            .then(|| seq_fault(&row, self.next_seq, self.unused_seq, line.position))
    }

    /// Returns the buffered rows that are now to be kept, and whether to keep this row after them.
    pub(super) fn take(&mut self, line: &mut Line, recorder: &mut Recorder) -> (Vec<Line>, bool) {
        let row = line.row();
        let jumps = row.seq != self.next_seq;
        self.next_seq = row.seq + row.len;
        self.unused_seq = self.unused_seq.max(self.next_seq);
        if line.unfinished {
            recorder.note(FaultKind::TornTail, line, "add the newline that the last line lacks");
        }
        if self.seen.as_mut().is_some_and(|seen| !seen.insert(hash(&line.text))) {
            recorder.note(FaultKind::RepeatedSeq, line, "remove an exact copy of an earlier event");
            return (Vec::new(), false);
        }
        let is_buffered = self.seen.is_some() && is_housekeeping(&row);
        let ends_run = jumps || !is_buffered || self.buffered.len() >= MOST_BUFFERED;
        let released = if ends_run { self.release(Some(row.seq), recorder) } else { Vec::new() };
        if is_buffered {
            self.buffered.push(std::mem::take(line));
            return (released, false);
        }
        if row.seq < self.kept_until {
            recorder.note(
                FaultKind::RepeatedSeq,
                line,
                "keep both writers' events, and renumber them",
            );
        }
        self.let_through(&row);
        self.unlink_mixed_chunks(line, recorder);
        (released, true)
    }

    fn let_through(&mut self, row: &Row) {
        let jumps = row.seq != self.kept_until;
        if jumps {
            self.cut_off_at.insert(self.kept_until);
        }
        if jumps || (self.seen.is_some() && self.cut_off_at.contains(&row.seq)) {
            self.one_writer_from = row.seq;
        }
        self.kept_until = row.seq + row.len;
    }

    /// A reply cites the chunks that it was streamed in, and migration demands that they add up to
    /// it. If another writer cut in, they may not. A reply that cites none is accepted as it is.
    fn unlink_mixed_chunks(&self, line: &mut Line, recorder: &mut Recorder) {
        let is_unlinked = self.seen.is_some()
            && line.edit(self.format, |row, patch| {
                let first = row.sources(row.seq).and_then(|seqs| seqs.first().copied());
                let is_mixed = first.is_some_and(|first| first < self.one_writer_from);
                if row.kind == "assistant/message" && row.is_appended() && is_mixed {
                    patch.set(row.node.get("sourceEventSeqs"), "[]");
                }
            });
        if is_unlinked {
            let action = "unlink a reply from its streamed chunks, which the other writer cut into";
            recorder.note(FaultKind::RepeatedSeq, line, action);
        }
    }

    /// Empties the buffer. It drops the rows whose seqs were used before them, or are used again from
    /// `next_seq` on, and returns the rest.
    pub(super) fn release(&mut self, next_seq: Option<u64>, recorder: &mut Recorder) -> Vec<Line> {
        let mut buffered = std::mem::take(&mut self.buffered);
        // A `step/end` is the second process's only if that process ended the turn too.
        let closes_turn = buffered.iter().any(|line| line.row().kind == "turn/end");
        let stale = buffered.first().is_some_and(|first| first.row().seq < self.kept_until);
        buffered.retain(|line| {
            let row = line.row();
            let clashes = stale || next_seq.is_some_and(|next| row.seq >= next);
            if clashes && (closes_turn || row.kind == "session/end-seed") {
                let action =
                    "remove what a second DSH process wrote on opening the running session";
                recorder.note(FaultKind::RepeatedSeq, line, action);
                return false;
            }
            self.let_through(&row);
            true
        });
        buffered
    }
}

/// Whether a host writes such a row by itself when it opens a log.
fn is_housekeeping(row: &Row) -> bool {
    match &*row.kind {
        "session/end-seed" => !row.data.get("inherited").exists(),
        "step/end" => true,
        "turn/end" => row.data.get("reason").get("kind").is("interrupted"),
        "tool/result" => row.message().get("id").text().starts_with("interrupted-tool-result-"),
        _ => false,
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
