use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use crate::row::Row;

/// A log can hold the same fault a million times; past this many of a kind they are only counted.
const LISTED_PER_KIND: u64 = 100;

/// Something wrong with a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong, for programs.
    #[serde(rename = "code")]
    pub kind: FaultKind,
    /// What the host does about it.
    pub effect: Effect,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// What is wrong, for people. It may quote the log, control characters and all.
    pub cause: String,
}

/// Where in a log something is, as far as that is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The zstd frame, from 1.
    pub frame: Option<u64>,
    /// The line of the decompressed text. The header is line 1.
    pub line: Option<u64>,
    /// The event's seq.
    pub seq: Option<u64>,
    /// The event's type.
    pub event: Option<String>,
}

/// What a [`Fault`] does to a session, mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Its own host opens it, but DSH 0.2 won't.
    BlocksMigration,
    /// The host opens it, and throws away this part and all that follows.
    Dropped,
    /// The host opens it, but the next prompt fails or goes wrong.
    Misbehaves,
    /// This crate doesn't know it. A newer host may have written it, and would then open the log.
    Unknown,
    /// The host won't open it.
    Refused,
}

/// The kinds of [`Fault`]. Their names in snake case are stable codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The first line is not a valid header.
    BadHeader,
    /// The file is not where, or not named what, its header says.
    Misplaced,
    /// The text is whole, but not compressed or framed as the host expects.
    BadFraming,
    /// A frame can't be decompressed or fails its checksum.
    CorruptFrame,
    /// The file ends in the middle of a frame or line.
    TornTail,
    /// Bytes that belong to no frame.
    StrayBytes,
    /// A line that is not an event.
    UnreadableRow,
    /// A seq that has been used before.
    RepeatedSeq,
    /// Seqs are skipped, so events are lost.
    MissingEvents,
    /// An event type that is a plugin's own or, in the newest format, perhaps a newer host's.
    UnknownEvent,
    /// An event that only pre-release hosts understood.
    RetiredEvent,
    /// An event or message of the wrong shape.
    Malformed,
    /// A message without an id.
    MissingMessageId,
    /// A tool call or result whose id is empty.
    EmptyCallId,
    /// A message source that the format or its migration doesn't allow.
    BadSource,
    /// A member that the host or its migration doesn't allow.
    UnexpectedMember,
    /// A reference to another event that doesn't hold.
    BadReference,
    /// An event outside the turn or step that it needs.
    OutOfTurn,
    /// A tool call without a result, in a step that has ended.
    UnansweredCall,
    /// A tool result or a started tool without the call that it belongs to.
    OrphanResult,
    /// A message between a tool call and its result.
    SplitCall,
    /// An inbox edit that can't be replayed.
    BadInbox,
    /// A fork still holds a prompt that was queued in its parent.
    InheritedInput,
    /// Anything else that DSH 0.2 won't migrate.
    Unmigratable,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = [("frame", self.frame), ("line", self.line), ("seq", self.seq)];
        let known = numbers.iter().filter_map(|(name, at)| Some(format!("{name} {}", (*at)?)));
        let known: Vec<_> = known.collect();
        out.write_str(&if known.is_empty() { "the file".into() } else { known.join(", ") })?;
        self.event.iter().try_for_each(|event| write!(out, " ({event})"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.place, self.cause)
    }
}

/// A row's position in its file. Cheap to copy, unlike the [`Place`] made from it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Position {
    pub(crate) frame: Option<u64>,
    pub(crate) line: Option<u64>,
}

impl Position {
    pub(crate) fn place(self) -> Place {
        Place { frame: self.frame, line: self.line, seq: None, event: None }
    }

    pub(crate) fn of_event(self, seq: u64, kind: &str) -> Place {
        Place { seq: Some(seq), event: Some(kind.chars().take(100).collect()), ..self.place() }
    }
}

/// The faults found so far.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    pub(crate) listed: Vec<Fault>,
    pub(crate) unlisted: u64,
    /// The position of the row being checked.
    pub(crate) position: Position,
    counts: HashMap<(FaultKind, Effect), u64>,
}

impl Faults {
    pub(crate) fn push(&mut self, fault: Fault) {
        // Each effect is counted apart, so that the verdict never rests on an unlisted fault.
        let count = self.counts.entry((fault.kind, fault.effect)).or_default();
        *count += 1;
        if *count <= LISTED_PER_KIND { self.listed.push(fault) } else { self.unlisted += 1 }
    }

    /// Reports a fault in the row being checked.
    #[cold]
    pub(crate) fn add(&mut self, row: &Row, kind: FaultKind, effect: Effect, cause: impl ToString) {
        self.push(Fault { kind, effect, place: self.place(row), cause: cause.to_string() });
    }

    pub(crate) fn place(&self, row: &Row) -> Place {
        self.position.of_event(row.seq, row.event_kind())
    }
}
