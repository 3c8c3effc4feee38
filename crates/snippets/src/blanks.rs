//! The blanks in a snippet's text: `{{name}}`, `{{name:default}}` and `$ARGUMENTS`.

use std::{collections::HashMap, ops::Range};

use indexmap::IndexMap;
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

use crate::snippet::composed;

/// The name of the blank that stands for free text. It is written without braces.
pub const ARGUMENTS: &str = "$ARGUMENTS";

/// A place in a text that is filled in when the text is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Blank {
    /// What stands between the braces, or `$ARGUMENTS`.
    pub name: String,
    /// What it becomes when it is given no value.
    pub default: Option<String>,
}

/// The blanks of a text, each name once, in the order in which they first appear.
///
/// Braces that belong to another language are not blanks: those after `$` or `{`, those around
/// anything but a name, and those whose default starts with a space or a quote.
pub fn blanks_in(text: &str) -> Vec<Blank> {
    let blanks = defaults_in(text).into_iter();
    blanks.map(|(name, default)| Blank { name, default }).collect()
}

/// Puts values in a text's blanks. One that has no value and no default stays as it is written.
///
/// ```
/// use std::collections::HashMap;
///
/// let values = HashMap::from([("文件".to_owned(), "{{lang}}.rs".to_owned())]);
/// let filled = bridle_snippets::fill("{{文件}} in {{lang:Rust}}, {{who}}, {{.Names}}", &values);
/// assert_eq!(filled, "{{lang}}.rs in Rust, {{who}}, {{.Names}}");
/// ```
pub fn fill(text: &str, values: &HashMap<String, String>) -> String {
    let defaults = defaults_in(text);
    let (mut filled, mut copied) = (String::new(), 0);
    for (place, Blank { name, default }) in places(text) {
        if let Some(value) = values.get(&name).or(default.as_ref()).or(defaults[&name].as_ref()) {
            filled.extend([&text[copied..place.start], value]);
            copied = place.end;
        }
    }
    filled + &text[copied..]
}

/// The first default that is given for each name. It also counts where that name has none.
fn defaults_in(text: &str) -> IndexMap<String, Option<String>> {
    let mut defaults = IndexMap::<_, Option<_>>::new();
    for (_, Blank { name, default }) in places(text) {
        let first = defaults.entry(name).or_default();
        *first = first.take().or(default);
    }
    defaults
}

/// Each blank as it is written, with its place in the text.
fn places(text: &str) -> impl Iterator<Item = (Range<usize>, Blank)> {
    let mut taken = 0;
    text.match_indices(['{', '$']).filter_map(move |(start, _)| {
        let (before, rest) = text.split_at(start);
        if start < taken || before.ends_with(['$', '{']) {
            return None;
        }
        let (length, blank) = braces_at(rest).or_else(|| arguments_at(rest))?;
        taken = start + length;
        Some((start..taken, blank))
    })
}

fn braces_at(text: &str) -> Option<(usize, Blank)> {
    let rest = text.strip_prefix("{{")?;
    let (inside, after) = rest.split_at(rest.find(['{', '}', '\n', '\r'])?);
    let (name, default) = match inside.split_once([':', '：']) {
        Some((name, default)) => (name, Some(default)),
        None => (inside, None),
    };
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || is_combining_mark(c) || "_-".contains(c));
    // As in JSX's `{{color: red}}` and `{{color:'red'}}`.
    let is_code = default.is_some_and(|it| it.starts_with([' ', '\t', '"', '\'', '`']));
    (after.starts_with("}}") && is_name && !is_code).then(|| {
        let blank = Blank { name: composed(name).into(), default: default.map(str::to_owned) };
        (inside.len() + "{{}}".len(), blank)
    })
}

fn arguments_at(text: &str) -> Option<(usize, Blank)> {
    let goes_on = |c: char| c.is_ascii_alphanumeric() || c == '_';
    (!text.strip_prefix(ARGUMENTS)?.starts_with(goes_on))
        .then(|| (ARGUMENTS.len(), Blank { name: ARGUMENTS.to_owned(), default: None }))
}
