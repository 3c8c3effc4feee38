//! The lines that hold no snippet, and what is wrong with each.

use std::ops::RangeInclusive;

use crate::snippet::composed;

/// In a file that holds something else altogether, every line is damaged, and a few are enough to show that.
const MAX_LISTED: usize = 10;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The lines that hold no snippet. They are skipped, and a write keeps them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// How many there are.
    pub count: usize,
    /// The first ten.
    pub lines: Vec<DamagedLine>,
    /// Every one in which a snippet's name can still be made out.
    named: Vec<(String, DamagedLine)>,
}

/// A line that holds no snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DamagedLine {
    /// Counted from 1, as editors do.
    pub number: usize,
    /// What is wrong with it.
    pub cause: Cause,
    /// Its offset in the file's text.
    pub(crate) start: usize,
}

/// What is wrong with a line. The message is for the person who will mend it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Cause {
    #[error("an entry is spread over several lines: put each snippet on one line")]
    Fragment,
    #[error("it ends before its JSON does: keep a snippet on one line, with \\n for a line break")]
    Unfinished,
    #[error("it has a trailing comma: remove it")]
    TrailingComma,
    #[error("it has a lone backslash: write it as \\\\")]
    LoneBackslash,
    #[error("it has {0} where JSON needs a plain double quote, comma or colon")]
    WrongPunctuation(char),
    #[error("it is not JSON from byte {0}")]
    NotJson(usize),
    #[error("it is not a JSON object")]
    NotAnObject,
    #[error(r#"it has no "{0}""#)]
    MissingField(&'static str),
    #[error(r#"its "{0}" is not a string"#)]
    NotAString(&'static str),
    #[error(r#"its "name" is blank"#)]
    BlankName,
    #[error(r#"its "tags" are not a list of words"#)]
    BadTags,
}

impl Damage {
    /// The line numbers of [`lines`](Self::lines), with neighbours of one cause taken together.
    pub fn runs(&self) -> impl Iterator<Item = (RangeInclusive<usize>, Cause)> {
        let runs = self.lines.chunk_by(|a, b| a.number + 1 == b.number && a.cause == b.cause);
        runs.map(|run| (run[0].number..=run[run.len() - 1].number, run[0].cause))
    }

    pub(crate) fn add(&mut self, content: &str, line: DamagedLine) {
        self.count += 1;
        self.named.extend(name_in(content).map(|name| (composed(&name).into(), line.clone())));
        self.lines.extend((self.count <= MAX_LISTED).then_some(line));
    }

    pub(crate) fn named(&self) -> impl DoubleEndedIterator<Item = (&str, &DamagedLine)> {
        self.named.iter().map(|(name, line)| (name.as_str(), line))
    }

    pub(crate) fn lines_mut(&mut self) -> impl Iterator<Item = &mut DamagedLine> {
        self.lines.iter_mut().chain(self.named.iter_mut().map(|(_, line)| line))
    }
}

impl Cause {
    /// Why a line is not JSON, in terms of the slips that people make.
    pub(crate) fn of_syntax_error(line: &str, error: &serde_json::Error) -> Self {
        let (complaint, byte) = (error.to_string(), error.column());
        let culprit = line.get(byte.saturating_sub(1)..).and_then(|rest| rest.chars().next());
        let is_wrong_punctuation = |&c: &char| QUOTES[1..].contains(&c) || "，：".contains(c);
        if error.is_eof() {
            Self::Unfinished
        } else if complaint.starts_with("trailing comma")
            || complaint.starts_with("trailing characters") && culprit == Some(',')
        {
            Self::TrailingComma
        } else if complaint.starts_with("invalid escape") {
            Self::LoneBackslash
        } else {
            culprit.filter(is_wrong_punctuation).map_or(Self::NotJson(byte), Self::WrongPunctuation)
        }
    }
}

/// The value after `name:`, however either is quoted.
fn name_in(line: &str) -> Option<String> {
    line.match_indices("name").find_map(|(at, key)| {
        let before = line[..at].trim_end_matches(QUOTES).trim_end();
        if !before.is_empty() && !before.ends_with(['{', ',', '，']) {
            return None;
        }
        let after = line[at + key.len()..].trim_start_matches(QUOTES).trim_start();
        let value = after.strip_prefix([':', '：'])?.trim_start();
        let as_json = serde_json::Deserializer::from_str(value).into_iter().next()?.ok();
        as_json.or_else(|| Some(value.strip_prefix(QUOTES)?.split_once(QUOTES)?.0.to_owned()))
    })
}
