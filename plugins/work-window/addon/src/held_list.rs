//! Keeps the stored list of held sessions in step with the gate.

use std::path::PathBuf;

use bridle_kit::{Addon, Failure};
use bridle_store::Presence;
use bridle_work_window::StoreError;
use serde::Deserialize;
use ts_rs::TS;

use crate::window::Window;
use crate::wire::Now;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("restore", Window::restore);
    addon.background("remember", Window::remember);
    addon.background("forget", Window::forget);
    addon.background("saveOrder", Window::save_order);
}

/// This process's name, and the folder in which every DSH process on the home registers itself.
#[derive(Deserialize, TS)]
struct Owner {
    folder: PathBuf,
    name: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct NewlyHeld {
    session_id: String,
    owner: String,
    now: Now,
}

impl Window {
    /// Takes over the held sessions that no running process has. Gives how many belong to other
    /// processes.
    fn restore(&self, Owner { folder, name }: Owner) -> Result<usize, Failure> {
        let listed = self.held_list.take_over(&name, || Presence::list(&folder));
        let (ours, theirs): (Vec<_>, Vec<_>) = self
            .noting_failure(listed)?
            .into_iter()
            .partition(|session| session.owner.as_ref() == Some(&name));
        self.troubles.lock()?.held_elsewhere = theirs.len();
        let (mut gate, mut seen) = (self.gate.lock()?, self.seen.lock()?);
        for session in ours.into_iter().filter(|session| seen.insert(session.session_id.clone())) {
            gate.restore(session.session_id);
        }
        Ok(theirs.len())
    }

    fn remember(&self, NewlyHeld { session_id, owner, now }: NewlyHeld) -> Result<(), Failure> {
        self.seen.lock()?.insert(session_id.clone());
        self.noting_failure(self.held_list.add(&session_id, &owner, now.into()))
    }

    fn forget(&self, session_id: String) -> Result<(), Failure> {
        self.noting_failure(self.held_list.remove(&session_id))
    }

    fn save_order(&self, (): ()) -> Result<(), Failure> {
        let order = Vec::from_iter(self.held(())?.into_iter().map(|(id, _)| id));
        self.noting_failure(self.held_list.reorder(&order))
    }

    fn noting_failure<T>(&self, result: Result<T, StoreError>) -> Result<T, Failure> {
        let mut troubles = self.troubles.lock()?;
        // A success clears an earlier failure, but not damage, since the sessions that it lost stay
        // lost.
        troubles.held_list.take_if(|error| !matches!(error, StoreError::Damaged { .. }));
        result.map_err(|error| {
            let failure = Failure::new(error.code(), &error);
            troubles.held_list = Some(error);
            failure
        })
    }
}
