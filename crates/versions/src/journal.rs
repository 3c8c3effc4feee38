//! Makes a move from one session to another all or nothing, by writing it down first.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{MutexGuard, PoisonError};

use bridle_session_log::Message;
use bridle_store::{Lock, if_found, replace};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use crate::files::{self, FORMAT};
use crate::tree::{add_child, position};
use crate::{Change, Error, Operation, Store, Version};

const MOVES: &str = "moves";
const UNSENT: &str = "unsent";

/// A conversation's passage from one visible session to another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Move {
    /// Names it among all moves: ASCII letters, digits and dashes.
    pub id: String,
    /// When it began, in epoch milliseconds.
    pub time: i64,
    /// The session to archive.
    pub from: String,
    /// The session to show.
    pub to: String,
    /// The version that `to` holds.
    pub destination: Destination,
    /// The messages that must end up in `to`.
    pub messages: Vec<Message>,
}

impl Move {
    /// A move that takes no messages along.
    pub fn new(id: &str, time: i64, from: &str, to: &str, destination: Destination) -> Self {
        let (id, from, to) = (id.into(), from.into(), to.into());
        Self { id, time, from, to, destination, messages: Vec::new() }
    }
}

/// The version that a [`Move`] arrives at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Destination {
    /// A version that the move makes.
    New {
        /// The session that it is made from.
        parent_session: String,
        /// When that session was created, in epoch milliseconds.
        parent_created_at: i64,
        /// What the person asked for.
        operation: Operation,
        /// What came of it.
        change: Box<Change>,
    },
    /// A stored version, in its own session or in a copy.
    Existing {
        /// See [`Version::id`].
        version: u32,
    },
}

/// A move that was cut off, and how to settle it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Interrupted {
    /// The move.
    pub r#move: Move,
    /// What is left to do.
    pub recovery: Recovery,
}

/// How to leave exactly one session visible after a [`Move`] was cut off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Recovery {
    /// Queue the missing messages in `to`, archive `from`, then call [`Store::finish`].
    Complete,
    /// Archive `to` if it exists, then call [`Store::abandon`].
    Undo,
}

/// An edit that a crash undid, to be offered again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Unsent {
    /// The id of its move.
    pub id: String,
    /// The edit, with the typed text.
    pub operation: Operation,
}

impl Store {
    /// Writes a move down. Call it before creating or reopening any session.
    ///
    /// # Errors
    ///
    /// When its id is unfit, or the store cannot be written.
    pub fn begin(&self, r#move: &Move) -> Result<(), Error> {
        let id = &r#move.id;
        let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_plain || !self.claim(id)? {
            return Err(Error::BadMoveId(id.clone()));
        }
        Ok(replace(&self.folder.join(MOVES).join(format!("{id}.json")), &FORMAT.encode(r#move)?)?)
    }

    /// Records the move's version. Call it once `to` is on disk: from here on, the move completes.
    ///
    /// # Errors
    ///
    /// When the move was not begun, its version is unknown, or the store cannot be written.
    pub fn commit(&self, id: &str) -> Result<(), Error> {
        let r#move = self.read_move(&self.claimed_path(id)?)?;
        let Move { time, to, destination, .. } = r#move.ok_or(Error::UnknownMove(id.into()))?;
        self.update(|all| {
            // The order in which versions were shown must survive a clock that is set back.
            let time_shown = all.iter().map(|version| version.shown_at + 1).fold(time, i64::max);
            match &destination {
                Destination::New { .. } if position(all, &to).is_some() => {}
                Destination::New { parent_session, parent_created_at, change, .. } => {
                    let parent = (parent_session.as_str(), *parent_created_at);
                    add_child(all, parent, (&to, time), Change::clone(change));
                }
                Destination::Existing { version: id } => {
                    let version = all.iter_mut().find(|version| version.id == *id);
                    let version = version.ok_or(Error::UnknownVersion(*id))?;
                    if version.session != to {
                        let former = std::mem::replace(&mut version.session, to.clone());
                        version.former_sessions.push(former);
                    }
                }
            }
            all.iter_mut().filter(|it| it.session == to).for_each(|it| it.shown_at = time_shown);
            Ok(())
        })
    }

    /// Forgets a move: its messages are safe in `to`, or the person was told that it failed.
    ///
    /// # Errors
    ///
    /// When the move was not begun, or the store cannot be written.
    pub fn finish(&self, id: &str) -> Result<(), Error> {
        fs::remove_file(self.claimed_path(id)?)?;
        self.release(id);
        Ok(())
    }

    /// Ends a move that was undone, and keeps its typed text for [`unsent`](Self::unsent).
    ///
    /// # Errors
    ///
    /// When the move was not begun, or the store cannot be written.
    pub fn abandon(&self, id: &str) -> Result<(), Error> {
        let path = self.claimed_path(id)?;
        if self.read_move(&path)?.and_then(typed_edit).is_some() {
            replace(&self.folder.join(UNSENT).join(format!("{id}.json")), &fs::read(&path)?)?;
        }
        self.finish(id)
    }

    /// Takes over the moves that no living process is making, oldest first.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn interrupted(
        &self,
        is_archived: impl Fn(&str) -> bool,
    ) -> Result<Vec<Interrupted>, Error> {
        let mut found = Vec::new();
        for path in files::list(&self.folder.join(MOVES), ".json")? {
            let id = path.file_stem().unwrap_or_default().to_string_lossy();
            if !self.claim(&id)? {
                continue;
            }
            let Some(r#move) = self.read_move(&path)? else {
                self.release(&id);
                continue;
            };
            let arrived = |it: &Version| it.holds(&r#move.to) && it.shown_at >= r#move.time;
            let is_committed = self.read()?.iter().any(arrived);
            let recovery = match (is_committed, is_archived(&r#move.to)) {
                // The conversation has moved on since.
                (true, true) => {
                    self.finish(&id)?;
                    continue;
                }
                (true, false) => Recovery::Complete,
                // The commit was lost with a damaged file; undoing would leave nothing visible.
                (false, false) if is_archived(&r#move.from) => Recovery::Complete,
                (false, _) => Recovery::Undo,
            };
            found.push(Interrupted { r#move, recovery });
        }
        found.sort_by_key(|interrupted| interrupted.r#move.time);
        Ok(found)
    }

    /// The edits of a session's conversation that a crash undid and nobody has sent since.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn unsent(&self, session: &str) -> Result<Vec<Unsent>, Error> {
        let mut found = Vec::new();
        for path in files::list(&self.folder.join(UNSENT), ".json")? {
            let Some(r#move) = self.read_move(&path)? else { continue };
            let tree = self.tree(&r#move.from)?;
            let versions = tree.as_ref().map_or(&[][..], |tree| tree.versions());
            let is_ours = r#move.from == session || versions.iter().any(|it| it.holds(session));
            let (id, time) = (r#move.id.clone(), r#move.time);
            let Some((operation, text)) = typed_edit(r#move).filter(|_| is_ours) else { continue };
            let later = versions.iter().filter(|version| version.created_at > time);
            if later.flat_map(|it| &it.change).any(|change| change.after.as_ref() == Some(&text)) {
                self.discard_unsent(&id)?;
            } else {
                found.push(Unsent { id, operation });
            }
        }
        Ok(found)
    }

    /// Stops offering an edit.
    ///
    /// # Errors
    ///
    /// When the store cannot be written.
    pub fn discard_unsent(&self, id: &str) -> Result<(), Error> {
        let paths = files::list(&self.folder.join(UNSENT), ".json")?;
        let mut named = paths.iter().filter(|path| path.file_stem().is_some_and(|it| it == id));
        Ok(named.try_for_each(fs::remove_file)?)
    }

    /// Takes a move's lock, unless some store holds it.
    fn claim(&self, id: &str) -> Result<bool, Error> {
        let lock = Lock::try_acquire(&self.lock_path(id))?;
        Ok(lock.is_some_and(|lock| self.claims().insert(id.into(), lock).is_none()))
    }

    fn release(&self, id: &str) {
        self.claims().remove(id);
        // A lock file that stays behind is empty and harmless.
        let _ = fs::remove_file(self.lock_path(id));
    }

    fn lock_path(&self, id: &str) -> PathBuf {
        self.folder.join(MOVES).join(format!("{id}.lock"))
    }

    fn claims(&self) -> MutexGuard<'_, HashMap<String, Lock>> {
        self.moves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claimed_path(&self, id: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join(MOVES).join(format!("{id}.json"));
        self.claims().contains_key(id).then_some(path).ok_or(Error::UnknownMove(id.into()))
    }

    /// Reads a move, or gives `None` if its file is gone or had to be set aside.
    fn read_move(&self, path: &Path) -> Result<Option<Move>, Error> {
        let Some(bytes) = if_found(fs::read(path))? else { return Ok(None) };
        if let Some(r#move) = files::decode_unless_damaged(path, &bytes)? {
            return Ok(Some(r#move));
        }
        self.set_aside(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes)?;
        fs::remove_file(path)?;
        Ok(None)
    }
}

/// The move's operation and its text, if it is an edit.
fn typed_edit(r#move: Move) -> Option<(Operation, String)> {
    let Destination::New { operation, change, .. } = r#move.destination else { return None };
    Some((operation, change.after?))
}
