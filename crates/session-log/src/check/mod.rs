//! The hosts' rules for a session, applied one row at a time.

mod fault;
mod lifecycle;
mod migration;
mod references;
mod shape;

pub use fault::{Effect, Fault, FaultKind, Place};
pub(crate) use fault::{Faults, Position};

use crate::json::{JsonError, Tape};
use crate::row::{Row, schema};
use crate::{Event, Header, Inbox, Limits};

/// Everything that a host would hold against these events. None means that they are sound.
///
/// The events must be complete, streamed chunks included. A last turn that is still open is no
/// fault, since the host closes it.
///
/// ```
/// use bridle_session_log::{Body, Event, FaultKind, Header, check_events};
///
/// let private = Event::new(0, 0, Body::new("acme/note", serde_json::json!({})));
/// let faults = check_events(&Header::new(4, "s", 0), &[private]);
/// assert_eq!(faults[0].kind, FaultKind::UnknownEvent);
/// ```
pub fn check_events<'a>(
    header: &Header,
    events: impl IntoIterator<Item = &'a Event>,
) -> Vec<Fault> {
    let (mut checker, mut tape) = (Checker::new(header), Tape::default());
    for event in events {
        let text = serde_json::to_string(event).unwrap_or_default();
        let node = tape.parse(&text, &Limits::default()).map_err(|error| match error {
            JsonError::TooDeep => "it is nested too deeply",
            JsonError::TooManyValues => "it has too many values",
            JsonError::Invalid(_) => "it is not JSON",
        });
        let fault = match node.and_then(|node| Row::new(node, header.version)) {
            Ok(row) if row.seq == checker.events => {
                checker.row(&row);
                continue;
            }
            Ok(row) => seq_fault(&row, checker.events, checker.events, Position::default()),
            Err(cause) => Fault {
                kind: FaultKind::UnreadableRow,
                effect: Effect::Refused,
                place: Position::default().of_event(event.seq, event.kind()),
                cause: cause.into(),
            },
        };
        checker.faults.push(fault);
        return checker.faults.listed;
    }
    checker.finish();
    checker.faults.listed
}

/// The fault of a row that isn't numbered `expected`. `unused` is the lowest seq above all those seen.
pub(crate) fn seq_fault(row: &Row, expected: u64, unused: u64, position: Position) -> Fault {
    let (kind, cause) = if row.seq > unused {
        let lost = format!("events {unused} to {} are missing before this one", row.seq - 1);
        (FaultKind::MissingEvents, lost)
    } else {
        let cause = format!("seq {expected} was due, as when two processes write to one log");
        (FaultKind::RepeatedSeq, cause)
    };
    Fault {
        kind,
        effect: Effect::Refused,
        place: position.of_event(row.seq, row.event_kind()),
        cause,
    }
}

/// Takes the rows that the host would load, which are numbered without gaps.
#[derive(Debug)]
pub(crate) struct Checker {
    pub(crate) header: Header,
    pub(crate) faults: Faults,
    pub(crate) events: u64,
    /// Whether it has seen something that its format gained [late](schema::is_late).
    pub(crate) late_format: bool,
    pub(crate) inbox: Inbox,
    inbox_broken: bool,
    /// The people's prompts that waited at the last inherited `session/end-seed`, if any was seen.
    inherited: Option<(Place, Vec<String>)>,
    lifecycle: lifecycle::Lifecycle,
    references: references::References,
    migration: migration::Migration,
}

impl Checker {
    pub(crate) fn new(header: &Header) -> Self {
        let mut faults = Faults::default();
        shape::check_header(header, &mut faults);
        Self {
            header: header.clone(),
            faults,
            events: 0,
            late_format: header.version == 4 && header.is_side_conversation(),
            inbox: Inbox::new(header),
            inbox_broken: false,
            inherited: None,
            lifecycle: lifecycle::Lifecycle::new(header.version),
            references: references::References::new(header.version),
            migration: migration::Migration::default(),
        }
    }

    /// Checks the next row, and returns its [outline](Row::outline).
    pub(crate) fn row(&mut self, row: &Row) -> Option<Event> {
        let (format, faults) = (self.header.version, &mut self.faults);
        self.events += row.len;
        if !shape::check_envelope(row, format, faults) {
            self.references.unknown_row(row);
            return None;
        }
        self.lifecycle.row(row, faults);
        if row.is_chunk() {
            self.migration.chunk(row, faults);
            return row.outline();
        }
        shape::check_payload(row, format, faults);
        let sources = self.references.row(row, faults);
        if format < 3 {
            self.migration.row(row, format, &sources, faults);
        }
        if format == 0 {
            let ranges = sources.len() > row.node.get("sourceEventSeqs").items().count();
            self.late_format |= ranges;
        }
        self.late_format |= schema::is_late(&row.kind, format);
        if format >= 2 && row.is_inherited_marker() {
            let waiting = self.inbox.next_step().iter().chain(self.inbox.next_turn());
            let prompts = waiting.filter(|message| message.is_human()).map(|m| m.id.clone());
            self.inherited = Some((faults.place(row), prompts.collect()));
        }
        let event = row.outline()?;
        // After one bad edit every later position is off, so only the first is reported.
        if !self.inbox_broken
            && let Err(error) = self.inbox.apply(&event)
        {
            self.inbox_broken = true;
            let cause = format!("{error}, so the agent can't resume");
            faults.add(row, FaultKind::BadInbox, Effect::Misbehaves, cause);
        }
        Some(event)
    }

    /// Applies the rules that need the whole log.
    pub(crate) fn finish(&mut self) {
        self.lifecycle.finish(&mut self.faults);
        self.references.finish(&mut self.faults);
        let mut add = |kind, effect, place, cause: &str| {
            self.faults.push(Fault { kind, effect, place, cause: cause.into() });
        };
        let seeded = self.header.is_seeded == Some(true);
        if self.header.version >= 2 && seeded != self.inherited.is_some() {
            let cause = "the header and the events disagree on whether this session is a fork";
            add(FaultKind::BadHeader, Effect::Refused, Place::default(), cause);
        }
        if self.header.seed_length.is_some_and(|inherited| inherited > self.events) {
            let cause = "the header says that more events were inherited than the log holds";
            add(FaultKind::BadHeader, Effect::BlocksMigration, Place::default(), cause);
        }
        if let Some((place, prompts)) = self.inherited.take()
            && prompts.iter().any(|id| self.inbox.contains(id))
        {
            let cause = "this fork inherited a queued prompt, which will be sent before the next \
                one; delete it from the queue in DSH if it isn't wanted";
            add(FaultKind::InheritedInput, Effect::Misbehaves, place, cause);
        }
    }
}
