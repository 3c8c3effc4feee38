//! Checks a line as `JSON.parse` would, and notes where each value lies without copying any.

use super::node::{Node, Shape, Token};
use crate::Limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum JsonError {
    /// The text stops being JSON at this byte.
    Invalid(usize),
    TooDeep,
    TooManyValues,
}

/// The values of one line, in the order written. It is reused from line to line.
#[derive(Debug, Default)]
pub(crate) struct Tape(Vec<Token>);

impl Tape {
    pub(crate) fn parse<'a>(
        &'a mut self,
        text: &'a str,
        limits: &Limits,
    ) -> Result<Node<'a>, JsonError> {
        self.0.clear();
        u32::try_from(text.len()).map_err(|_| JsonError::Invalid(0))?;
        let mut parser =
            Parser { bytes: text.as_bytes(), tokens: &mut self.0, most_tokens: limits.line_values };
        let end = parser.value(0, limits.nesting)?;
        match parser.peek(end) {
            (at, _) if at == text.len() => Ok(self.root(text)),
            (at, _) => Err(JsonError::Invalid(at)),
        }
    }

    /// The value that was last parsed, which must have come from `text`.
    pub(crate) fn root<'a>(&'a self, text: &'a str) -> Node<'a> {
        Node { text, tokens: &self.0 }
    }
}

/// Each method takes the position to read from and returns the position after what it read.
struct Parser<'a> {
    bytes: &'a [u8],
    tokens: &'a mut Vec<Token>,
    most_tokens: u64,
}

impl Parser<'_> {
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    /// The next byte that isn't white space, and its position.
    #[inline(always)]
    fn peek(&self, mut at: usize) -> (usize, u8) {
        loop {
            match self.byte(at) {
                byte if byte > b' ' => return (at, byte),
                b' ' | b'\t' | b'\r' | b'\n' => at += 1,
                byte => return (at, byte),
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, shape: Shape, start: usize, end: usize) -> usize {
        self.tokens.push(Token { shape, start: start as u32, end: end as u32, size: 1 });
        end
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: u32) -> Result<usize, JsonError> {
        match self.peek(at) {
            (at, b'"') => self.string(at),
            (at, b'0'..=b'9' | b'-') => self.number(at),
            (at, b'{') => self.container::<b'}'>(at, depth),
            (at, b'[') => self.container::<b']'>(at, depth),
            (at, _) => self.word(at),
        }
    }

    fn container<const CLOSE: u8>(&mut self, start: usize, depth: u32) -> Result<usize, JsonError> {
        let depth = depth.checked_sub(1).ok_or(JsonError::TooDeep)?;
        let index = self.tokens.len();
        self.push(if CLOSE == b'}' { Shape::Object } else { Shape::Array }, start, start);
        let (mut at, mut byte) = self.peek(start + 1);
        while byte != CLOSE {
            if CLOSE == b'}' {
                at = self.key(at)?;
            }
            at = self.value(at, depth)?;
            if self.tokens.len() as u64 > self.most_tokens {
                return Err(JsonError::TooManyValues);
            }
            (at, byte) = self.peek(at);
            match byte {
                b',' => at += 1,
                _ if byte != CLOSE => return Err(JsonError::Invalid(at)),
                _ => {}
            }
        }
        let size = (self.tokens.len() - index) as u32;
        let token = &mut self.tokens[index];
        (token.end, token.size) = (at as u32 + 1, size);
        Ok(at + 1)
    }

    #[inline(always)]
    fn key(&mut self, at: usize) -> Result<usize, JsonError> {
        let end = match self.peek(at) {
            (at, b'"') => self.string(at)?,
            (at, _) => return Err(JsonError::Invalid(at)),
        };
        match self.peek(end) {
            (at, b':') => Ok(at + 1),
            (at, _) => Err(JsonError::Invalid(at)),
        }
    }

    #[inline(always)]
    fn string(&mut self, start: usize) -> Result<usize, JsonError> {
        let (mut at, mut shape) = (start + 1, Shape::Plain);
        loop {
            at = self.skip_ordinary(at);
            match self.byte(at) {
                b'"' => return Ok(self.push(shape, start, at + 1)),
                b'\\' => shape = Shape::Escaped,
                _ => return Err(JsonError::Invalid(at)),
            }
            at += match self.byte(at + 1) {
                b'n' | b'"' | b'\\' | b't' | b'r' | b'/' | b'b' | b'f' => 2,
                b'u' if (2..6).all(|digit| self.byte(at + digit).is_ascii_hexdigit()) => 6,
                _ => return Err(JsonError::Invalid(at)),
            };
        }
    }

    /// Finds the next quote, backslash or control character, eight bytes at a time.
    #[inline(always)]
    fn skip_ordinary(&self, mut at: usize) -> usize {
        const EACH: u64 = 0x0101_0101_0101_0101;
        while let Some(eight) = self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(*eight);
            // Flipping one bit moves the quote to 0x20, just above the control characters. An ASCII
            // byte gains its top bit in a subtraction only if it was below what was subtracted.
            let low = (word ^ (EACH * 0x02)).wrapping_sub(EACH * 0x21);
            let backslash = (word ^ (EACH * 0x5c)).wrapping_sub(EACH);
            let found = (low | backslash) & !word & (EACH * 0x80);
            if found != 0 {
                return at + found.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        while !matches!(self.byte(at), b'"' | b'\\' | ..0x20) {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn number(&mut self, start: usize) -> Result<usize, JsonError> {
        let mut at = start + usize::from(self.byte(start) == b'-');
        at = if self.byte(at) == b'0' { at + 1 } else { self.digits(at)? };
        if self.byte(at) == b'.' {
            at = self.digits(at + 1)?;
        }
        if matches!(self.byte(at), b'e' | b'E') {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')))?;
        }
        Ok(self.push(Shape::Number, start, at))
    }

    #[inline(always)]
    fn digits(&self, start: usize) -> Result<usize, JsonError> {
        let mut at = start;
        while self.byte(at).is_ascii_digit() {
            at += 1;
        }
        if at == start { Err(JsonError::Invalid(at)) } else { Ok(at) }
    }

    fn word(&mut self, at: usize) -> Result<usize, JsonError> {
        let rest = self.bytes.get(at..).unwrap_or_default();
        let word = ["true", "false", "null"].into_iter().find(|w| rest.starts_with(w.as_bytes()));
        Ok(self.push(Shape::Word, at, at + word.ok_or(JsonError::Invalid(at))?.len()))
    }
}
