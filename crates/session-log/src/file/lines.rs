//! Cuts a log's text into lines, and parses each as a row.

use std::sync::mpsc::Receiver;

use serde::Deserialize;

use super::frames::{self, BYTE_ORDER_MARK, Batch, Piece};
use super::legacy::Legacy;
use super::{Encoding, Error, FileName, LineFilter, Log};
use crate::check::Position;
use crate::json::{JsonError, Node, Tape};
use crate::row::Row;
use crate::{Effect, Fault, FaultKind, Header, Limits, NEWEST_FORMAT};

pub(super) const SAVED_AS_UTF16: &str =
    "the file was saved as UTF-16, and DSH reads only UTF-8; save it again as UTF-8";

/// A row that owns its text.
#[derive(Debug, Default)]
pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) position: Position,
    /// Whether the file ended before this line's newline.
    pub(crate) unfinished: bool,
    tape: Tape,
    /// The row's `seq`, `len` and `packed`, which take a while to work out.
    parsed: (u64, u64, bool),
}

impl Line {
    /// Parses the text. The inner error says why it is not a row.
    pub(crate) fn parse(
        &mut self,
        format: u32,
        limits: &Limits,
    ) -> Result<Result<(), String>, Error> {
        let row = match parse_json(&mut self.tape, &self.text, limits)? {
            Ok(node) => {
                Row::new(node, format).map_err(|why| format!("this line is not an event: {why}"))
            }
            Err(_) if self.text.trim().is_empty() => Err("this line is blank".into()),
            Err(at) => Err(format!("this line stops being JSON at byte {at}")),
        };
        Ok(row.map(|row| self.parsed = (row.seq, row.len, row.packed)))
    }

    /// Replaces the text with another row's.
    pub(crate) fn rewrite(&mut self, text: String, format: u32) {
        self.text = text;
        let parsed = self.parse(
            format,
            &Limits { nesting: u32::MAX, line_values: u64::MAX, ..Limits::default() },
        );
        assert!(
            matches!(parsed, Ok(Ok(()))),
            "a row was rewritten into something else: {parsed:?}"
        );
    }

    /// The row that was last parsed.
    pub(crate) fn row(&self) -> Row<'_> {
        let (node, (seq, len, packed)) = (self.tape.root(&self.text), self.parsed);
        Row { node, kind: node.get("type").text(), seq, len, packed, data: node.get("data") }
    }

    pub(crate) fn fault(&self, kind: FaultKind, effect: Effect, cause: impl Into<String>) -> Fault {
        Fault { kind, effect, place: self.position.place(), cause: cause.into() }
    }
}

/// Parses a line. The inner error is the byte at which it stops being JSON.
fn parse_json<'a>(
    tape: &'a mut Tape,
    text: &'a str,
    limits: &Limits,
) -> Result<Result<Node<'a>, usize>, Error> {
    let (name, limit) = match tape.parse(text, limits) {
        Ok(node) => return Ok(Ok(node)),
        Err(JsonError::Invalid(at)) => return Ok(Err(at)),
        Err(JsonError::TooDeep) => ("levels of JSON nesting", limits.nesting.into()),
        Err(JsonError::TooManyValues) => ("JSON values in a line", limits.line_values),
    };
    Err(Error::Limit { name, limit })
}

/// What came next in the file.
pub(crate) enum Item {
    /// A row, which is now in the caller's [`Line`].
    Row,
    /// A line that is not a row. Its text is in the caller's [`Line`].
    Unreadable(Fault),
    /// Something wrong around or between lines.
    Damage(Fault),
}

#[derive(Debug)]
pub(crate) struct Lines {
    /// If the first line is no header, a stand-in with the format that the file's name suggests.
    pub(crate) header: Header,
    pub(crate) header_fault: Option<Fault>,
    pub(crate) encoding: Encoding,
    pieces: Receiver<Piece>,
    limits: Limits,
    legacy: Legacy,
    batch: Batch,
    /// How much of the batch's text, and how many of its frame starts, have been passed.
    passed: (usize, usize),
    frame: u64,
    number: u64,
    /// The start of a line that continues in the next batch, and the frame that it began in.
    partial: (Vec<u8>, u64),
    /// Faults to hand over before the next line, last first.
    queued: Vec<Fault>,
    unreadable: u64,
    /// Lines that this turns down are passed over unread.
    pub(crate) filter: Option<LineFilter>,
}

impl Lines {
    /// Reads the header. If the first line is something else, it is left in `line`.
    pub(crate) fn open(log: &Log, line: &mut Line) -> Result<Self, Error> {
        Self::open_with(log, line, frames::FAR_AHEAD)
    }

    /// The same, with at most `ahead` batches of text decompressed before they are asked for.
    pub(super) fn open_with(log: &Log, line: &mut Line, ahead: usize) -> Result<Self, Error> {
        let name = log.path().and_then(FileName::of);
        let (encoding, pieces) =
            frames::read(log.open()?, name.map(|name| name.encoding), log.limits, ahead)?;
        let mut lines = Self {
            header: Header::new(name.map_or(0, |name| name.format), "", 0),
            header_fault: None,
            encoding,
            pieces,
            limits: log.limits,
            legacy: Legacy::default(),
            batch: Batch::default(),
            passed: (0, 0),
            frame: 0,
            number: 0,
            partial: (Vec::new(), 0),
            queued: Vec::new(),
            unreadable: 0,
            filter: None,
        };
        let mut framing = Vec::new();
        while let Some(Err(damage)) = lines.next_text(line)? {
            framing.push(damage);
        }
        let mut misframed =
            |cause| framing.push(line.fault(FaultKind::BadFraming, Effect::Refused, cause));
        if name.is_some_and(|name| name.encoding != encoding) {
            misframed("the file's name says the opposite about whether it is compressed");
        }
        if line.text.starts_with(BYTE_ORDER_MARK) {
            misframed("the text starts with a byte-order mark");
        }
        if line.unfinished || lines.frame > 1 {
            misframed("the header doesn't end with a newline in the first frame");
        }
        match read_header(line, &log.limits)? {
            Ok(header) => lines.header = header,
            Err(cause) => {
                lines.header_fault = Some(line.fault(FaultKind::BadHeader, Effect::Refused, cause))
            }
        }
        lines.queued.extend(framing.into_iter().rev());
        Ok(lines)
    }

    pub(crate) fn next(&mut self, line: &mut Line) -> Result<Option<Item>, Error> {
        let text = match self.queued.pop() {
            Some(fault) => Some(Err(fault)),
            None => self.next_text(line)?,
        };
        match text {
            Some(Ok(())) => self.parse(line).map(Some),
            Some(Err(damage)) => Ok(Some(Item::Damage(damage))),
            None => Ok(None),
        }
    }

    pub(crate) fn parse(&mut self, line: &mut Line) -> Result<Item, Error> {
        let format = self.header.version;
        if self.number == 2 && line.position.frame == Some(1) {
            let cause =
                "the first frame holds more than the header, as it does after recompression";
            self.queued.push(line.fault(FaultKind::BadFraming, Effect::Refused, cause));
        }
        if let Err(cause) = line.parse(format, &self.limits)? {
            self.count_unreadable()?;
            return Ok(Item::Unreadable(match line.unfinished {
                true => torn(line),
                false => line.fault(FaultKind::UnreadableRow, Effect::Dropped, cause),
            }));
        }
        if format == 0
            && let Some(modern) = self.legacy.modernize(&line.row(), &self.header.id)
        {
            line.rewrite(modern, format);
        }
        Ok(Item::Row)
    }

    fn count_unreadable(&mut self) -> Result<(), Error> {
        self.unreadable += 1;
        Error::within(self.unreadable, self.limits.unreadable, "unreadable lines and frames")
    }

    /// Puts the next line's text in `line`, unless damage comes first.
    fn next_text(&mut self, line: &mut Line) -> Result<Option<Result<(), Fault>>, Error> {
        loop {
            let start = self.passed.0;
            self.pass_frames(start);
            if self.partial.0.is_empty() {
                self.partial.1 = self.frame;
            }
            let rest = &self.batch.text[start..];
            let newline = memchr::memchr(b'\n', rest);
            let end = start + newline.unwrap_or(rest.len());
            let len = self.partial.0.len() + end - start;
            Error::within(len as u64, self.limits.line_bytes, "bytes in a line")?;
            self.pass_frames(end);
            if newline.is_some() {
                self.passed.0 = end + 1;
                if self.passes_over(start..end) {
                    continue;
                }
                self.fill(line, start..end, false);
                return Ok(Some(Ok(())));
            }
            self.partial.0.extend_from_slice(&self.batch.text[start..]);
            (self.batch, self.passed) = Default::default();
            match self.pieces.recv().ok() {
                Some(Piece::Text(batch)) => self.batch = batch,
                Some(Piece::Failed(error)) => return Err(error),
                Some(Piece::Damage(fault)) if self.partial.0.is_empty() => {
                    return self.count_unreadable().map(|()| Some(Err(fault)));
                }
                None if self.partial.0.is_empty() => return Ok(None),
                ending => {
                    if let Some(Piece::Damage(fault)) = ending {
                        self.queued.push(fault);
                    }
                    self.fill(line, 0..0, true);
                    return Ok(Some(Ok(())));
                }
            }
        }
    }

    /// Drops the line that ends with these bytes, if the filter doesn't want it.
    fn passes_over(&mut self, end_of_line: std::ops::Range<usize>) -> bool {
        let Some(filter) = &self.filter else { return false };
        let (partial, end) = (&mut self.partial.0, &self.batch.text[end_of_line]);
        let begun = partial.len();
        if begun > 0 {
            partial.extend_from_slice(end);
        }
        let is_wanted = filter.wants(if begun > 0 { partial } else { end });
        partial.truncate(if is_wanted { begun } else { 0 });
        self.number += u64::from(!is_wanted);
        !is_wanted
    }

    fn pass_frames(&mut self, offset: usize) {
        while self.batch.frame_starts.get(self.passed.1).is_some_and(|start| *start <= offset) {
            self.passed.1 += 1;
            self.frame += 1;
        }
    }

    fn fill(&mut self, line: &mut Line, end_of_line: std::ops::Range<usize>, unfinished: bool) {
        let mut bytes = &self.batch.text[end_of_line];
        if !self.partial.0.is_empty() {
            self.partial.0.extend_from_slice(bytes);
            bytes = &self.partial.0;
        }
        line.text.clear();
        match simdutf8::basic::from_utf8(bytes) {
            Ok(text) => line.text.push_str(text),
            Err(_) => line.text.push_str(&String::from_utf8_lossy(bytes)),
        }
        self.partial.0.clear();
        self.number += 1;
        let frame = (self.encoding == Encoding::Zstd).then_some(self.partial.1);
        (line.position, line.unfinished) =
            (Position { frame, line: Some(self.number) }, unfinished);
    }
}

/// The fault of a line that lacks its newline.
pub(crate) fn torn(line: &Line) -> Fault {
    let cause = format!("the line breaks off after {} bytes", line.text.len());
    line.fault(FaultKind::TornTail, Effect::Dropped, cause)
}

/// Whether it is a header with a zero byte beside each letter, and perhaps a byte-order mark.
fn is_utf16(text: &str) -> bool {
    text.contains("\"\0s\0e\0s\0s\0i\0o\0n\0\"")
}

/// The inner error says why the line is not a header.
pub(super) fn read_header(
    line: &mut Line,
    limits: &Limits,
) -> Result<Result<Header, String>, Error> {
    let node =
        match parse_json(&mut line.tape, line.text.trim_start_matches(BYTE_ORDER_MARK), limits)? {
            Ok(node) if node.get("type").is("session") => node,
            _ if is_utf16(&line.text) => return Ok(Err(SAVED_AS_UTF16.into())),
            _ if line.text.is_empty() => return Ok(Err("there is no session header".into())),
            _ => return Ok(Err("the first line is not a DSH session header".into())),
        };
    if let Some(format) = node.get("version").count().filter(|it| *it > u64::from(NEWEST_FORMAT)) {
        return Err(Error::NewerFormat(format));
    }
    if !node.get("delegationDepth").exists() {
        return Ok(Err("the header has no delegationDepth".into()));
    }
    let mut header = Header::deserialize(node.to_value());
    if let Ok(header) = &mut header {
        header.extra.retain(|key, _| key != "type");
    }
    Ok(header.map_err(|error| format!("the header is malformed: {error}")))
}
