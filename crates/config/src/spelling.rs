//! The ways in which people spell one thing.

use serde_json::Value;

/// No name is this long, and comparing takes time by the square of the length.
const MAX_COMPARED_CHARS: usize = 64;

/// Turns the full-width digits and punctuation of Chinese input methods into ASCII.
pub fn half_width(text: &str) -> String {
    let narrow = |wide| match wide {
        '！'..='～' => char::from_u32(u32::from(wide) - 0xFEE0).unwrap_or(wide),
        _ => wide,
    };
    text.chars().map(narrow).collect()
}

/// The items of a list, which may also be typed as one item, or as text with commas in it.
pub fn items_of(value: &Value) -> Vec<Value> {
    const COMMAS: [char; 6] = [',', '，', '、', ';', '；', '\n'];
    match value {
        Value::Array(items) => items.iter().flat_map(items_of).collect(),
        Value::String(text) if !text.trim_matches(COMMAS).trim().is_empty() => {
            let items = text.split(COMMAS).map(str::trim);
            items.filter(|item| !item.is_empty()).map(Value::from).collect()
        }
        other => vec![other.clone()],
    }
}

/// The name that `typed` is most like, if a slip of the fingers can explain the difference.
pub fn near_miss<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(typed, names).filter(|name| distance(typed, name) <= (name.len() / 4).clamp(1, 2))
}

pub(crate) fn nearest<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = plain(typed);
    // A part of a name, as `zone` is of `timeZone`, says more than a count of letters.
    names.into_iter().min_by_key(|name| (!plain(name).contains(&typed), distance(&typed, name)))
}

/// A name without what never tells two apart: letter case, width, spaces, `-` and `_`.
pub(crate) fn plain(name: &str) -> String {
    let letters = name.chars().filter(|it| !it.is_whitespace() && !['-', '_'].contains(it));
    half_width(&letters.take(MAX_COMPARED_CHARS).collect::<String>()).to_lowercase()
}

fn distance(typed: &str, name: &str) -> usize {
    strsim::osa_distance(&plain(typed), &plain(name))
}
