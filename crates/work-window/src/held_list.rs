//! The sessions to wake after a restart. What each is waiting to do stays in its own log.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Instant, StoreError, files};

/// A file that lists held sessions, oldest first. Several processes may change it at once.
#[derive(Debug, Clone)]
pub struct HeldList {
    path: PathBuf,
}

/// An entry of a [`HeldList`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HeldSession {
    /// The session's id.
    pub session_id: String,
    /// When it was first held.
    pub since: Instant,
}

#[derive(Default, Deserialize)]
struct Stored {
    sessions: Vec<HeldSession>,
}

impl HeldList {
    /// The list at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// The listed sessions.
    ///
    /// # Errors
    /// The file cannot be read, is damaged, or is from a later release.
    pub fn read(&self) -> Result<Vec<HeldSession>, StoreError> {
        // Not every Windows drive can replace an open file, and asking if it exists opens it too.
        let has_folder = files::folder_of(&self.path).is_dir();
        let _lock = has_folder.then(|| files::lock(&self.path)).transpose()?;
        self.read_under_lock()
    }

    /// Adds a session, unless it is listed. A damaged file is first moved to `<name>.damaged-<number>`.
    ///
    /// # Errors
    /// The file cannot be written, or is from a later release.
    pub fn add(&self, session_id: &str, since: Instant) -> Result<(), StoreError> {
        self.change(|sessions| {
            if sessions.iter().all(|listed| listed.session_id != session_id) {
                sessions.push(HeldSession { session_id: session_id.to_owned(), since });
            }
        })
    }

    /// Removes a session, if it is listed.
    ///
    /// # Errors
    /// As [`Self::add`].
    pub fn remove(&self, session_id: &str) -> Result<(), StoreError> {
        self.change(|sessions| sessions.retain(|listed| listed.session_id != session_id))
    }

    fn read_under_lock(&self) -> Result<Vec<HeldSession>, StoreError> {
        Ok(files::read::<Stored>(&self.path)?.unwrap_or_default().sessions)
    }

    fn change(&self, edit: impl FnOnce(&mut Vec<HeldSession>)) -> Result<(), StoreError> {
        let _lock = files::lock(&self.path)?;
        let mut sessions = match self.read_under_lock() {
            Err(StoreError::Damaged { .. }) => files::set_aside(&self.path).map(|_| Vec::new())?,
            other => other?,
        };
        edit(&mut sessions);
        Ok(files::write(&self.path, &serde_json::json!({ "version": 1, "sessions": sessions }))?)
    }
}
