//! The file `state.json`, which keeps a skipped window and the person's language and zone across
//! restarts.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use bridle_kit::{Addon, Failure};
use bridle_store::{Format, JsonFile};
use bridle_work_window::{Instant, Language, Zone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::window::Window;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("language", |it: &Window, ()| Ok(it.remembered.get()?.reader.language));
    addon.quick("setReader", |it: &Window, reader: Reader| {
        let mut state = it.remembered.state.lock()?;
        Ok(std::mem::replace(&mut state.reader, reader) != state.reader)
    });
    addon.background("saveReader", |it: &Window, ()| {
        let reader = it.remembered.get()?.reader;
        it.remembered.save(|stored| Remembered { reader, ..stored })
    });
    addon.background("saveSkip", |it: &Window, ()| {
        let skipped = it.gate.lock()?.config().schedule.skipped.clone();
        it.remembered.save(|stored| Remembered { skipped, ..stored })
    });
}

/// The language and time zone of the page that was heard from last. The host itself has no
/// language.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub(crate) struct Reader {
    pub(crate) language: Language,
    /// The time zone of their browser.
    pub(crate) zone: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Remembered {
    pub(crate) skipped: Option<Range<Instant>>,
    pub(crate) reader: Reader,
}

pub(crate) struct RememberedFile {
    file: JsonFile,
    state: Mutex<Remembered>,
}

impl Reader {
    /// Their zone, if its clocks differ from those of `schedule` at `instant`.
    pub(crate) fn other_zone(&self, schedule: Zone, instant: Instant) -> Option<Zone> {
        let own = self.zone.as_ref()?.parse::<Zone>().ok();
        own.filter(|own| own.wall_clock(instant) != schedule.wall_clock(instant))
    }
}

impl RememberedFile {
    /// If the file cannot be read, no window is skipped. That mistake costs a wait and no money.
    pub(crate) fn open(folder: &Path) -> Self {
        let file = JsonFile::new(folder.join("state.json"), Format::new("version", 1));
        Self {
            state: Mutex::new(file.read_without_lock().ok().flatten().unwrap_or_default()),
            file,
        }
    }

    pub(crate) fn get(&self) -> Result<Remembered, Failure> {
        Ok(self.state.lock()?.clone())
    }

    fn save(&self, change: impl FnOnce(Remembered) -> Remembered) -> Result<(), Failure> {
        let saved =
            self.file.update(|stored: Option<Remembered>| change(stored.unwrap_or_default()));
        saved.map(drop).map_err(|error| Failure::new(error.code(), error))
    }
}
