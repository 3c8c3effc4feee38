//! What a repair reports: each change that it makes, and each fault that it has to leave.

use std::collections::HashMap;

use serde::Serialize;

use crate::file::lines::Line;
use crate::{Fault, FaultKind, Place};

/// One thing that a repair does, in one place or many.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The kind of fault that it mends.
    #[serde(rename = "code")]
    pub kind: FaultKind,
    /// The first place, in the original.
    #[serde(flatten)]
    pub place: Place,
    /// How many places.
    pub count: u64,
    /// What it does, for people.
    pub action: String,
    /// What will then be only in the original. Like `action`, it may quote the log.
    pub loss: Option<String>,
}

/// What has been changed, and what can't be.
#[derive(Default)]
pub(super) struct Recorder {
    pub(super) changes: Vec<Change>,
    /// The index in `changes` of each action with its loss, so that repeats are only counted.
    positions: HashMap<(String, Option<String>), usize>,
    pub(super) remaining: Vec<Fault>,
}

impl Recorder {
    pub(super) fn record(
        &mut self,
        kind: FaultKind,
        place: Place,
        action: &str,
        loss: Option<String>,
    ) {
        let index =
            *self.positions.entry((action.into(), loss.clone())).or_insert(self.changes.len());
        match self.changes.get_mut(index) {
            Some(change) => change.count += 1,
            None => {
                self.changes.push(Change { kind, place, count: 1, action: action.into(), loss })
            }
        }
    }

    /// A change to a row that loses nothing.
    pub(super) fn note(&mut self, kind: FaultKind, line: &Line, action: &str) {
        self.record(kind, place_of(line), action, None);
    }

    /// A change to a row that loses something, which is then only in the backup.
    pub(super) fn lose(&mut self, kind: FaultKind, line: &Line, action: &str, loss: String) {
        self.record(kind, place_of(line), action, Some(loss));
    }

    pub(super) fn drop_line(&mut self, fault: Fault, line: &Line) {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
        let loss = (!text.is_empty())
            .then(|| format!("{} bytes, which start {text:.60}", line.text.len()));
        self.record(fault.kind, fault.place, "remove a line that is not a whole event", loss);
    }

    pub(super) fn reframe(&mut self, fault: Fault) {
        let (action, loss) = match fault.kind {
            FaultKind::StrayBytes => ("remove bytes that belong to no frame", Some(fault.cause)),
            FaultKind::TornTail => (
                "keep the whole lines of an unfinished frame",
                Some("the rest of that frame".into()),
            ),
            _ => ("store the same text again as DSH expects it", None),
        };
        self.record(fault.kind, fault.place, action, loss);
    }
}

pub(super) fn place_of(line: &Line) -> Place {
    let row = line.row();
    line.position.of_event(row.seq, row.event_kind())
}
