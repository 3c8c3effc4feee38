//! Numbers the rows afresh, keeps their references right, and checks them as they are written.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use serde_json::Value;

use super::patch::Patch;
use super::recorder::{Recorder, place_of};
use crate::check::Checker;
use crate::file::lines::Line;
use crate::file::writer::FrameWriter;
use crate::json::Node;
use crate::row::{Row, schema};
use crate::{Effect, Encoding, Fault, FaultKind, Header};

const FRAME_BYTES: usize = 64 << 10;

pub(super) struct Output<'a> {
    pub(super) recorder: &'a mut Recorder,
    frames: FrameWriter<&'a mut dyn Write>,
    text: Vec<u8>,
    checker: Checker,
    format: u32,
    seqs: SeqMap,
    time: i64,
    /// How many events the fork inherited in the original, and how many that has become.
    inherited: Option<(u64, Option<u64>)>,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        out: &'a mut dyn Write,
        header: Header,
        seed_length: Option<u64>,
        encoding: Encoding,
        recorder: &'a mut Recorder,
    ) -> io::Result<Self> {
        let inherited = header.seed_length.map(|stored| (stored, None));
        let frames = FrameWriter::new(out, &Header { seed_length, ..header.clone() }, encoding)?;
        // Until a fork's own events begin, the checker needs to know only that they haven't.
        let checker =
            Checker::new(&Header { seed_length: inherited.map(|_| u64::MAX), ..header.clone() });
        let (format, time) = (header.version, header.created_at);
        Ok(Self {
            recorder,
            frames,
            text: Vec::new(),
            checker,
            format,
            seqs: SeqMap::default(),
            time,
            inherited,
        })
    }

    pub(super) fn format(&self) -> u32 {
        self.format
    }

    pub(super) fn next_seq(&self) -> u64 {
        self.checker.events
    }

    pub(super) fn last_time(&self) -> i64 {
        self.time
    }

    /// Writes a row of the original.
    pub(super) fn write(&mut self, line: &mut Line) -> io::Result<()> {
        let (row, seq) = (line.row(), self.next_seq());
        if self.inherited.is_some_and(|(stored, now)| now.is_none() && row.seq >= stored) {
            self.end_inheritance();
        }
        self.seqs.record(row.seq..row.seq + row.len, seq);
        if !self.seqs.is_identity() && !self.seqs.renumber(line, seq, self.format) {
            let cause = "it refers to an event that can't be kept before it".into();
            let place = place_of(line);
            self.checker.faults.push(Fault {
                kind: FaultKind::BadReference,
                effect: Effect::Refused,
                place,
                cause,
            });
        }
        self.checker.faults.position = line.position;
        self.emit(line)
    }

    /// Writes a new event that holds no message.
    pub(super) fn add(&mut self, kind: &str, data: impl Display) -> io::Result<()> {
        let (seq, time) = (self.next_seq(), self.time);
        self.add_row(format!(r#"{{"type":"{kind}","seq":{seq},"time":{time},"data":{data}}}"#))
    }

    pub(super) fn add_row(&mut self, text: String) -> io::Result<()> {
        self.emit(&Line::made(text, self.format))
    }

    fn emit(&mut self, line: &Line) -> io::Result<()> {
        let row = line.row();
        self.checker.row(&row);
        self.time = row.time().unwrap_or(self.time);
        self.text.extend_from_slice(line.text.as_bytes());
        self.text.push(b'\n');
        if self.text.len() >= FRAME_BYTES {
            self.frames.write(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    fn end_inheritance(&mut self) {
        if let Some((_, now @ None)) = &mut self.inherited {
            *now = Some(self.checker.events);
            self.checker.header.seed_length = *now;
            self.checker.inbox = crate::Inbox::new(&self.checker.header);
        }
    }

    /// Records what is still wrong, and returns how many events a format-0 fork now inherits.
    pub(super) fn finish(mut self) -> io::Result<Option<u64>> {
        self.frames.write(&self.text)?;
        self.end_inheritance();
        self.checker.finish();
        for mut fault in self.checker.faults.listed {
            // A fault names its frame and line in the original. Its seq is the new one, which would mislead.
            fault.place.seq.take_if(|_| !self.seqs.is_identity());
            self.recorder.remaining.push(fault);
        }
        Ok(self.inherited.and_then(|(_, now)| now))
    }
}

/// Maps old seqs to new ones, as runs of old seqs with the new seq of each run's first. Two writers
/// may have used one seq. The later run then counts, since a writer cites its own events.
#[derive(Default)]
struct SeqMap(Vec<(Range<u64>, u64)>);

impl SeqMap {
    fn record(&mut self, old: Range<u64>, new: u64) {
        match self.0.last_mut() {
            Some((run, first)) if run.end == old.start && *first + (run.end - run.start) == new => {
                run.end = old.end
            }
            _ => self.0.push((old, new)),
        }
    }

    fn is_identity(&self) -> bool {
        matches!(self.0[..], [] | [(Range { start: 0, .. }, 0)])
    }

    fn get(&self, old: u64) -> Option<u64> {
        let (run, first) = self.0.iter().rfind(|(run, _)| run.contains(&old))?;
        Some(first + (old - run.start))
    }

    /// Gives a row its new seq. Returns whether every reference that it needs could be followed.
    fn renumber(&self, line: &mut Line, seq: u64, format: u32) -> bool {
        let (mut followed, mut emptied) = (true, None);
        line.edit(format, |row, patch| {
            patch.set_number(row.node.get(if row.packed { "seq0" } else { "seq" }), seq);
            if row.is_chunk() {
                return;
            }
            for reference in references(row, format).into_iter().filter(|node| node.exists()) {
                match reference.count().and_then(|old| self.get(old)) {
                    Some(new) => patch.set_number(reference, new),
                    None if row.kind == "command/done" => emptied = Some("sourceEventSeq"),
                    None if row.kind == schema::DELIVERY => {
                        patch.set_number(reference, seq.saturating_sub(1))
                    }
                    None => followed = false,
                }
            }
            if let Some(old) = row.sources(row.seq).filter(|old| !old.is_empty()) {
                let new: Vec<_> = old.into_iter().filter_map(|old| self.get(old)).collect();
                if new.is_empty() && row.kind != "assistant/message" {
                    emptied = Some("sourceEventSeqs");
                }
                patch.set(row.node.get("sourceEventSeqs"), Value::from(new));
            }
            self.renumber_fork_result(row, patch);
        });
        // These members only say which events this one came from, so they can be removed if none is left.
        if let Some(gone) = emptied {
            line.edit(format, |row, patch| {
                patch.retain(
                    if row.kind == "command/done" && gone == "sourceEventSeq" {
                        row.data
                    } else {
                        row.node
                    },
                    |key| key != gone,
                );
            });
        }
        followed
    }

    /// The host checks that the id of a result made by forking ends in that result's seq.
    fn renumber_fork_result(&self, row: &Row, patch: &mut Patch) {
        let id = row.message().get("id");
        if let Some((stem, old)) = id.text().rsplit_once('-')
            && stem.starts_with("forked-tool-result-")
            && let Some(new) = old.parse().ok().and_then(|old| self.get(old))
        {
            patch.set_text(id, &format!("{stem}-{new}"));
        }
    }
}

/// Every seq that a row names, outside its `sourceEventSeqs`.
fn references<'a>(row: &Row<'a>, format: u32) -> Vec<Node<'a>> {
    let (data, op) = (row.data, row.node.get("surfaceOp"));
    let mut nodes: Vec<_> = match &*row.kind {
        "compaction/summary" | "compaction/prune" => {
            let range = ["start", "end"].map(|key| data.get("shadowedRange").get(key));
            data.get("shadowedSeqs").items().chain(range).collect()
        }
        "session/title" | "session/title-llm-request" => data.get("messageSeqs").items().collect(),
        "image/offload" => data.get("targets").items().map(|target| target.get("seq")).collect(),
        "developer/message" => vec![data.get("headerSeq")],
        "command/done" => vec![data.get("sourceEventSeq")],
        // If this event came through migration, it names a seq of the older format, which stays as it is.
        schema::DELIVERY if data.get("sessionFormatVersion").count().unwrap_or(0) == format => {
            vec![data.get("throughSeq")]
        }
        _ => Vec::new(),
    };
    if op.is_object() {
        nodes.extend(["start", "end", "startSeq", "endSeq"].map(|key| op.get(key)));
    }
    nodes
}
