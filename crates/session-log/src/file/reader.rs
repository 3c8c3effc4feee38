use super::lines::{Item, Line, Lines, torn};
use super::{Error, Log};
use crate::check::seq_fault;
use crate::{Entry, Event, Fault, FaultKind, Header, Transcript};

/// The events of a log, one at a time, with packed chunks unpacked and legacy shapes brought up to
/// date. Half a surrogate pair, like any other text that isn't Unicode, reads as U+FFFD.
///
/// A torn tail just ends the events, as it does for the host. Other damage is an
/// [`Error::Damaged`], after which reading can go on. What the events *mean* is not checked: see
/// [`Log::check`].
#[derive(Debug)]
pub struct Reader {
    lines: Lines,
    line: Line,
    unpacked: std::vec::IntoIter<Event>,
    next_seq: u64,
    unused_seq: u64,
    count: u64,
    chunks: bool,
    /// Whether to take a last line that is whole but for its newline, which the host would drop.
    salvaging: bool,
    failed: bool,
}

impl Log {
    /// Starts reading the events.
    ///
    /// # Errors
    ///
    /// If the file can't be read, has no header or is in a newer format.
    pub fn events(&self) -> Result<Reader, Error> {
        let mut reader = Reader::new(self)?;
        match reader.lines.header_fault.take() {
            Some(fault) => Err(Error::Damaged(fault.into())),
            None => Ok(reader),
        }
    }

    /// Every event but streamed chunks that can be read at all, in the order stored, whatever
    /// damage lies around it. Seqs may repeat or skip.
    ///
    /// # Errors
    ///
    /// If the file can't be read, is in a newer format or is past a limit; never for damage.
    pub fn salvage(&self) -> Result<impl Iterator<Item = Result<Event, Error>> + use<>, Error> {
        let mut reader = Reader { salvaging: true, ..Reader::new(self)?.without_chunks() };
        if reader.lines.header_fault.is_some()
            && let Item::Row = reader.lines.parse(&mut reader.line)?
        {
            reader.take_row();
        }
        Ok(reader.filter(|item| !matches!(item, Err(Error::Damaged(_)))))
    }

    /// The [`Transcript`] of what can be [salvaged](Self::salvage), undelivered messages last.
    ///
    /// # Errors
    ///
    /// As for [`Log::salvage`].
    pub fn transcript(&self) -> Result<impl Iterator<Item = Result<Entry, Error>> + use<>, Error> {
        let mut transcript = Transcript::new();
        let events = self.salvage()?.map(Some).chain([None]);
        Ok(events.flat_map(move |event| match event {
            Some(Ok(event)) => transcript.apply(&event).into_iter().map(Ok).collect(),
            Some(Err(error)) => vec![Err(error)],
            None => std::mem::take(&mut transcript).finish().map(Ok).collect(),
        }))
    }
}

impl Reader {
    fn new(log: &Log) -> Result<Self, Error> {
        let mut line = Line::default();
        Ok(Self {
            lines: Lines::open(log, &mut line)?,
            line,
            unpacked: Vec::new().into_iter(),
            next_seq: 0,
            unused_seq: 0,
            count: 0,
            chunks: true,
            salvaging: false,
            failed: false,
        })
    }

    /// The log's header.
    pub fn header(&self) -> &Header {
        &self.lines.header
    }

    /// Leaves out `assistant/chunk` events, which are most of a format-0 log and repeat what its
    /// messages say. That is many times faster.
    #[must_use]
    pub fn without_chunks(self) -> Self {
        Self { chunks: false, ..self }
    }

    /// Queues the current row's events, and returns the fault in its numbering.
    fn take_row(&mut self) -> Option<Fault> {
        let row = self.line.row();
        if self.chunks || !row.is_chunk() {
            self.unpacked = row.decode(self.count).into_iter();
        }
        let fault = (row.seq != self.next_seq)
            .then(|| seq_fault(&row, self.next_seq, self.unused_seq, self.line.position));
        self.count += row.len;
        self.next_seq = row.seq + row.len;
        self.unused_seq = self.unused_seq.max(self.next_seq);
        fault
    }
}

impl Iterator for Reader {
    type Item = Result<Event, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.unpacked.len() == 0 && !self.failed {
            let fault = match self.lines.next(&mut self.line).transpose()? {
                Ok(Item::Row) if self.line.unfinished && !self.salvaging => Some(torn(&self.line)),
                Ok(Item::Row) => self.take_row(),
                Ok(Item::Unreadable(fault) | Item::Damage(fault)) => Some(fault),
                Err(error) => {
                    self.failed = true;
                    return Some(Err(error));
                }
            };
            // Only the host minds a byte-order mark or a recompressed file.
            let harmless = |kind| matches!(kind, FaultKind::TornTail | FaultKind::BadFraming);
            if let Some(fault) = fault.filter(|fault| !harmless(fault.kind)) {
                return Some(Err(Error::Damaged(fault.into())));
            }
        }
        self.unpacked.next().map(Ok)
    }
}
