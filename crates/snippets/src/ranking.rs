//! How well one snippet matches a query.

use std::time::SystemTime;

use indexmap::IndexSet;
use memchr::memmem::Finder;

use crate::snippet::{Snippet, composed};

/// UTF-8 never has this byte, so no query matches across two fields.
const FIELD_END: u8 = 0xff;

/// A snippet's name, tags and text with case folded, in that order, so that the first match is the best.
pub(crate) struct Searchable {
    folded: Box<[u8]>,
    name_end: usize,
    text_start: usize,
    pub(crate) updated_at: Option<SystemTime>,
}

/// Where a search looks.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Everything,
    StartOfName,
}

/// How well a snippet matches. An earlier variant is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// The whole query is in this field.
    Phrase(Field),
    /// Each word is found, but not side by side. This is the lowest-ranked field that any word needed.
    Words(Field),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    WholeName,
    Name,
    Tag,
    Text,
}

pub(crate) struct Query<'a> {
    phrase: Finder<'a>,
    /// Empty if the phrase is one word.
    words: Vec<Finder<'a>>,
}

impl<'a> Query<'a> {
    pub(crate) fn new(folded: &'a str) -> Self {
        let words: IndexSet<_> = folded.split_whitespace().filter(|word| *word != folded).collect();
        Self { phrase: Finder::new(folded), words: words.into_iter().map(Finder::new).collect() }
    }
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

    pub(crate) fn rank(&self, query: &Query, scope: Scope) -> Option<Rank> {
        if matches!(scope, Scope::StartOfName) && !self.folded.starts_with(query.phrase.needle()) {
            return None;
        }
        let worst = (query.words.iter())
            .try_fold(Field::Name, |worst, word| Some(worst.max(self.field_with(word)?)))?;
        match self.field_with(&query.phrase) {
            Some(field) => Some(Rank::Phrase(field)),
            None => (!query.words.is_empty()).then_some(Rank::Words(worst)),
        }
    }

    /// The offset of the match in the folded text, unless the name or the tags were enough to match.
    pub(crate) fn match_in_text(&self, query: &Query, rank: Rank) -> Option<usize> {
        let text = &self.folded[self.text_start..];
        match rank {
            Rank::Phrase(Field::Text) => query.phrase.find(text),
            Rank::Words(Field::Text) => query.words.iter().filter_map(|word| word.find(text)).min(),
            _ => None,
        }
    }

    fn field_with(&self, wanted: &Finder) -> Option<Field> {
        Some(match wanted.find(&self.folded)? {
            0 if wanted.needle().len() == self.name_end => Field::WholeName,
            at if at < self.name_end => Field::Name,
            at if at < self.text_start => Field::Tag,
            _ => Field::Text,
        })
    }
}

/// The text in a form in which letter case makes no difference.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        composed(text).chars().flat_map(fold_char).collect()
    }
}

/// Going through upper case makes `ß` equal `ss`, and Greek's two small sigmas equal.
pub(crate) fn fold_char(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}
