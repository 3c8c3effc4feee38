//! Reads only the rows that a question needs. Most lines of a log are judged by their first few
//! bytes, and are never copied or parsed.

use super::frames::JUST_AHEAD;
use super::lines::{Item, Line, Lines};
use super::{Error, LineFilter, Log};
use crate::row::Row;
use crate::{Fault, FaultKind};

/// What else [`Log::skim`] learned.
#[derive(Default)]
pub(crate) struct Skimmed {
    /// The events below this seq are a parent's.
    pub(crate) inherited: u64,
    pub(crate) title: Option<String>,
    /// The first thing that kept part of the log from being read.
    pub(crate) error: Option<Error>,
}

impl Log {
    /// Shows `visit` every readable row that the filter wants, and perhaps some others.
    pub(crate) fn skim(&self, filter: &LineFilter, mut visit: impl FnMut(&Row)) -> Skimmed {
        let (mut skimmed, mut line) = (Skimmed::default(), Line::default());
        let mut read = || {
            let mut lines = Lines::open_with(self, &mut line, JUST_AHEAD)?;
            lines.filter = Some(filter.clone());
            skimmed.inherited = lines.header.seed_length.unwrap_or(0);
            while let Some(step) = lines.next(&mut line)? {
                match step {
                    Item::Row => {
                        let row = line.row();
                        if row.is_inherited_marker() {
                            skimmed.inherited = row.seq;
                        }
                        skimmed.title = row.title().or(skimmed.title.take());
                        visit(&row);
                    }
                    // A log that DSH is writing right now may have a torn tail.
                    Item::Unreadable(Fault { kind: FaultKind::TornTail, .. })
                    | Item::Damage(Fault {
                        kind: FaultKind::TornTail | FaultKind::BadFraming,
                        ..
                    }) => {}
                    Item::Unreadable(fault) | Item::Damage(fault) => {
                        skimmed.error.get_or_insert(Error::Damaged(fault.into()));
                    }
                }
            }
            Ok(())
        };
        let stopped_by: Result<(), Error> = read();
        Skimmed { error: stopped_by.err().or(skimmed.error), ..skimmed }
    }
}
