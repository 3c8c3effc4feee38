//! Finds snippets by what they say, and names by how they are spelled.

use std::{cmp::Reverse, time::SystemTime};

use memchr::memmem::Finder;

use crate::{
    Snippet,
    document::Document,
    snippet::{MAX_NAME_CHARS, composed},
};

const PREVIEW_CHARS: usize = 120;
/// How much of the text before a match its preview shows.
const LEAD_CHARS: usize = 30;
const NEAREST_NAMES: usize = 5;
/// UTF-8 never has this byte, so no query matches across two fields.
const FIELD_END: u8 = 0xff;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// The best matches, best first.
    pub hits: Vec<Hit>,
    /// How many more snippets match.
    pub more: usize,
}

/// A snippet that matches a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The snippet's name.
    pub name: String,
    /// The snippet's tags.
    pub tags: Vec<String>,
    /// One short line of its text, around the match if that is in the text.
    pub preview: String,
}

/// A snippet's name, tags and text with case folded, in that order, so that the first match is the best.
pub(crate) struct Searchable {
    folded: Box<[u8]>,
    name_end: usize,
    text_start: usize,
    updated_at: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    WholeName,
    Name,
    Tag,
    Text,
}

impl Searchable {
    pub(crate) fn new(snippet: &Snippet) -> Self {
        let fields: Vec<Vec<u8>> = [&snippet.name]
            .into_iter()
            .chain(&snippet.tags)
            .chain([&snippet.text])
            .map(|field| fold(field).into())
            .collect();
        let folded: Box<[u8]> = fields.join(&FIELD_END).into();
        let text_start = folded.len() - fields[fields.len() - 1].len();
        Self { folded, name_end: fields[0].len(), text_start, updated_at: snippet.updated_at }
    }

    fn rank(&self, query: &Finder) -> Option<Rank> {
        Some(match query.find(&self.folded)? {
            0 if query.needle().len() == self.name_end => Rank::WholeName,
            at if at < self.name_end => Rank::Name,
            at if at < self.text_start => Rank::Tag,
            _ => Rank::Text,
        })
    }
}

pub(crate) fn search(document: &Document, query: &str, limit: usize) -> Matches {
    let query = fold(query.trim());
    let finder = Finder::new(&query);
    // Within a rank the newest comes first, and then the later line.
    let mut found: Vec<_> = (document.current().enumerate())
        .filter_map(|(position, entry)| {
            Some((
                (entry.searchable.rank(&finder)?, Reverse((entry.searchable.updated_at, position))),
                entry,
            ))
        })
        .collect();
    let more = found.len().saturating_sub(limit);
    if more > 0 {
        found.select_nth_unstable_by_key(limit, |(order, _)| *order);
        found.truncate(limit);
    }
    found.sort_unstable_by_key(|(order, _)| *order);

    let hits = found.into_iter().map(|((rank, _), entry)| {
        let Snippet { name, text, tags, .. } = document.snippet(entry);
        let in_text = &entry.searchable.folded[entry.searchable.text_start..];
        let match_at = if rank == Rank::Text { finder.find(in_text) } else { None };
        Hit { name, tags, preview: preview(&composed(&text), match_at.unwrap_or(0)) }
    });
    Matches { hits: hits.collect(), more }
}

pub(crate) fn nearest_names(document: &Document, name: &str) -> Vec<String> {
    // The comparison is quadratic, and a name that was asked for or typed into the file may be of any length.
    let comparable = |name: &str| fold(&name.chars().take(MAX_NAME_CHARS).collect::<String>());
    let wanted = comparable(name);
    let mut scored: Vec<_> = document
        .current()
        .map(|entry| (strsim::jaro_winkler(&wanted, &comparable(&entry.name)), &entry.name))
        .collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().take(NEAREST_NAMES).map(|(_, name)| name.to_string()).collect()
}

/// `folded_offset` counts bytes of the folded text, where a character may have another length.
fn preview(text: &str, folded_offset: usize) -> String {
    let mut folded_length = 0;
    let before_match = text.chars().take_while(|&c| {
        folded_length += fold_char(c).map(char::len_utf8).sum::<usize>();
        folded_length <= folded_offset
    });
    let skipped = before_match.count().saturating_sub(LEAD_CHARS);
    let mut rest = text.chars().skip(skipped);
    let shown: String = rest.by_ref().take(PREVIEW_CHARS).collect();
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    let one_line = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{}{one_line}{}", ellipsis(skipped > 0), ellipsis(rest.next().is_some()))
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        composed(text).chars().flat_map(fold_char).collect()
    }
}

/// Going through upper case makes `ß` equal `ss`, and Greek's two small sigmas equal.
fn fold_char(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}
