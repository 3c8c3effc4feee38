//! Tells apart the processes that wrote one log, and follows the inbox that each had in memory.
//!
//! Rows don't name their writer, but each process counts seqs on from where it loaded the log. So a
//! row belongs to the writer whose next seq it has. If that is true of several writers, there is no
//! telling which wrote it, and each is given all of their inboxes as candidates. A later edit rules
//! out the candidates that it doesn't fit.

use std::rc::Rc;

use crate::row::Row;
use crate::{Body, Event, Header, Inbox, Message};

/// Past this many writers, the one that has been silent longest is forgotten.
const MOST_WRITERS: usize = 16;
/// A writer's possible inboxes double each time that two writers queue a message at the same seq.
const MOST_INBOXES: usize = 256;

pub(super) struct Writers {
    empty: Inbox,
    /// The writer of the latest row is last.
    writers: Vec<Writer>,
    rows: u64,
}

pub(super) struct Writer {
    /// The inboxes that it may have.
    pub(super) inboxes: Vec<Inbox>,
    /// How many rows the log had once it had written its last.
    pub(super) last_row: u64,
    next_seq: u64,
    /// The inbox edits that it loaded or wrote.
    edits: Vec<Rc<Event>>,
}

/// What an inbox edit meant to its writer.
pub(super) struct Intent {
    /// The ids of the messages that it removed, whichever inbox the writer had.
    pub(super) removed: Vec<String>,
    /// Whether it reached to the end of its list.
    pub(super) is_at_end: bool,
}

impl Writers {
    pub(super) fn new(header: &Header) -> Self {
        let empty = Inbox::new(header);
        let inboxes = vec![empty.clone()];
        let first = Writer { inboxes, last_row: 0, next_seq: 0, edits: Vec::new() };
        Self { empty, writers: vec![first], rows: 0 }
    }

    pub(super) fn all(&self) -> &[Writer] {
        &self.writers
    }

    /// How many rows have been followed.
    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    /// Gives the next row to its writer.
    pub(super) fn follow(&mut self, row: &Row) {
        let mut writer = match self.writers.iter().rposition(|it| it.next_seq == row.seq) {
            Some(index) => self.writers.remove(index),
            None => self.load_at(row.seq),
        };
        for rival in self.writers.iter_mut().filter(|it| it.next_seq == row.seq) {
            if rival.inboxes != writer.inboxes {
                writer.inboxes = distinct(writer.inboxes.drain(..).chain(rival.inboxes.drain(..)));
                rival.inboxes.clone_from(&writer.inboxes);
            }
        }
        self.rows += 1;
        (writer.last_row, writer.next_seq) = (self.rows, row.seq + row.len);
        if self.writers.len() == MOST_WRITERS {
            self.writers.remove(0);
        }
        self.writers.push(writer);
    }

    /// A writer that knows only the events before `seq`.
    fn load_at(&self, seq: u64) -> Writer {
        let before = |writer: &Writer| -> Vec<_> {
            writer.edits.iter().take_while(|edit| edit.seq < seq).cloned().collect()
        };
        let mut histories: Vec<_> =
            self.writers.iter().filter(|writer| writer.next_seq > seq).map(before).collect();
        let replay = |edits: &Vec<Rc<Event>>| {
            let mut inbox = self.empty.clone();
            edits.iter().all(|edit| inbox.apply(edit).is_ok()).then_some(inbox)
        };
        let inboxes = distinct(histories.iter().filter_map(replay));
        Writer { inboxes, last_row: 0, next_seq: seq, edits: histories.pop().unwrap_or_default() }
    }

    /// Applies the inbox edit in the row just followed. `None` if it fits no inbox of its writer.
    pub(super) fn edit(&mut self, event: &Event) -> Option<Intent> {
        let (writer, Body::InboxSpliced(splice)) = (self.writers.last_mut()?, &event.body) else {
            return None;
        };
        let mut intent: Option<Intent> = None;
        writer.inboxes.retain_mut(|inbox| {
            let Ok(removed) = inbox.apply(event) else { return false };
            let ids = || removed.iter().map(|Message { id, .. }| id);
            let intent = intent.get_or_insert_with(|| Intent {
                removed: ids().cloned().collect(),
                is_at_end: false,
            });
            intent.removed.retain(|id| ids().any(|other| other == id));
            intent.is_at_end |=
                splice.start + splice.inserted.len() == inbox.list(splice.target).len();
            true
        });
        writer.edits.push(Rc::new(event.clone()));
        intent
    }
}

/// Each inbox once. If there are too many it gives none, so that the next edit makes the repair refuse.
fn distinct(inboxes: impl Iterator<Item = Inbox>) -> Vec<Inbox> {
    let mut kept = Vec::new();
    for inbox in inboxes {
        if !kept.contains(&inbox) {
            kept.push(inbox);
        }
    }
    if kept.len() > MOST_INBOXES { Vec::new() } else { kept }
}
