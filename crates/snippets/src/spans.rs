//! Finds the lines of the file's text, whichever line ends it has.

use std::ops::Range;

pub(crate) const BOM: &str = "\u{feff}";

/// Where a line is in the text.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) content: Range<usize>,
    /// Just past its line end.
    pub(crate) end: usize,
}

/// The BOM is part of no line, so that deleting the first one keeps it.
pub(crate) fn of(text: &str) -> impl Iterator<Item = Span> {
    let line_from = move |start: usize| {
        (start < text.len()).then(|| {
            let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]);
            let content = start..length.map_or(text.len(), |length| start + length);
            let line_end = if text[content.end..].starts_with("\r\n") { 2 } else { 1 };
            Span { end: text.len().min(content.end + line_end), content }
        })
    };
    let first = if text.starts_with(BOM) { BOM.len() } else { 0 };
    std::iter::successors(line_from(first), move |line| line_from(line.end))
}

/// The line end that the first line has.
pub(crate) fn line_end(text: &str) -> &str {
    match of(text).next() {
        Some(first) if first.end > first.content.end => &text[first.content.end..first.end],
        _ => "\n",
    }
}

/// The line end that the last line lacks, or else nothing.
pub(crate) fn missing_line_end(text: &str) -> &str {
    let is_closed = text.is_empty() || text == BOM || text.ends_with(['\n', '\r']);
    if is_closed { "" } else { line_end(text) }
}
