//! Reads a log as its host would load it, and gives the verdict.

use serde::Serialize;

use super::lines::{Item, Line, Lines, torn};
use super::{Error, Log, misplacement};
use crate::check::{Checker, Faults, seq_fault};
use crate::row::Row;
use crate::{Effect, Event, Fault, FaultKind, Header, Inbox};

/// What the host that writes a log's format makes of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It opens, whole, and DSH 0.2 migrates it.
    Sound,
    /// It opens, but something is wrong.
    OpensWithFaults,
    /// It won't open.
    Refused,
    /// It holds something that this crate doesn't know. It opens if a newer host wrote that, and
    /// not if a plugin did.
    Unknown,
}

/// The result of [`Log::check`].
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The header, if it could be read.
    pub header: Option<Header>,
    /// How many events come before the first that is unreadable or misnumbered.
    pub events: u64,
    /// What is wrong, up to a hundred faults of each kind. After the first unreadable or
    /// misnumbered event, only more of those are looked for.
    pub faults: Vec<Fault>,
    /// How many more faults there are.
    pub unlisted_faults: u64,
    /// Things worth knowing that are not faults.
    pub notes: Vec<String>,
}

impl Report {
    /// The verdict that follows from the faults.
    pub fn verdict(&self) -> Verdict {
        match self.faults.iter().map(|fault| fault.effect).max() {
            None => Verdict::Sound,
            Some(Effect::Refused) => Verdict::Refused,
            Some(Effect::Unknown) => Verdict::Unknown,
            Some(_) => Verdict::OpensWithFaults,
        }
    }
}

impl Log {
    /// Finds what the host would hold against this log.
    ///
    /// # Errors
    ///
    /// If the file can't be read, is in a newer format or is past a limit. Damage is no error.
    pub fn check(&self) -> Result<Report, Error> {
        self.scan(|_, _, _| {}).map(|(report, _)| report)
    }

    /// Checks the log, and shows `visit` each row that the host would load, with its outline.
    pub(super) fn scan(
        &self,
        mut visit: impl FnMut(&Header, &Row, Option<Event>),
    ) -> Result<(Report, Inbox), Error> {
        let mut line = Line::default();
        let mut lines = Lines::open(self, &mut line)?;
        if let Some(fault) = lines.header_fault {
            return Ok((Report { faults: vec![fault], ..Report::default() }, Inbox::default()));
        }
        let mut checker = Checker::new(&lines.header);
        let mut breaks = Breaks::default();
        let (mut next_seq, mut unused_seq) = (0, 0);
        let mut turn_is_open = false;
        while let Some(step) = lines.next(&mut line)? {
            match step {
                Item::Damage(fault) if fault.kind == FaultKind::BadFraming => {
                    checker.faults.push(fault)
                }
                Item::Damage(fault) => breaks.add_damage(fault),
                Item::Unreadable(fault) => breaks.add_unreadable(fault),
                Item::Row if line.unfinished => breaks.add_unreadable(torn(&line)),
                Item::Row => {
                    let row = line.row();
                    // A gap right after an unreadable line is only that line's absence.
                    if row.seq != next_seq && !(breaks.after_unreadable && row.seq > next_seq) {
                        breaks.add(seq_fault(&row, next_seq, unused_seq, line.position));
                    }
                    breaks.after_unreadable = false;
                    next_seq = row.seq + row.len;
                    unused_seq = unused_seq.max(next_seq);
                    if breaks.first_frame.is_some() {
                        breaks.lose_a_turn |= row.kind == "turn/end";
                        continue;
                    }
                    turn_is_open =
                        row.kind == "turn/start" || (turn_is_open && row.kind != "turn/end");
                    checker.faults.position = line.position;
                    let outline = checker.row(&row);
                    visit(&lines.header, &row, outline);
                }
            }
        }
        // If the host refuses the log at a break, the rows after it have not been checked. The rules
        // on the whole log would then report faults that aren't there.
        let is_whole = breaks.first_frame.is_none() || breaks.are_forgiven();
        if is_whole {
            checker.finish();
        }
        let notes = [
            (
                is_whole && turn_is_open,
                "the last turn is open: it is still running, or DSH will close it",
            ),
            (
                checker.late_format && lines.header.version == 0,
                "a later 0.1 release wrote it, so 0.1.0-rc.8 won't open it",
            ),
            (
                checker.late_format && lines.header.version == 4,
                "a release after 0.2.1 wrote it, so 0.2.1 won't open it",
            ),
            (
                (1..4).contains(&lines.header.version),
                "no real host has confirmed the rules for this format",
            ),
        ];
        let misplaced = self.path().and_then(|path| misplacement(path, &lines.header));
        let report = Report {
            events: checker.events,
            unlisted_faults: checker.faults.unlisted + breaks.faults.unlisted,
            faults: misplaced
                .into_iter()
                .chain(checker.faults.listed)
                .chain(breaks.judge())
                .collect(),
            notes: notes
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, note)| (*note).into())
                .collect(),
            header: Some(lines.header),
        };
        Ok((report, checker.inbox))
    }
}

/// The places where the run of events breaks. The host loads nothing after the first, and whether
/// it then opens the log at all depends on what comes later.
#[derive(Default)]
struct Breaks {
    faults: Faults,
    /// The frame of the first break, once there is one. A plain file has no frames.
    first_frame: Option<Option<u64>>,
    torn_frame: Option<u64>,
    /// Whether a turn ends after the first break.
    lose_a_turn: bool,
    after_unreadable: bool,
}

impl Breaks {
    fn add(&mut self, fault: Fault) {
        self.first_frame.get_or_insert(fault.place.frame);
        self.faults.push(fault);
    }

    fn add_unreadable(&mut self, fault: Fault) {
        self.after_unreadable = true;
        self.add(fault);
    }

    fn add_damage(&mut self, fault: Fault) {
        if fault.effect == Effect::Dropped {
            self.torn_frame = self.torn_frame.or(fault.place.frame);
        }
        // If the frame's last line was reported as torn, that is the same fault, so it is taken back.
        self.faults.listed.pop_if(|last| {
            last.kind == FaultKind::TornTail && last.place.frame == fault.place.frame
        });
        self.add(fault);
    }

    /// The host forgives only what a crash could have left: a break in a plain file or in a torn
    /// last frame, with no finished turn after it.
    fn are_forgiven(&self) -> bool {
        match self.first_frame.flatten() {
            None => !self.lose_a_turn,
            Some(frame) => frame > 1 && self.torn_frame == Some(frame),
        }
    }

    /// The faults, each with the effect that it has now that the whole log is known.
    fn judge(self) -> impl Iterator<Item = Fault> {
        let forgiven = self.are_forgiven();
        self.faults.listed.into_iter().map(move |fault| match fault.kind {
            FaultKind::StrayBytes | FaultKind::CorruptFrame if fault.effect == Effect::Refused => {
                fault
            }
            _ => {
                Fault { effect: if forgiven { Effect::Dropped } else { Effect::Refused }, ..fault }
            }
        })
    }
}
