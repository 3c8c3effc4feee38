//! The sessions to wake after a restart. What each is waiting to do stays in its own log.

use std::path::PathBuf;

use bridle_store::JsonFile;
use serde::{Deserialize, Serialize};

use crate::{Instant, StoreError, files};

/// A file that lists held sessions, in the order in which they go on. Several processes may change it at once.
///
/// A call waits up to five seconds for another process that is using it.
#[derive(Debug, Clone)]
pub struct HeldList {
    file: JsonFile,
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
    /// The process that loads and wakes it, for as long as that runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    sessions: Vec<HeldSession>,
}

impl HeldList {
    /// The list at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { file: files::json_file(path.into()) }
    }

    /// The listed sessions.
    ///
    /// # Errors
    /// The file cannot be read, stays locked, is damaged, or is from a later release.
    pub fn read(&self) -> Result<Vec<HeldSession>, StoreError> {
        Ok(self.file.read::<Stored>()?.unwrap_or_default().sessions)
    }

    /// Gives `owner` every session whose own process is not among the `running` ones, and returns
    /// the whole list. `running` is called with the list locked, so that two processes never take
    /// the same session.
    ///
    /// # Errors
    /// As [`Self::read`] and [`Self::add`], or that of `running`.
    pub fn take_over(
        &self,
        owner: &str,
        running: impl Fn() -> Result<Vec<String>, StoreError>,
    ) -> Result<Vec<HeldSession>, StoreError> {
        let is_orphan = |session: &HeldSession, running: &[String]| {
            session.owner.as_ref().is_none_or(|other| other != owner && !running.contains(other))
        };
        let (listed, others) = (self.read()?, running()?);
        if !listed.iter().any(|session| is_orphan(session, &others)) {
            return Ok(listed);
        }
        let mut taken = Ok(Vec::new());
        self.change(|sessions| {
            taken = running().map(|others| {
                for session in sessions.iter_mut().filter(|session| is_orphan(session, &others)) {
                    session.owner = Some(owner.to_owned());
                }
                sessions.clone()
            });
        })?;
        taken
    }

    /// Adds a session of the process `owner`, unless it is listed. A damaged file is first copied to `<name>.damaged-<number>`.
    ///
    /// # Errors
    /// The file cannot be written, stays locked, or is from a later release.
    pub fn add(&self, session_id: &str, owner: &str, since: Instant) -> Result<(), StoreError> {
        self.change(|sessions| {
            if sessions.iter().all(|listed| listed.session_id != session_id) {
                let (session_id, owner) = (session_id.to_owned(), Some(owner.to_owned()));
                sessions.push(HeldSession { session_id, since, owner });
            }
        })
    }

    /// Sorts the named sessions into this order. Any others keep their places.
    ///
    /// # Errors
    /// As [`Self::add`].
    pub fn reorder(&self, order: &[String]) -> Result<(), StoreError> {
        self.change(|sessions| {
            let rank =
                |session: &HeldSession| order.iter().position(|id| *id == session.session_id);
            let mut named =
                Vec::from_iter(sessions.iter().filter(|it| rank(it).is_some()).cloned());
            named.sort_by_key(rank);
            for (place, session) in sessions.iter_mut().filter(|it| rank(it).is_some()).zip(named) {
                *place = session;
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

    fn change(&self, edit: impl FnOnce(&mut Vec<HeldSession>)) -> Result<(), StoreError> {
        self.file.update(|stored: Option<Stored>| {
            let mut stored = stored.unwrap_or_default();
            edit(&mut stored.sessions);
            stored
        })?;
        Ok(())
    }
}
