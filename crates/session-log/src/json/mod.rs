//! A borrowed view of one line of JSON.
//!
//! `serde_json` won't do for stored rows. It refuses half a surrogate pair, which the host writes
//! whenever it cuts a string through an emoji; it copies text that no check needs; and it can't say
//! where a value lies, which repair needs in order to leave the rest of a row byte for byte.

#[cfg(test)]
mod fuzz;
mod parse;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use parse::{JsonError, Tape};
use parse::{Shape, Token};
use serde_json::Value;

/// The largest integer that JavaScript holds exactly.
const MAX_SAFE: i64 = (1 << 53) - 1;

/// A value, or the absence of one, so that lookups chain as they do in JavaScript.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node<'a> {
    text: &'a str,
    /// The value's own token, then those of everything inside it.
    tokens: &'a [Token],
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
    pub(crate) fn is_name(self) -> bool {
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
    pub(crate) fn stranger(self, allowed: &[&str]) -> Option<Cow<'a, str>> {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Limits;

    fn parse(text: &str) -> Result<Value, JsonError> {
        Tape::default().parse(text, &Limits { nesting: 8, ..Limits::default() }).map(Node::to_value)
    }

    #[test]
    fn half_a_surrogate_pair_reads_as_a_replacement_character() {
        assert_eq!(parse(r#""\ud83d\ude00\ud83d\n\ude00""#), Ok("😀\u{fffd}\n\u{fffd}".into()));
    }

    #[test]
    fn of_two_members_with_one_key_the_later_counts() {
        let mut tape = Tape::default();
        let node = tape.parse(r#"{"seq":1,"seq":2}"#, &Limits::default()).unwrap();
        assert_eq!(node.get("seq").integer(), Some(2));
    }

    #[test]
    fn nesting_is_refused_just_past_the_limit() {
        assert!(parse("[[[[[[[[]]]]]]]]").is_ok());
        assert_eq!(parse("[[[[[[[[[]]]]]]]]]"), Err(JsonError::TooDeep));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_string_survives(text in r#"[\x00-\x7f中😀]{0,40}"#) {
            prop_assert_eq!(parse(&Value::from(text.as_str()).to_string()), Ok(text.into()));
        }

        #[test]
        fn a_typo_is_judged_as_serde_json_judges_it(
            at in 0..86usize,
            cut in 0..3usize,
            typo in r#"[\x00\t ",.:\\\[\]{}0-1eu+-]{0,2}"#,
        ) {
            let mut text = String::from(
                r#"{"a":[1,-0.5,2e-3,true,null,{}],"long enough":"with \" and \u00e9 in it","b":[[],false]}  "#,
            );
            text.replace_range(at..at + cut, &typo);
            let valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            prop_assert_eq!(parse(&text).is_ok(), valid, "{}", text);
        }
    }
}
