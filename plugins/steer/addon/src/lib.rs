//! Gives the host half the sessions, their receipts, and what the page shows of them.

mod alerts;
mod config;
mod overview;
mod reminders;
mod rows;
#[cfg(test)]
mod tests;
mod wire;

use std::path::PathBuf;
use std::sync::Mutex;

use bridle_kit::{Addon, Failure};
use bridle_steer::{Error, Session, StoredSession};
use serde_json::Value;

use crate::config::Config;
use crate::overview::{Overview, STEP_KINDS};
use crate::reminders::{Reminders, RemindersFile};
use crate::wire::{
    History, MessageEdit, MessageRef, Moment, NewEvents, NewFacts, NewMessage, SessionRef,
};

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<Config>(addon);
    addon.service("steer", |()| Ok(Steer::default()));
    addon.background("readReminders", Steer::read_reminders);
    addon.background("saveReminders", Steer::save_reminders);
    addon.background("forgetInterrupted", Steer::forget_interrupted);

    addon.quick("readConfig", |_: &Steer, config: Value| Config::read(&config));
    addon.quick("eventKinds", |_: &Steer, ()| Ok(Session::EVENT_KINDS.to_vec()));
    addon.quick("stepKinds", |_: &Steer, ()| Ok(STEP_KINDS.to_vec()));
    addon.quick("open", |steer: &Steer, History { header, events }| {
        steer.with_overview(|overview| {
            let session = overview.roster.open(header);
            events.iter().for_each(|event| session.handle_event(event));
        })
    });
    addon.quick("close", |steer: &Steer, id: String| {
        steer.with_overview(|overview| overview.close(&id))
    });
    addon.quick("handleEvents", |steer: &Steer, NewEvents { session_id, events }| {
        steer.with_session(&session_id, |session| {
            events.iter().for_each(|event| session.handle_event(event));
            Ok(())
        })
    });
    addon.quick("handleFacts", |steer: &Steer, NewFacts { session_id, facts, now }| {
        steer.with_session(&session_id, |session| {
            session.handle_facts(facts, now);
            Ok(())
        })
    });
    addon.quick("handleStored", |steer: &Steer, sessions: Vec<StoredSession>| {
        steer.with_overview(|overview| overview.handle_stored(sessions))
    });
    addon.quick("handleArchived", |steer: &Steer, ids: Vec<String>| {
        steer.with_overview(|overview| overview.roster.handle_archived(ids))
    });

    addon.quick("rows", |steer: &Steer, ()| steer.with_overview(|overview| rows::list(overview)));
    addon.quick("signal", |steer: &Steer, ()| steer.with_overview(|overview| overview.signal()));
    addon.quick("needing", |steer: &Steer, ()| steer.with_overview(|overview| overview.needing()));
    addon.quick("alerts", |steer: &Steer, ()| steer.with_overview(|overview| overview.alerts()));
    addon.quick("poll", |steer: &Steer, Moment { long_task_ms, now }| {
        steer.with_overview(|overview| overview.poll(long_task_ms, now))
    });
    addon.quick("handleSeen", |steer: &Steer, SessionRef { session_id }| {
        steer.with_overview(|overview| overview.handle_seen(&session_id))
    });
    addon.quick("receipts", |steer: &Steer, SessionRef { session_id }| {
        steer.with_session(&session_id, |session| Ok(session.receipts()))
    });
    addon.quick("receipt", |steer: &Steer, MessageRef { session_id, id }| {
        steer.with_session(&session_id, |session| session.receipt(&id))
    });
    addon.quick("acknowledge", |steer: &Steer, MessageRef { session_id, id }| {
        steer.with_session(&session_id, |session| session.acknowledge(&id))
    });

    addon.quick("checkSession", |steer: &Steer, SessionRef { session_id }| {
        steer
            .with_overview(|overview| overview.roster.check_openable(&session_id))?
            .map_err(failure)
    });
    addon.quick("checkMessage", |_: &Steer, message: NewMessage| {
        message.request().map(drop).map_err(failure)
    });

    addon.quick("send", |steer: &Steer, message: NewMessage| {
        steer.with_session(&message.session_id, |session| session.send(&message.request()?))
    });
    addon.quick("cancel", |steer: &Steer, SessionRef { session_id }| {
        steer.with_session(&session_id, |session| Ok(session.cancel()))
    });
    addon.quick("withdraw", |steer: &Steer, MessageRef { session_id, id }| {
        steer.with_session(&session_id, |session| session.withdraw(&id))
    });
    addon.quick("passOn", |steer: &Steer, id: String| {
        steer.with_session(&id, |session| Ok(session.pass_on()))
    });
    addon.quick("passToParent", |steer: &Steer, id: String| {
        steer.with_session(&id, |session| Ok(session.pass_to_parent()))
    });
    addon.quick("dismiss", |steer: &Steer, SessionRef { session_id }| {
        steer.with_session(&session_id, |session| Ok(session.dismiss()))
    });
    addon.quick("dismissStoredSubagent", |steer: &Steer, SessionRef { session_id }| {
        steer.with_overview(|overview| overview.dismiss_stored_subagent(&session_id))
    });
    addon.background("passOnStored", |_: &Steer, History { header, events }| {
        let mut session = Session::new(header);
        events.iter().for_each(|event| session.handle_event(event));
        Ok(session.pass_on())
    });
    addon.quick("refuse", |steer: &Steer, MessageRef { session_id, id }| {
        steer.with_session(&session_id, |session| session.refuse(&id))
    });
    addon.quick("edit", |steer: &Steer, MessageEdit { session_id, id, text }| {
        steer.with_session(&session_id, |session| session.edit(&id, &text))
    });
    addon.quick("resend", |steer: &Steer, MessageRef { session_id, id }| {
        steer.with_session(&session_id, |session| session.resend(&id))
    });
}

#[derive(Default)]
struct Steer {
    overview: Mutex<Overview>,
    /// The reminders as this process last read or wrote them.
    saved: Mutex<Reminders>,
}

impl Steer {
    /// Gives whether there are any.
    fn read_reminders(&self, folder: PathBuf) -> Result<bool, Failure> {
        let mut saved = self.saved.lock()?;
        let file = RemindersFile::in_folder(folder);
        *saved = file.read().map_err(|error| Failure::new(error.code(), error))?;
        self.with_overview(|overview| overview.handle_reminders(saved.clone()))?;
        Ok(!saved.is_empty())
    }

    /// Gives a warning if the file was damaged.
    fn save_reminders(&self, folder: PathBuf) -> Result<Option<String>, Failure> {
        let mut saved = self.saved.lock()?;
        let reminders = self.with_overview(|overview| overview.reminders().clone())?;
        let damage = RemindersFile::in_folder(folder).save(&saved, &reminders);
        let damage = damage.map_err(|error| Failure::new(error.code(), error))?;
        *saved = reminders;
        Ok(damage.map(|damage| damage.to_string()))
    }

    /// They stay in the file, since a save leaves alone what this process does not know of.
    fn forget_interrupted(&self, (): ()) -> Result<(), Failure> {
        let mut saved = self.saved.lock()?;
        for id in self.with_overview(Overview::forget_interrupted)? {
            saved.remove(&id);
        }
        Ok(())
    }

    fn with_overview<T>(&self, work: impl FnOnce(&mut Overview) -> T) -> Result<T, Failure> {
        Ok(work(&mut *self.overview.lock()?))
    }

    fn with_session<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Session) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        self.with_overview(|overview| overview.roster.session(id).and_then(work))?.map_err(failure)
    }
}

fn failure(error: Error) -> Failure {
    let status = match error {
        Error::BlankText | Error::UnknownMode(_) | Error::BadRequestId(_) => 400,
        Error::UnknownSession(_) | Error::UnknownMessage(_) => 404,
        _ => 409,
    };
    Failure::new(error.code(), error).with_status(status)
}
