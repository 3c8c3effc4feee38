//! The last config that had no mistake, kept for after a restart.

use std::path::PathBuf;

use bridle_store::{Error, Format, JsonFile};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Map;

/// One profile's entry in a file of last good configs. Several processes may share the file.
#[derive(Debug, Clone)]
pub struct LastGood {
    file: JsonFile,
    profile: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    profiles: Map,
}

impl LastGood {
    /// The entry of `profile` in the file at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>, profile: impl Into<String>) -> Self {
        Self { file: JsonFile::new(path, Format::new("version", 1)), profile: profile.into() }
    }

    /// The config, or null if there is none. It never waits for a lock.
    ///
    /// # Errors
    /// The file cannot be read, is damaged, or is from a later release.
    pub fn read(&self) -> Result<Value, Error> {
        let mut stored: Stored = self.file.read_without_lock()?.unwrap_or_default();
        Ok(stored.profiles.remove(&self.profile).unwrap_or_default())
    }

    /// Replaces the config. Null means that there is none.
    ///
    /// # Errors
    /// The file cannot be written, stays locked, or is from a later release.
    pub fn write(&self, config: &Value) -> Result<(), Error> {
        self.file.update(|stored: Option<Stored>| {
            let mut stored = stored.unwrap_or_default();
            stored.profiles.insert(self.profile.clone(), config.clone());
            stored
        })?;
        Ok(())
    }
}
