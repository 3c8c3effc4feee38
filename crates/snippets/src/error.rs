use std::{io, path::PathBuf};

use crate::limits::{MAX_FILE_MIB, MAX_NAME_CHARS, MAX_TAG_CHARS, MAX_TAGS};

/// Why a call failed. The file is unchanged after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(
        "the name {name:?} {fault}: use 1 to {MAX_NAME_CHARS} letters or digits of any script, \".\", \"_\" or \"-\", as in \"deploy-notes\""
    )]
    #[non_exhaustive]
    InvalidName { name: String, fault: String },

    #[error("the text is blank: give the text to keep, or delete the snippet instead")]
    BlankText,

    #[error(
        "the text has {chars} characters and the limit is {limit}: shorten it, or split it into several snippets"
    )]
    #[non_exhaustive]
    TextTooLong { chars: usize, limit: usize },

    #[error("give at most {MAX_TAGS} tags of at most {MAX_TAG_CHARS} characters each")]
    InvalidTags,

    #[error("no snippet is named {name:?}. {}", suggest(nearest))]
    #[non_exhaustive]
    NotFound { name: String, nearest: Vec<String> },

    #[error("{fault}. Usage: {usage}")]
    #[non_exhaustive]
    InvalidCall { fault: String, usage: String },

    #[error("{} is not {encoding} text at line {line}, so nothing in it was read or changed: open it in an editor and save it as UTF-8", path.display())]
    #[non_exhaustive]
    NotText { path: PathBuf, encoding: &'static str, line: usize },

    #[error("{} needs {bytes} bytes, over the limit of {MAX_FILE_MIB} MiB: move some of its lines to another file", path.display())]
    #[non_exhaustive]
    FileTooLarge { path: PathBuf, bytes: u64 },

    #[error("could not read the snippets: {0}")]
    Read(#[source] io::Error),

    #[error("could not write the snippets, and the file is as it was: {0}")]
    Write(#[source] io::Error),
}

impl Error {
    /// A name for the cause that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidName { .. } => "invalid-name",
            Self::BlankText => "blank-text",
            Self::TextTooLong { .. } => "text-too-long",
            Self::InvalidTags => "invalid-tags",
            Self::NotFound { .. } => "not-found",
            Self::InvalidCall { .. } => "invalid-call",
            Self::NotText { .. } => "not-text",
            Self::FileTooLarge { .. } => "file-too-large",
            Self::Read(_) => "read-failed",
            Self::Write(_) => "write-failed",
        }
    }
}

fn suggest(nearest: &[String]) -> String {
    if nearest.is_empty() {
        "There are none yet".to_owned()
    } else {
        format!("Nearest names: {}", nearest.join(", "))
    }
}

/// The start of a value that a message quotes, which may be of any length.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
