//! Looks into a value that has been parsed.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

/// The largest integer that JavaScript holds exactly.
const MAX_SAFE: i64 = (1 << 53) - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Object,
    Array,
    /// A string that can be borrowed as it stands.
    Plain,
    Escaped,
    Number,
    /// `true`, `false` or `null`.
    Word,
}

/// Where one value lies in the text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub(super) shape: Shape,
    pub(super) start: u32,
    pub(super) end: u32,
    /// The number of tokens in this value, itself included, so that it is skipped in one step.
    pub(super) size: u32,
}

/// A value, or the absence of one, so that lookups chain as they do in JavaScript.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node<'a> {
    pub(super) text: &'a str,
    /// The value's own token, then those of everything inside it.
    pub(super) tokens: &'a [Token],
}

impl<'a> Node<'a> {
    fn shape(self) -> Option<Shape> {
        self.tokens.first().map(|token| token.shape)
    }

    pub(crate) fn exists(self) -> bool {
        !self.tokens.is_empty()
    }

    pub(crate) fn is_object(self) -> bool {
        self.shape() == Some(Shape::Object)
    }

    pub(crate) fn is_array(self) -> bool {
        self.shape() == Some(Shape::Array)
    }

    pub(crate) fn is_string(self) -> bool {
        matches!(self.shape(), Some(Shape::Plain | Shape::Escaped))
    }

    /// Whether it is a string with something in it.
    pub(crate) fn is_filled_string(self) -> bool {
        self.is_string() && self.span().len() > 2
    }

    pub(crate) fn is_true(self) -> bool {
        self.raw() == "true"
    }

    /// Whether it is the string `text`.
    #[inline]
    pub(crate) fn is(self, text: &str) -> bool {
        match self.tokens.first() {
            Some(&Token { shape: Shape::Plain, start, end, .. }) => {
                (end - start) as usize == text.len() + 2
                    && self.text.as_bytes()[start as usize + 1..].starts_with(text.as_bytes())
            }
            Some(Token { shape: Shape::Escaped, .. }) => self.text() == text,
            _ => false,
        }
    }

    pub(crate) fn span(self) -> Range<usize> {
        self.tokens.first().map_or(0..0, |token| token.start as usize..token.end as usize)
    }

    /// The JSON, as written.
    pub(crate) fn raw(self) -> &'a str {
        &self.text[self.span()]
    }

    /// The string, or an empty one if this is anything else.
    pub(crate) fn text(self) -> Cow<'a, str> {
        let inside = || &self.text[self.span().start + 1..self.span().end - 1];
        match self.shape() {
            Some(Shape::Plain) => inside().into(),
            Some(Shape::Escaped) => unescape(inside()).into(),
            _ => "".into(),
        }
    }

    /// The number, if JavaScript would call it a safe integer.
    #[inline]
    pub(crate) fn integer(self) -> Option<i64> {
        if self.shape() != Some(Shape::Number) {
            return None;
        }
        let raw = self.raw();
        let whole = || raw.parse().ok().filter(|float: &f64| float.fract() == 0.0);
        let integer = raw.parse().ok().or_else(|| whole().map(|float| float as i64))?;
        (-MAX_SAFE..=MAX_SAFE).contains(&integer).then_some(integer)
    }

    /// The number, if it is a safe integer that `T` can hold.
    #[inline]
    pub(crate) fn count<T: TryFrom<i64>>(self) -> Option<T> {
        self.integer()?.try_into().ok()
    }

    #[inline]
    fn children(self, shape: Shape) -> impl Iterator<Item = Node<'a>> {
        let mut rest = if self.shape() == Some(shape) { &self.tokens[1..] } else { &[] };
        std::iter::from_fn(move || {
            let tokens = rest.split_off(..rest.first()?.size as usize)?;
            Some(Node { text: self.text, tokens })
        })
    }

    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Node<'a>> {
        self.children(Shape::Array)
    }

    /// Each key with its value.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let mut children = self.children(Shape::Object);
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// Of two members with one key the later counts, as it does for the host.
    #[inline]
    pub(crate) fn get(self, key: &str) -> Node<'a> {
        self.members().filter(|(name, _)| name.is(key)).last().unwrap_or_default().1
    }

    pub(crate) fn first(self) -> Node<'a> {
        self.items().next().unwrap_or_default()
    }

    /// The first key that isn't in `allowed`.
    pub(crate) fn unexpected_key(self, allowed: &[&str]) -> Option<Cow<'a, str>> {
        self.members().map(|(key, _)| key.text()).find(|key| !allowed.contains(&key.as_ref()))
    }

    pub(crate) fn to_value(self) -> Value {
        match self.shape() {
            Some(Shape::Object) => self.members().map(|(k, v)| (k.text(), v.to_value())).collect(),
            Some(Shape::Array) => self.items().map(Node::to_value).collect(),
            Some(Shape::Plain | Shape::Escaped) => self.text().into(),
            Some(Shape::Number) => match self.integer() {
                Some(integer) => integer.into(),
                None if let Ok(large) = self.raw().parse::<u64>() => large.into(),
                None => self.raw().parse::<f64>().ok().into(),
            },
            _ => self.raw().parse::<bool>().ok().into(),
        }
    }
}

/// Decodes escapes that the parser has checked. Half a surrogate pair becomes U+FFFD.
fn unescape(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("\\u") {
            let units = std::iter::from_fn(|| {
                let digits;
                (digits, rest) = rest.strip_prefix("\\u")?.split_at(4);
                u16::from_str_radix(digits, 16).ok()
            });
            text.extend(char::decode_utf16(units).map(|unit| unit.unwrap_or('\u{fffd}')));
            continue;
        }
        text.push(match rest.as_bytes()[1] {
            b'n' => '\n',
            b't' => '\t',
            b'r' => '\r',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            itself => itself.into(),
        });
        rest = &rest[2..];
    }
    text + rest
}
