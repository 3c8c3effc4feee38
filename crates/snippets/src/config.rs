use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Error, error::shortened, store::DEFAULT_MAX_TEXT_CHARS};

const KEYS: &str = "the keys are snippetsDir, maxEntryChars and defaultLimit";

/// The settings of a [`Toolbox`](crate::Toolbox).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The folder that holds `snippets.jsonl`.
    pub snippets_dir: PathBuf,
    /// The longest text that can be saved.
    pub max_entry_chars: usize,
    /// How many results a search gives when it is not told.
    pub default_limit: usize,
}

impl Config {
    /// Reads an object with the keys `snippetsDir`, `maxEntryChars` and `defaultLimit`. Null means
    /// the default, and `~` at the start of the folder means `home`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidConfig`] names the key, its value and what is allowed.
    pub fn from_json(config: &Value, home: &Path) -> Result<Self, Error> {
        let mut read = Self {
            snippets_dir: home.join(".dsh").join("snippets"),
            max_entry_chars: DEFAULT_MAX_TEXT_CHARS,
            default_limit: 20,
        };
        if !config.is_null() && !config.is_object() {
            return Err(invalid("config", config, "it must be a map of keys to values"));
        }
        for (key, value) in
            config.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            let count = || {
                count_of(value)
                    .ok_or_else(|| invalid(key, value, "it must be a whole number, 1 or more"))
            };
            match key.as_str() {
                "snippetsDir" => {
                    let folder = value.as_str().map(str::trim).filter(|folder| !folder.is_empty());
                    read.snippets_dir = expand(
                        folder.ok_or_else(|| invalid(key, value, "it must be a folder's path"))?,
                        home,
                    );
                }
                "maxEntryChars" => read.max_entry_chars = count()?,
                "defaultLimit" => read.default_limit = count()?,
                _ => return Err(invalid(key, value, KEYS)),
            }
        }
        Ok(read)
    }
}

/// A whole number from 1 up, in quotes or not.
pub(crate) fn count_of(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 1.0 && number.fract() == 0.0).then_some(number as usize)
}

fn expand(folder: &str, home: &Path) -> PathBuf {
    match folder.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
            home.join(rest.split(['/', '\\']).collect::<PathBuf>())
        }
        _ => folder.into(),
    }
}

fn invalid(key: &str, value: &Value, allowed: &'static str) -> Error {
    Error::InvalidConfig { key: key.to_owned(), value: shortened(&value.to_string()), allowed }
}
