//! A snippet, and what a new one may hold. Lines written by hand are not held to these limits.

use std::{borrow::Cow, time::SystemTime};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    error::{Error, shortened},
    limits::{MAX_NAME_CHARS, MAX_TAG_CHARS, MAX_TAGS},
};

/// A named piece of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// Case counts: `Notes` and `notes` are two snippets.
    pub name: String,
    /// Exactly as it was saved.
    pub text: String,
    /// Words to find it by.
    pub tags: Vec<String>,
    /// When it was last saved, if its line says so.
    pub updated_at: Option<SystemTime>,
}

impl Snippet {
    pub(crate) fn checked(
        name: &str,
        text: &str,
        tags: &[&str],
        max_chars: usize,
        now: SystemTime,
    ) -> Result<Self, Error> {
        let name = composed(name).into_owned();
        if let Some(fault) = fault_in_name(&name) {
            return Err(Error::InvalidName { name: shortened(&name), fault });
        }
        if text.trim().is_empty() {
            return Err(Error::BlankText);
        }
        let chars = text.chars().count();
        if chars > max_chars {
            return Err(Error::TextTooLong { chars, limit: max_chars });
        }
        if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.chars().count() > MAX_TAG_CHARS) {
            return Err(Error::InvalidTags);
        }
        let tags =
            tags.iter().map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect();
        Ok(Self { name, text: text.to_owned(), tags, updated_at: Some(now) })
    }
}

fn fault_in_name(name: &str) -> Option<String> {
    // Many scripts, Hindi and Thai among them, spell ordinary words with combining marks.
    let is_allowed =
        |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '.' | '_' | '-');
    match name.chars().count() {
        0 => Some("is empty".to_owned()),
        1..=MAX_NAME_CHARS => {
            name.chars().find(|&c| !is_allowed(c)).map(|c| format!("has {c:?} in it"))
        }
        chars => Some(format!("has {chars} characters")),
    }
}

/// The text in Unicode's composed form (NFC), in which the names of snippets and blanks are compared.
/// macOS may type `é` as two code points, and that must be the same name.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}
