//! Mends a log by rewriting it row by row.
//!
//! Each row passes through [`sequence`] (what to keep when seqs repeat), [`inbox_merge`] (the
//! inboxes of several writers), [`shapes`] (what is wrong within a row), [`order`] (turns, steps and
//! calls) and [`output`] (new seqs and references). The result is checked as it is written, and only
//! a result that passes is kept.

mod call_ids;
mod inbox_merge;
mod order;
mod output;
mod patch;
mod replace;
mod sequence;
mod shapes;
mod writers;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use crate::file::FileName;
use crate::file::lines::{Line, Lines, Step};
use crate::{Effect, Error, Fault, FaultKind, Log, Place, Report, Verdict};

/// What a repair does, or would do, to a log.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Repair {
    /// How it turns out.
    pub outcome: Outcome,
    /// What was wrong to begin with.
    pub before: Report,
    /// What it changes. Empty unless the outcome is [`Outcome::Mended`] or [`Outcome::Improved`].
    pub changes: Vec<Change>,
    /// What can't be mended without guessing.
    pub remaining: Vec<Fault>,
    /// Where the original was kept, once the file has been replaced.
    pub backup: Option<PathBuf>,
}

/// How a [`Repair`] turns out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The log is sound, and is left alone.
    Sound,
    /// The result is sound.
    Mended,
    /// The damage is mended, but faults of another sort remain: something that DSH 0.2 won't
    /// migrate, a prompt that a fork inherited, or a file in the wrong folder.
    Improved,
    /// Mending would take guesswork, so the log is left alone. So is a log that holds anything
    /// [unknown](Effect::Unknown), whatever else is wrong with it.
    Refused,
}

impl Outcome {
    /// Whether the log is rewritten.
    pub fn rewrites(self) -> bool {
        matches!(self, Self::Mended | Self::Improved)
    }
}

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

impl Log {
    /// The same log, with the event types that a repair may mark for DSH to skip.
    ///
    /// In the newest format an unknown type may be a newer DSH's own, and skipping it would change
    /// the session. So a repair leaves such a log alone, unless the type is named here as a
    /// plugin's. Naming a type that DSH is known to write has no effect.
    #[must_use]
    pub fn with_skipped_events(mut self, types: impl IntoIterator<Item: Into<String>>) -> Self {
        self.skipped_events = types.into_iter().map(Into::into).collect();
        self
    }

    /// Works out what [`Log::repair`] would do, and writes nothing.
    ///
    /// # Errors
    ///
    /// As for [`Log::check`].
    pub fn plan_repair(&self) -> Result<Repair, Error> {
        self.mend(self.check()?, None, &mut io::sink()).map(|(repair, _)| repair)
    }

    /// Returns the mended log beside what was done to it, if the outcome
    /// [rewrites](Outcome::rewrites) it. The log itself is not touched.
    ///
    /// ```
    /// use bridle_session_log::{Log, Verdict};
    ///
    /// let damaged = concat!(
    ///     r#"{"type":"session","version":0,"id":"s","createdAt":0,"delegationDepth":0}"#, "\n",
    ///     r#"{"type":"acme/note","seq":0,"time":0,"data":{}}"#, "\n",
    /// );
    /// let (repair, mended) = Log::from_bytes(damaged.as_bytes()).repaired()?;
    /// assert!(repair.changes[0].loss.is_some());
    /// assert_eq!(Log::from_bytes(mended.unwrap()).check()?.verdict(), Verdict::Sound);
    /// # Ok::<(), bridle_session_log::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Log::check`].
    pub fn repaired(&self) -> Result<(Repair, Option<Vec<u8>>), Error> {
        self.mend_into(self.check()?, || Ok(Vec::new()))
    }

    fn mend_into<W: Write>(
        &self,
        before: Report,
        mut create: impl FnMut() -> io::Result<W>,
    ) -> Result<(Repair, Option<W>), Error> {
        let stated = before.header.as_ref().and_then(|header| header.seed_length);
        let mut out = create()?;
        let (mut repair, seed_length) = self.mend(before, stated, &mut out)?;
        // The header comes first, but how many events a fork inherits is known only afterwards.
        if repair.outcome.rewrites() && seed_length != stated {
            out = create()?;
            repair = self.mend(repair.before, seed_length, &mut out)?.0;
        }
        let out = repair.outcome.rewrites().then_some(out);
        Ok((repair, out))
    }

    /// Writes the log with `seed_length` in its header, and returns the length that belongs there.
    fn mend(
        &self,
        before: Report,
        seed_length: Option<u64>,
        out: &mut dyn Write,
    ) -> Result<(Repair, Option<u64>), Error> {
        // Whether the header agrees with the events is known only once they are all read.
        let hopeless = |fault: &&Fault| match fault.kind {
            FaultKind::BadHeader => before.header.is_none() || fault.place.line.is_some(),
            kind => kind == FaultKind::CorruptFrame,
        };
        let mut remaining: Vec<_> = before.faults.iter().filter(hopeless).cloned().collect();
        let (mut changes, mut inherited) = (Vec::new(), None);
        let is_hopeless = !remaining.is_empty();
        if before.verdict() != Verdict::Sound && !is_hopeless {
            let mut journal = Journal::default();
            inherited = self.rewrite(&before, seed_length, out, &mut journal)?;
            (changes, remaining) = (journal.changes, journal.remaining);
            remaining.extend(
                before.faults.iter().filter(|fault| fault.kind == FaultKind::Misplaced).cloned(),
            );
        }
        let lasting = |fault: &Fault| {
            fault.effect == Effect::BlocksMigration
                || matches!(fault.kind, FaultKind::InheritedInput | FaultKind::Misplaced)
        };
        let outcome = match before.verdict() {
            Verdict::Sound => Outcome::Sound,
            _ if is_hopeless => Outcome::Refused,
            _ if remaining.is_empty() => Outcome::Mended,
            _ if remaining.iter().all(lasting) && !before.faults.iter().all(lasting) => {
                Outcome::Improved
            }
            _ => Outcome::Refused,
        };
        changes.retain(|_| outcome.rewrites());
        Ok((Repair { outcome, before, changes, remaining, backup: None }, inherited))
    }

    fn rewrite(
        &self,
        before: &Report,
        seed_length: Option<u64>,
        out: &mut dyn Write,
        journal: &mut Journal,
    ) -> Result<Option<u64>, Error> {
        let mut line = Line::default();
        let mut lines = Lines::open(self, &mut line)?;
        let format = lines.header.version;
        let encoding =
            self.path().and_then(FileName::of).map_or(lines.encoding, |name| name.encoding);
        let header = shapes::mend_header(&lines.header, journal);
        let output = output::Output::new(out, header, seed_length, encoding, journal)?;
        let repeats = before.faults.iter().any(|fault| fault.kind == FaultKind::RepeatedSeq);
        let mut order = order::Order::new(output, repeats);
        let mut sequence = sequence::Sequence::new(repeats, format);
        let mut inbox = repeats.then(|| inbox_merge::InboxMerge::new(&lines.header));
        let keep = |line: &mut Line, order: &mut order::Order| match shapes::mend(
            line,
            format,
            &self.skipped_events,
            order.journal(),
        ) {
            true => order.take(line),
            false => Ok(()),
        };
        while let Some(step) = lines.next(&mut line)? {
            match step {
                Step::Unreadable(fault) => order.journal().drop_line(fault, &line),
                Step::Damage(fault) => order.journal().reframe(fault),
                Step::Row if let Some(gap) = sequence.gap_before(&line) => {
                    order.journal().remaining.push(gap);
                    return Ok(None);
                }
                Step::Row => {
                    let meaning = inbox.as_mut().and_then(|inbox| inbox.follow(&line));
                    let (released, mut passes) = sequence.take(&mut line, order.journal());
                    for mut held in released {
                        keep(&mut held, &mut order)?;
                    }
                    if passes && let Some(inbox) = &mut inbox {
                        let merged = inbox.merge(&line, meaning, order.journal());
                        for mut edit in merged.edits {
                            keep(&mut edit, &mut order)?;
                        }
                        passes = merged.keeps_row;
                    }
                    if passes {
                        keep(&mut line, &mut order)?;
                    }
                }
            }
        }
        for mut held in sequence.release(None, order.journal()) {
            keep(&mut held, &mut order)?;
        }
        for mut edit in inbox.map(|inbox| inbox.finish(order.journal())).unwrap_or_default() {
            keep(&mut edit, &mut order)?;
        }
        Ok(order.finish()?)
    }
}

/// What has been changed, and what can't be.
#[derive(Default)]
struct Journal {
    changes: Vec<Change>,
    positions: HashMap<(String, Option<String>), usize>,
    remaining: Vec<Fault>,
}

impl Journal {
    fn record(&mut self, kind: FaultKind, place: Place, action: &str, loss: Option<String>) {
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
    fn note(&mut self, kind: FaultKind, line: &Line, action: &str) {
        self.record(kind, place_of(line), action, None);
    }

    fn lose(&mut self, kind: FaultKind, line: &Line, action: &str, loss: String) {
        self.record(kind, place_of(line), action, Some(loss));
    }

    fn drop_line(&mut self, fault: Fault, line: &Line) {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
        let loss = (!text.is_empty())
            .then(|| format!("{} bytes, which start {text:.60}", line.text.len()));
        self.record(fault.kind, fault.place, "remove a line that is not a whole event", loss);
    }

    fn reframe(&mut self, fault: Fault) {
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

fn place_of(line: &Line) -> Place {
    let row = line.row();
    line.position.of_event(row.seq, row.event_kind())
}
