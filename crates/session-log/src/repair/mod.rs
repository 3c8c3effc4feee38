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
mod recorder;
mod replace;
mod sequence;
mod shapes;
mod writers;

use std::io::{self, Write};
use std::path::PathBuf;

pub use recorder::Change;
use recorder::Recorder;
use serde::Serialize;

use crate::file::FileName;
use crate::file::lines::{Item, Line, Lines};
use crate::{Effect, Error, Fault, FaultKind, Log, Report, Verdict};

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
        // The header says how many events a fork inherits, but the new number is known only once the
        // events are mended. If it has changed, the log is written a second time.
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
        // A header that only disagrees with the events may be put right by mending them. Such a fault
        // has no line. One that can't be read is hopeless, and so is a corrupt frame.
        let hopeless = |fault: &&Fault| match fault.kind {
            FaultKind::BadHeader => before.header.is_none() || fault.place.line.is_some(),
            kind => kind == FaultKind::CorruptFrame,
        };
        let mut remaining: Vec<_> = before.faults.iter().filter(hopeless).cloned().collect();
        let (mut changes, mut inherited) = (Vec::new(), None);
        let is_hopeless = !remaining.is_empty();
        if before.verdict() != Verdict::Sound && !is_hopeless {
            let mut recorder = Recorder::default();
            inherited = self.rewrite(&before, seed_length, out, &mut recorder)?;
            (changes, remaining) = (recorder.changes, recorder.remaining);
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
        recorder: &mut Recorder,
    ) -> Result<Option<u64>, Error> {
        let mut line = Line::default();
        let mut lines = Lines::open(self, &mut line)?;
        let format = lines.header.version;
        let encoding =
            self.path().and_then(FileName::of).map_or(lines.encoding, |name| name.encoding);
        let header = shapes::mend_header(&lines.header, recorder);
        let output = output::Output::new(out, header, seed_length, encoding, recorder)?;
        let repeats = before.faults.iter().any(|fault| fault.kind == FaultKind::RepeatedSeq);
        let mut order = order::Order::new(output, repeats);
        let mut sequence = sequence::Sequence::new(repeats, format);
        let mut inbox = repeats.then(|| inbox_merge::InboxMerge::new(&lines.header));
        let keep = |line: &mut Line, order: &mut order::Order| match shapes::mend(
            line,
            format,
            &self.skipped_events,
            order.recorder(),
        ) {
            true => order.take(line),
            false => Ok(()),
        };
        while let Some(step) = lines.next(&mut line)? {
            match step {
                Item::Unreadable(fault) => order.recorder().drop_line(fault, &line),
                Item::Damage(fault) => order.recorder().reframe(fault),
                Item::Row if let Some(gap) = sequence.gap_before(&line) => {
                    order.recorder().remaining.push(gap);
                    return Ok(None);
                }
                Item::Row => {
                    let intent = inbox.as_mut().and_then(|inbox| inbox.follow(&line));
                    let (released, mut passes) = sequence.take(&mut line, order.recorder());
                    for mut buffered in released {
                        keep(&mut buffered, &mut order)?;
                    }
                    if passes && let Some(inbox) = &mut inbox {
                        let merged = inbox.merge(&line, intent, order.recorder());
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
        for mut buffered in sequence.release(None, order.recorder()) {
            keep(&mut buffered, &mut order)?;
        }
        for mut edit in inbox.map(|inbox| inbox.finish(order.recorder())).unwrap_or_default() {
            keep(&mut edit, &mut order)?;
        }
        Ok(order.finish()?)
    }
}
