//! Gives the host half the planner, the machine and the store of `bridle-versions`.

mod outline;
mod planning;
mod reading;
mod running;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use bridle_kit::{Addon, Failure};
use bridle_session_log::{Event, Header};
use bridle_versions::{Error, Machine, Store, Transcript};
use serde::Deserialize;
use ts_rs::TS;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<bridle_settings::NoKeys>(addon);
    addon.service("versions", |folder: String| {
        Ok(Versions { store: Store::new(folder), machines: Mutex::default() })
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
}

struct Versions {
    store: Store,
    /// The edits that wait for the host half to carry out an action, by id.
    machines: Mutex<HashMap<String, Machine>>,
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

fn is_among(sessions: &[String]) -> impl Fn(&str) -> bool {
    |session| sessions.iter().any(|it| it == session)
}
