//! The native half of dsh-bridle-pause.

use std::path::PathBuf;
use std::sync::Mutex;

use bridle_kit::{Addon, Failure};
use bridle_pause::{CloseRisk, Command, PauseAll, PauseAllFile, PauseState, View};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);

    addon.service("rules", |()| Ok(Rules));
    addon.quick("state", |_: &Rules, view: View| Ok(PauseState::of(&view)));
    addon.quick("check", |_: &Rules, asked: Asked| {
        let checked = asked.command.check(PauseState::of(&asked.view));
        checked.map_err(|refusal| Failure::new(refusal.code(), refusal).with_status(409))
    });
    addon.quick("closeRisk", |_: &Rules, it: Activity| Ok(CloseRisk::of(&it.view, it.busy)));
    addon.quick("readCommand", |_: &Rules, body: CommandBody| Ok(body));
    addon.quick("readRemoval", |_: &Rules, body: RemovalBody| Ok(body));

    addon.service("pauseAll", StoredPauseAll::open);
    addon.quick("problem", |it: &StoredPauseAll, ()| Ok(it.problem.clone()));
    addon.quick("isActive", |it: &StoredPauseAll, ()| Ok(it.all.lock()?.is_active()));
    addon.quick("holds", |it: &StoredPauseAll, id: String| Ok(it.all.lock()?.holds(&id)));
    addon.quick("start", |it: &StoredPauseAll, ()| it.change(PauseAll::start));
    addon.quick("end", |it: &StoredPauseAll, ()| it.change(PauseAll::end));
    addon.quick("free", |it: &StoredPauseAll, id: String| it.change(|all| all.free(&id)));
    addon.quick("catch", |it: &StoredPauseAll, held: HeldSession| {
        Ok(it.all.lock()?.catch(&held.session_id, &held.view))
    });
    addon.quick("caught", |it: &StoredPauseAll, ()| {
        Ok(it.all.lock()?.caught().map(String::from).collect::<Vec<_>>())
    });
    addon.background("save", |it: &StoredPauseAll, ()| {
        // Taking turns keeps an older state from being written after a newer one.
        let file = it.file.lock()?;
        let all = it.all.lock()?.clone();
        file.save(&all).map_err(storage_failure)
    });
}

struct Rules;

struct StoredPauseAll {
    all: Mutex<PauseAll>,
    file: Mutex<PauseAllFile>,
    problem: Option<String>,
}

impl StoredPauseAll {
    fn open(folder: PathBuf) -> Result<Self, Failure> {
        let file = PauseAllFile::in_folder(folder);
        let (all, problem) = file.load().map_err(storage_failure)?;
        Ok(Self { all: Mutex::new(all), file: Mutex::new(file), problem })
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
struct Activity {
    view: View,
    busy: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct HeldSession {
    session_id: String,
    view: View,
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
