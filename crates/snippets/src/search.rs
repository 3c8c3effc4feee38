//! Finds snippets by what they say, and names by how they are spelled.

use std::cmp::Reverse;

use crate::{
    document::Document,
    limits::MAX_NAME_CHARS,
    ranking::{Query, Scope, fold, fold_char},
    snippet::{Snippet, composed},
};

const PREVIEW_CHARS: usize = 120;
/// How much of the text before a match its preview shows.
const LEAD_CHARS: usize = 30;
const NEAREST_NAMES: usize = 5;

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
    /// The snippet's whole text.
    pub text: String,
    /// One short line of its text, around the match if that is in the text.
    pub preview: String,
}

pub(crate) fn search(document: &Document, query: &str, scope: Scope, limit: usize) -> Matches {
    let folded = fold(query.trim());
    let query = Query::new(&folded);
    // Within a rank the newest comes first, and then the later line.
    let mut found: Vec<_> = (document.current().enumerate())
        .filter_map(|(position, entry)| {
            Some((
                (
                    entry.searchable.rank(&query, scope)?,
                    Reverse((entry.searchable.updated_at, position)),
                ),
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
        let Snippet { name, tags, text, .. } = document.snippet(entry);
        let match_at = entry.searchable.match_in_text(&query, rank);
        let preview = preview(&composed(&text), match_at.unwrap_or(0));
        Hit { name, tags, text, preview }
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
