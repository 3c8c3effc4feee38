//! How a file spells its lines: encoding and line ends. Lines are found before they are decoded, so
//! one that can't be decoded stays as it is and harms no other.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    encoding: &'static Encoding,
    bom_length: usize,
}

/// Where a line is in the file.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) content: Range<usize>,
    /// Just past its line end.
    pub(crate) end: usize,
}

impl Layout {
    pub(crate) fn of(file: &[u8]) -> Self {
        let (encoding, bom_length) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
        Self { encoding, bom_length }
    }

    pub(crate) fn lines(self, file: &[u8]) -> impl Iterator<Item = Span> {
        let line_from = move |start: usize| {
            (start < file.len()).then(|| {
                let content = start..self.next_line_end(file, start).unwrap_or(file.len());
                let is_crlf = [b'\r', b'\n'].map(Some)
                    == [0, 1].map(|unit| self.ascii_at(file, content.end + unit * self.unit()));
                Span {
                    end: file.len().min(content.end + self.unit() * if is_crlf { 2 } else { 1 }),
                    content,
                }
            })
        };
        std::iter::successors(line_from(self.bom_length), move |line| line_from(line.end))
    }

    pub(crate) fn decode(self, content: &[u8]) -> Result<Cow<'_, str>, String> {
        let text = self.encoding.decode_without_bom_handling_and_without_replacement(content);
        text.ok_or_else(|| format!("it is not {} text", self.encoding.name()))
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_8 {
            return text.into();
        }
        text.encode_utf16()
            .flat_map(if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes })
            .collect()
    }

    /// The line end that the file's first line has.
    pub(crate) fn line_end(self, file: &[u8]) -> Vec<u8> {
        match self.lines(file).next() {
            Some(first) if first.end > first.content.end => {
                file[first.content.end..first.end].to_vec()
            }
            _ => self.encode("\n"),
        }
    }

    /// What must follow the file's last byte before a new line can start.
    pub(crate) fn closing(self, file: &[u8]) -> Vec<u8> {
        // A UTF-16 file that was cut inside a character would put every later one out of step.
        let padding = vec![0; file.len() % self.unit()];
        let is_closed = file.len() == self.bom_length
            || padding.is_empty() && self.is_line_end(file, file.len() - self.unit());
        if is_closed { Vec::new() } else { [padding, self.line_end(file)].concat() }
    }

    fn unit(self) -> usize {
        if self.encoding == UTF_8 { 1 } else { 2 }
    }

    fn next_line_end(self, file: &[u8], start: usize) -> Option<usize> {
        let candidates = memchr::memchr2_iter(b'\n', b'\r', &file[start..]);
        candidates
            .map(|offset| start + offset - offset % self.unit())
            .find(|&at| self.is_line_end(file, at))
    }

    fn is_line_end(self, file: &[u8], at: usize) -> bool {
        matches!(self.ascii_at(file, at), Some(b'\n' | b'\r'))
    }

    fn ascii_at(self, file: &[u8], at: usize) -> Option<u8> {
        match (file.get(at..at + self.unit())?, self.encoding == UTF_16BE) {
            (&[byte], _) | (&[byte, 0], false) | (&[0, byte], true) => Some(byte),
            _ => None,
        }
    }
}
