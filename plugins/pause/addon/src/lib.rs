//! The native half of dsh-bridle-pause.

mod outages;

use std::path::PathBuf;
use std::sync::Mutex;

use bridle_kit::{Addon, Failure};
use bridle_pause::{Command, PauseAll, PauseAllFile, PauseState, View};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    outages::register(addon);

    addon.service("rules", |()| Ok(Rules));
    addon.quick("state", |_: &Rules, view: View| Ok(PauseState::of(&view)));
    addon.quick("check", |_: &Rules, asked: Asked| {
        let checked = asked.command.check(PauseState::of(&asked.view));
        checked.map_err(|refusal| Failure::new(refusal.code(), refusal).with_status(409))
    });
    addon.quick("readCommand", |_: &Rules, body: CommandBody| Ok(body));
    addon.quick("readSession", |_: &Rules, body: SessionBody| Ok(body));
    addon.quick("readRemoval", |_: &Rules, body: RemovalBody| Ok(body));

    addon.service("pauseAll", StoredPauseAll::open);
    addon.quick("isActive", |it: &StoredPauseAll, ()| Ok(it.all.lock()?.is_active()));
    addon.quick("holds", |it: &StoredPauseAll, id: String| Ok(it.all.lock()?.holds(&id)));
    addon.quick("start", |it: &StoredPauseAll, ()| it.change(PauseAll::start));
    addon.quick("end", |it: &StoredPauseAll, ()| it.change(PauseAll::end));
    addon.quick("free", |it: &StoredPauseAll, id: String| it.change(|all| all.free(&id)));
    addon.quick("catch", |it: &StoredPauseAll, held: HeldSession| {
        Ok(it.all.lock()?.catch(&held.session_id, &held.view))
    });
    addon.quick("ownsLatch", |it: &StoredPauseAll, id: String| Ok(it.all.lock()?.owns_latch(&id)));
    addon.quick("carry", |it: &StoredPauseAll, Moved { from, to }| {
        it.change(|all| all.carry(&from, &to))
    });
    addon.quick("caught", |it: &StoredPauseAll, ()| {
        Ok(it.all.lock()?.caught().map(String::from).collect::<Vec<_>>())
    });
    addon.background("save", |it: &StoredPauseAll, ()| {
        let all = it.all.lock()?.clone();
        it.file.save(&all).map_err(storage_failure)
    });
    addon.background("problem", |it: &StoredPauseAll, ()| {
        let load = || it.file.load().map_or_else(|error| Some(error.to_string()), |(_, why)| why);
        Ok(it.is_unreadable.then(load).flatten())
    });
}

struct Rules;

struct StoredPauseAll {
    all: Mutex<PauseAll>,
    file: PauseAllFile,
    is_unreadable: bool,
}

impl StoredPauseAll {
    fn open(folder: PathBuf) -> Result<Self, Failure> {
        let file = PauseAllFile::in_folder(folder);
        let stored = file.peek();
        let is_unreadable = stored.is_none();
        let mut all = stored.unwrap_or_default();
        if is_unreadable {
            all.start();
        }
        Ok(Self { all: Mutex::new(all), file, is_unreadable })
    }

    /// Returns whether there is now something to save.
    fn change(&self, change: impl FnOnce(&mut PauseAll)) -> Result<bool, Failure> {
        let mut all = self.all.lock()?;
        let before = all.clone();
        change(&mut all);
        Ok(*all != before)
    }
}

fn storage_failure(error: std::io::Error) -> Failure {
    Failure::new("storage", error).with_status(500)
}

#[derive(Deserialize, TS)]
struct Asked {
    command: Command,
    view: View,
}

#[derive(Deserialize, TS)]
struct Moved {
    from: String,
    to: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct HeldSession {
    session_id: String,
    view: View,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SessionBody {
    session_id: String,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct CommandBody {
    session_id: String,
    command: Command,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct RemovalBody {
    session_id: String,
    message_id: String,
}
