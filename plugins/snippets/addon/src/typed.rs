//! Takes a word, or a quoted phrase, off the front of what a person typed.

const MAX_QUOTED_CHARS: usize = 80;
const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

/// The first word, and the rest from its second word on.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The phrase in quotes at the start of `text`, and what follows it. A quote closes only at the end of
/// a word. There are no escapes, so a Windows path stays as it is.
pub(crate) fn quoted(text: &str) -> Option<(&str, &str)> {
    let (inside, close) =
        QUOTES.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close)))?;
    let mut splits = inside
        .match_indices(close)
        .map(|(at, _)| (&inside[..at], &inside[at + close.len_utf8()..]));
    splits.find(|(_, after)| after.chars().next().is_none_or(char::is_whitespace))
}

pub(crate) fn opens_quote(text: &str) -> bool {
    QUOTES.iter().any(|(open, _)| text.starts_with(*open))
}

/// The start of something typed, for a message that quotes it.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
