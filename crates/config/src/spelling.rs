//! The ways in which people spell one thing.

use serde_json::Value;

/// Longer names are cut to this, since the time to compare two grows with the square of their length.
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
    let typed = normalized(typed);
    // A name that contains the typed word, as `timeZone` does `zone`, wins over one with fewer typos.
    names
        .into_iter()
        .min_by_key(|name| (!normalized(name).contains(&typed), distance(&typed, name)))
}

/// The name in the form in which names are compared: lower case, half width, and without spaces, `-` or `_`.
pub(crate) fn normalized(name: &str) -> String {
    let letters = name.chars().filter(|it| !it.is_whitespace() && !['-', '_'].contains(it));
    half_width(&letters.take(MAX_COMPARED_CHARS).collect::<String>()).to_lowercase()
}

fn distance(typed: &str, name: &str) -> usize {
    strsim::osa_distance(&normalized(typed), &normalized(name))
}
