//! Gives the host half the planner, the machine and the store of `bridle-versions`, and ties
//! its versions to the files that `bridle-checkpoints` keeps.

mod config;
mod draft;
mod edit_files;
mod file_list;
mod line_diff;
mod outline;
mod pagers;
mod planning;
mod predecessor;
mod reading;
mod recording;
mod restoring;
mod running;
#[cfg(test)]
mod test_log;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use bridle_checkpoints::Recorder;
use bridle_kit::{Addon, Failure};
use bridle_session_log::{Event, Header};
use bridle_versions::{Error, Machine, Store, Transcript};
use serde::Deserialize;
use ts_rs::TS;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<config::Config>(addon);
    addon.service("versions", |folder: String| {
        let checkpoints = Path::new(&folder).join("checkpoints");
        let recorder = Recorder::new(bridle_checkpoints::Store::new(checkpoints));
        let (machines, histories, capturing) = Default::default();
        Ok(Versions { store: Store::new(folder), machines, recorder, histories, capturing })
    });
    addon.quick("eventTypes", |_: &Versions, ()| {
        Ok(Vec::from_iter(bridle_versions::event_types().map(String::from)))
    });
    addon.background("import", |it: &Versions, path: String| {
        it.store.import(Path::new(&path)).map_err(failure)
    });
    addon.background("discardUnsent", |it: &Versions, id: String| {
        it.store.discard_unsent(&id).map_err(failure)
    });
    planning::register(addon);
    running::register(addon);
    reading::register(addon);
    config::register(addon);
    recording::register(addon);
    restoring::register(addon);
    edit_files::register(addon);
}

struct Versions {
    store: Store,
    /// The edits that wait for the host half to carry out an action, by id.
    machines: Mutex<HashMap<String, Machine>>,
    recorder: Recorder,
    capturing: Mutex<config::Capturing>,
    /// Caches [`history_name`](Self::history_name), by session.
    histories: Mutex<HashMap<String, String>>,
}

impl Versions {
    /// The versions of a conversation share one history of files, which is named after its first
    /// session. Each session is a branch of it, and its anchors are the ids of messages.
    fn history_name(&self, session: &str) -> Result<String, Failure> {
        if let Some(name) = self.histories.lock()?.get(session) {
            return Ok(name.clone());
        }
        let tree = self.store.tree(session).map_err(failure)?;
        let original = tree.as_ref().map(|tree| &tree.versions()[0]);
        let name = original.map_or(session, |it| it.former_sessions.first().unwrap_or(&it.session));
        self.histories.lock()?.insert(session.into(), name.into());
        Ok(name.into())
    }
}

#[derive(Deserialize, TS)]
struct Log {
    header: Header,
    events: Vec<Event>,
}

impl Log {
    fn fold(self) -> Transcript {
        Transcript::new(self.header, &self.events)
    }
}

fn failure(error: Error) -> Failure {
    let status = match error {
        Error::EmptyEdit => 400,
        Error::Io(_) | Error::NewerFormat { .. } => 500,
        _ => 409,
    };
    Failure::new(error.code(), error).with_status(status)
}

fn files_failure(error: bridle_checkpoints::Error) -> Failure {
    use bridle_checkpoints::Error::{FolderInUse, Missing, UnknownRestore};
    let is_refusal = matches!(error, FolderInUse(_) | Missing | UnknownRestore(_));
    Failure::new(error.code(), error).with_status(if is_refusal { 409 } else { 500 })
}

fn is_among(sessions: &[String]) -> impl Fn(&str) -> bool {
    |session| sessions.iter().any(|it| it == session)
}
