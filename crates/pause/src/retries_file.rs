//! Keeps the schedule of tries across restarts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use bridle_store::{Damage, Error, Format, JsonFile};
use serde::{Deserialize, Serialize};

use crate::Retries;

const FORMAT: Format = Format::new("version", 1);

/// The file `retries.json`. Each process has its own part, so that no session is tried by two.
///
/// Without it nothing is lost: a session's hold is in its log, and then waits for a person.
#[derive(Debug)]
pub struct RetriesFile {
    file: JsonFile,
    process: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    processes: BTreeMap<String, Retries>,
}

impl RetriesFile {
    /// The file in `folder`, as the process of that name uses it. Neither need exist yet.
    pub fn in_folder(folder: impl Into<PathBuf>, process: String) -> Self {
        Self { file: JsonFile::new(folder.into().join("retries.json"), FORMAT), process }
    }

    /// The names of the processes that have a part.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn processes(&self) -> Result<BTreeSet<String>, Error> {
        let stored: Option<Stored> = self.file.read_without_lock()?;
        Ok(stored.unwrap_or_default().processes.into_keys().collect())
    }

    /// Makes the parts of the `ended` processes this one's, and gives all that it now has.
    ///
    /// # Errors
    ///
    /// As [`JsonFile::update`].
    pub fn adopt(&self, ended: &BTreeSet<String>) -> Result<Retries, Error> {
        let mut adopted = Retries::default();
        self.file.update(|stored: Option<Stored>| {
            let mut stored = stored.unwrap_or_default();
            let parts = ended.iter().chain([&self.process]);
            parts.filter_map(|name| stored.processes.remove(name)).for_each(|it| adopted.adopt(it));
            self.with_own_part(stored, adopted.clone())
        })?;
        Ok(adopted)
    }

    /// Replaces this process's part. A damaged file is first kept under another name.
    ///
    /// # Errors
    ///
    /// As [`JsonFile::update`].
    pub fn save(&self, retries: Retries) -> Result<Option<Damage>, Error> {
        self.file.update(|stored| self.with_own_part(stored.unwrap_or_default(), retries))
    }

    fn with_own_part(&self, mut stored: Stored, retries: Retries) -> Stored {
        stored.processes.insert(self.process.clone(), retries);
        stored.processes.retain(|_, part| part.sessions().next().is_some());
        stored
    }
}
