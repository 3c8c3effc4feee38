//! Makes an edit all or nothing, by writing it down first.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{MutexGuard, PoisonError};

use bridle_store::{Lock, if_found, replace};
use fs_err as fs;
use serde::Serialize;

use crate::files::{self, FORMAT};
use crate::machine::AfterRestart;
use crate::tree::{add_child, position};
use crate::{Action, Change, Destination, Edit, Error, Machine, Operation, Store, Version};

/// The folder of the edits that are under way. Its name is part of the stored format.
const EDITS: &str = "moves";
const UNSENT: &str = "unsent";

/// An edit that a crash undid or that was stopped on its way, to be offered again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unsent {
    /// The edit's id.
    pub id: String,
    /// The session to apply the operation to.
    pub session_id: String,
    /// What the person asked for.
    pub operation: Operation,
    /// The text that it would have sent.
    pub text: String,
}

impl Store {
    /// Carries out the machine's action if it is about the journal. Gives nothing if the action is
    /// one for the host.
    ///
    /// # Errors
    ///
    /// When the edit's id is taken or malformed, its version is unknown, or the store cannot be
    /// written.
    pub fn carry_out(&self, machine: &Machine) -> Option<Result<(), Error>> {
        let edit = || machine.edit();
        Some(match machine.action()? {
            Action::Record => self.record(&edit()),
            Action::Commit => self.commit(edit()),
            Action::Offer => self.write(UNSENT, &edit()),
            Action::Finish => self.finish(&edit().id),
            _ => return None,
        })
    }

    fn record(&self, edit: &Edit) -> Result<(), Error> {
        let is_plain = edit.id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_plain || !self.try_lock_edit(&edit.id)? {
            return Err(Error::BadEditId(edit.id.clone()));
        }
        self.write(EDITS, edit)
    }

    fn write(&self, folder: &str, edit: &Edit) -> Result<(), Error> {
        let path = self.folder.join(folder).join(format!("{}.json", edit.id));
        Ok(replace(&path, &FORMAT.encode(edit)?)?)
    }

    fn commit(&self, edit: Edit) -> Result<(), Error> {
        self.locked_edit_path(&edit.id)?;
        self.write(EDITS, &edit)?;
        let Edit { time, to, destination, .. } = edit;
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

    fn finish(&self, id: &str) -> Result<(), Error> {
        // An edit whose id was refused has no file of ours.
        let Ok(path) = self.locked_edit_path(id) else { return Ok(()) };
        if_found(fs::remove_file(path))?;
        self.unlock_edit(id);
        Ok(())
    }

    /// Takes over the edits that no living process is making, oldest first.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn interrupted(&self, is_archived: impl Fn(&str) -> bool) -> Result<Vec<Machine>, Error> {
        let mut edits = Vec::new();
        for path in files::list(&self.folder.join(EDITS), ".json")? {
            let id = path.file_stem().unwrap_or_default().to_string_lossy();
            if self.try_lock_edit(&id)? {
                match self.read_edit(&path)? {
                    Some(edit) => edits.push(edit),
                    None => self.unlock_edit(&id),
                }
            }
        }
        edits.sort_by_key(|edit| edit.time);
        let versions = if edits.is_empty() { Vec::new() } else { self.read()? };
        let recover = |edit: Edit| {
            let arrived = |it: &Version| it.holds(&edit.to) && it.shown_at >= edit.time;
            let found = AfterRestart {
                is_in_tree: versions.iter().any(arrived),
                is_from_archived: is_archived(&edit.from),
                is_to_archived: is_archived(&edit.to),
            };
            Machine::recover(edit, found)
        };
        Ok(edits.into_iter().map(recover).collect())
    }

    /// The edits of a session's conversation that were never sent, and that nobody has sent since.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn unsent(&self, session: &str) -> Result<Vec<Unsent>, Error> {
        let mut found = Vec::new();
        for path in files::list(&self.folder.join(UNSENT), ".json")? {
            let Some(edit) = self.read_edit(&path)? else { continue };
            let tree = self.tree(&edit.from)?;
            let versions = tree.as_ref().map_or(&[][..], |tree| tree.versions());
            let is_ours = edit.from == session || versions.iter().any(|it| it.holds(session));
            let text = edit.typed_text().map(String::from).or(edit.prompt().map(|it| it.text()));
            let (true, Some(text), Destination::New { parent_session, operation, change, .. }) =
                (is_ours, text, edit.destination)
            else {
                continue;
            };
            let later = versions.iter().filter(|version| version.created_at > edit.time);
            let is_same = |other: &Change| {
                other.after == change.after
                    && (other.after.is_some() || other.target_turn == change.target_turn)
            };
            if later.flat_map(|it| &it.change).any(is_same) {
                self.discard_unsent(&edit.id)?;
            } else {
                found.push(Unsent { id: edit.id, session_id: parent_session, operation, text });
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

    /// Takes an edit's lock, unless some store holds it.
    fn try_lock_edit(&self, id: &str) -> Result<bool, Error> {
        let lock = Lock::try_acquire(&self.lock_path(id))?;
        Ok(lock.is_some_and(|lock| self.edit_locks().insert(id.into(), lock).is_none()))
    }

    fn unlock_edit(&self, id: &str) {
        self.edit_locks().remove(id);
        // A lock file that stays behind is empty and harmless.
        let _ = fs::remove_file(self.lock_path(id));
    }

    fn lock_path(&self, id: &str) -> PathBuf {
        self.folder.join(EDITS).join(format!("{id}.lock"))
    }

    fn edit_locks(&self) -> MutexGuard<'_, HashMap<String, Lock>> {
        self.edit_locks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn locked_edit_path(&self, id: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join(EDITS).join(format!("{id}.json"));
        self.edit_locks().contains_key(id).then_some(path).ok_or(Error::UnknownEdit(id.into()))
    }

    /// Reads an edit, or gives `None` if its file is gone or had to be set aside.
    fn read_edit(&self, path: &Path) -> Result<Option<Edit>, Error> {
        let Some(bytes) = if_found(fs::read(path))? else { return Ok(None) };
        if let Some(edit) = files::decode_unless_damaged(path, &bytes)? {
            return Ok(Some(edit));
        }
        self.set_aside(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes)?;
        fs::remove_file(path)?;
        Ok(None)
    }
}
