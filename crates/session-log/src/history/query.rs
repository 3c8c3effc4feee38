//! What to look for, and whether a text has it.

use std::ops::Range;

use regex::{Regex, RegexBuilder, bytes};
use unicode_normalization::UnicodeNormalization;

use crate::EntryKind;

/// What to search for. Letter case never matters, unless a regular expression turns it on.
#[derive(Debug, Clone)]
pub struct Query {
    /// A text must match each of these.
    patterns: Vec<Regex>,
    /// A stored line can hold a match only if it matches each of these.
    line_patterns: Vec<bytes::Regex>,
    /// Whether to look in the calls and results of tools too.
    pub tools: bool,
    /// Whether to look in the model's reasoning too.
    pub reasoning: bool,
}

/// Why there is nothing to search for.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// It is blank.
    #[error("there are no words to search for")]
    Empty,
    /// It is not a regular expression, or is too long.
    #[error("{0}")]
    Pattern(String),
}

impl From<regex::Error> for QueryError {
    fn from(error: regex::Error) -> Self {
        Self::Pattern(error.to_string())
    }
}

impl Query {
    /// Finds the messages that have all these words, in any order. A word may be part of a longer
    /// one, since not every script has spaces.
    ///
    /// # Errors
    ///
    /// If there is no word, or one is far too long.
    pub fn words(words: &str) -> Result<Self, QueryError> {
        let mut query = Self::blank(words)?;
        for word in words.split_whitespace() {
            let pattern = any_spelling(word);
            query.patterns.push(RegexBuilder::new(&pattern).case_insensitive(true).build()?);
            // A stored line is worth parsing if it has the word, or a `\u` escape that could hide it.
            // A word with one of these characters may be stored differently, so it rules out no line.
            if !word.contains(|c: char| matches!(c, '"' | '\\' | '/' | ':') || c.is_control()) {
                query.line_patterns.push(bytes::Regex::new(&format!(r"(?i:{pattern})|\\u"))?);
            }
        }
        Ok(query)
    }

    /// Finds the messages that match a regular expression, in the syntax of the `regex` crate.
    /// `^` and `$` match at each line.
    ///
    /// # Errors
    ///
    /// If the pattern is blank or not valid.
    pub fn regex(pattern: &str) -> Result<Self, QueryError> {
        let regex = RegexBuilder::new(pattern).case_insensitive(true).multi_line(true).build()?;
        Ok(Self { patterns: vec![regex], ..Self::blank(pattern)? })
    }

    fn blank(typed: &str) -> Result<Self, QueryError> {
        if typed.trim().is_empty() {
            return Err(QueryError::Empty);
        }
        Ok(Self { patterns: Vec::new(), line_patterns: Vec::new(), tools: false, reasoning: false })
    }

    pub(super) fn covers(&self, kind: EntryKind) -> bool {
        match kind {
            EntryKind::User | EntryKind::Unsent | EntryKind::Assistant => true,
            EntryKind::ToolCall | EntryKind::ToolResult | EntryKind::ToolError => self.tools,
            EntryKind::Reasoning => self.reasoning,
            _ => false,
        }
    }

    pub(super) fn may_match(&self, line: &[u8]) -> bool {
        self.line_patterns.iter().all(|pattern| pattern.is_match(line))
    }

    /// Where the first word is, if the text has them all.
    pub(super) fn find(&self, text: &str) -> Option<Range<usize>> {
        let (first, others) = self.patterns.split_first()?;
        let found = first.find(text)?.range();
        others.iter().all(|pattern| pattern.is_match(text)).then_some(found)
    }
}

/// A pattern for the word with its accents joined or apart, as macOS has them in file names. It also
/// covers the two changes of case that `regex` lacks: German's ß and SS, and Turkish's dotted İ.
fn any_spelling(word: &str) -> String {
    let lower = word.replace(['İ', 'ı'], "i").to_lowercase().replace('ß', "ss");
    let mut spellings = vec![lower.nfc().collect::<String>(), lower.nfd().collect()];
    spellings.dedup();
    let pattern = |it: &String| regex::escape(it).replace("ss", "(?:ss|ß)").replace('i', "[iİı]");
    spellings.iter().map(pattern).collect::<Vec<_>>().join("|")
}
