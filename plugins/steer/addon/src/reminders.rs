//! Stores which sessions need a person. After a restart the host loads no session until someone
//! opens it, so without this the list could not show them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bridle_steer::Standing;
use bridle_store::{Damage, Error, Format, JsonFile};
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format::new("version", 1);

/// How each session that needs a person stood when it was last live, by its id.
pub(crate) type Reminders = BTreeMap<String, Standing>;

/// The file `reminders.json`. Without it nothing is lost: a session's log says the same once it is opened.
pub(crate) struct RemindersFile(JsonFile);

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    sessions: Reminders,
}

impl RemindersFile {
    /// The file in `folder`. Neither need exist yet.
    pub(crate) fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self(JsonFile::new(folder.into().join("reminders.json"), FORMAT))
    }

    pub(crate) fn read(&self) -> Result<Reminders, Error> {
        Ok(self.0.read_without_lock::<Stored>()?.unwrap_or_default().sessions)
    }

    /// Stores what differs between `before` and `after`, and leaves the rest, which may be another
    /// process's. A damaged file is first kept under another name.
    pub(crate) fn save(
        &self,
        before: &Reminders,
        after: &Reminders,
    ) -> Result<Option<Damage>, Error> {
        self.0.update(|stored: Option<Stored>| {
            let mut sessions = stored.map_or_else(|| after.clone(), |stored| stored.sessions);
            sessions.retain(|id, _| after.contains_key(id) || !before.contains_key(id));
            let changed = after.iter().filter(|&(id, standing)| before.get(id) != Some(standing));
            sessions.extend(changed.map(|(id, standing)| (id.clone(), standing.clone())));
            Stored { sessions }
        })
    }
}
