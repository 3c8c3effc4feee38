//! Reads only the rows that a question needs. Most lines of a log are judged by their first few
//! bytes, and are never copied or parsed.

use std::fmt;
use std::sync::Arc;

use super::frames::JUST_AHEAD;
use super::lines::{Line, Lines, Step};
use super::{Error, Log};
use crate::row::Row;
use crate::{Fault, FaultKind};

/// Says from a row's type and its unparsed line whether the row may matter.
#[derive(Clone)]
pub(crate) struct LineFilter(Arc<Wants>);

type Wants = dyn Fn(&[u8], &[u8]) -> bool + Send + Sync;

impl LineFilter {
    pub(crate) fn new(wants: impl Fn(&[u8], &[u8]) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(wants))
    }

    /// Hosts write the type first. A line that starts in any other way has to be parsed.
    pub(super) fn wants(&self, line: &[u8]) -> bool {
        let Some(rest) = line.strip_prefix(br#"{"type":""#) else { return true };
        match rest.iter().position(|byte| matches!(byte, b'"' | b'\\')) {
            Some(end) if rest[end] == b'"' => {
                let kind = &rest[..end];
                matches!(kind, b"session/end-seed" | b"session/title" | b"subagent/descriptor")
                    || self.0(kind, line)
            }
            _ => true,
        }
    }
}

impl fmt::Debug for LineFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("LineFilter")
    }
}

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
                    Step::Row => {
                        let row = line.row();
                        if row.is_inherited_marker() {
                            skimmed.inherited = row.seq;
                        }
                        skimmed.title = row.title().or(skimmed.title.take());
                        visit(&row);
                    }
                    // A log that DSH is writing right now may have a torn tail.
                    Step::Unreadable(Fault { kind: FaultKind::TornTail, .. })
                    | Step::Damage(Fault {
                        kind: FaultKind::TornTail | FaultKind::BadFraming,
                        ..
                    }) => {}
                    Step::Unreadable(fault) | Step::Damage(fault) => {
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
