//! Reads and saves a roster's reminders, off the event loop.

use std::path::PathBuf;

use bridle_kit::{Addon, Failure};
use bridle_steer::RemindersFile;

use crate::Steer;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("readReminders", read);
    addon.background("saveReminders", save);
}

/// Gives whether there are any.
fn read(steer: &Steer, folder: PathBuf) -> Result<bool, Failure> {
    let mut saved = steer.saved.lock()?;
    let file = RemindersFile::in_folder(folder);
    *saved = file.read().map_err(|error| Failure::new(error.code(), error))?;
    steer.with_roster(|roster| roster.handle_reminders(saved.clone()))?;
    Ok(!saved.is_empty())
}

/// Gives the damage that it found, if any.
fn save(steer: &Steer, folder: PathBuf) -> Result<Option<String>, Failure> {
    let mut saved = steer.saved.lock()?;
    let reminders = steer.with_roster(|roster| roster.reminders().clone())?;
    let damage = RemindersFile::in_folder(folder).save(&saved, &reminders);
    let damage = damage.map_err(|error| Failure::new(error.code(), error))?;
    *saved = reminders;
    Ok(damage.map(|damage| damage.to_string()))
}
