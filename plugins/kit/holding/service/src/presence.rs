//! Which DSH processes are running on this home.

use std::{path::PathBuf, sync::Mutex};

use bridle_kit::{Addon, Failure};
use bridle_store::{Error, Presence};
use serde::Deserialize;
use ts_rs::TS;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.service("presence", |place| Ok(ThisProcess { place, presence: Mutex::default() }));
    addon.background("others", ThisProcess::others);
}

#[derive(Deserialize, TS)]
struct ProcessPlace {
    folder: PathBuf,
    name: String,
}

struct ThisProcess {
    place: ProcessPlace,
    presence: Mutex<Option<Presence>>,
}

impl ThisProcess {
    /// The first call that can also makes this process known to them.
    fn others(&self, (): ()) -> Result<Vec<String>, Failure> {
        let ProcessPlace { folder, name } = &self.place;
        let failure = |error: Error| Failure::new(error.code(), error).with_status(500);
        let mut presence = self.presence.lock()?;
        if presence.is_none() {
            *presence = Some(Presence::join(folder, name).map_err(failure)?);
        }
        drop(presence);
        let mut names = Presence::list(folder).map_err(failure)?;
        names.retain(|other| other != name);
        Ok(names)
    }
}
