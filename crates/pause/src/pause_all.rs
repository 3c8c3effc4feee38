//! A pause of every session.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{PAUSE, Phase, View};

/// Holds every session, idle and new ones too, except those that were freed one by one.
///
/// A session whose work it stops gets a latch as well, so that it stays paused wherever its log
/// goes. Those are the sessions to resume at the end; one that was paused by itself stays paused.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PauseAll {
    active: bool,
    freed: BTreeSet<String>,
    caught: BTreeSet<String>,
    /// The caught sessions in which the person had set a pause of their own, which must stay.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    armed: BTreeSet<String>,
}

impl PauseAll {
    /// Whether it is in force.
    pub fn is_active(&self) -> bool {
        self.active
    }

    /// Whether it holds `session`.
    pub fn holds(&self, session: &str) -> bool {
        self.active && !self.freed.contains(session)
    }

    /// Holds every session, including any that were freed.
    pub fn start(&mut self) {
        self.active = true;
        self.freed.clear();
    }

    /// Stops holding. Resume each of [`caught`](Self::caught), and then [`free`](Self::free) it.
    pub fn end(&mut self) {
        self.active = false;
        self.freed.clear();
    }

    /// Lets one session go.
    pub fn free(&mut self, session: &str) {
        self.caught.remove(session);
        self.armed.remove(session);
        if self.active {
            self.freed.insert(session.into());
        }
    }

    /// Notes a session whose work it is stopping. Returns whether the session now needs its latch.
    pub fn catch(&mut self, session: &str, view: &View) -> bool {
        let latched = view.latched.contains(PAUSE);
        let stopped = view.parked || view.phase == Phase::Draining;
        let is_new =
            self.holds(session) && stopped && !latched && self.caught.insert(session.into());
        if is_new && view.armed.contains(PAUSE) {
            self.armed.insert(session.into());
        }
        is_new
    }

    /// Whether the latch of a caught session is this pause's, to withdraw at the end.
    pub fn owns_latch(&self, session: &str) -> bool {
        self.caught.contains(session) && !self.armed.contains(session)
    }

    /// Makes it treat `to` as it treats `from`, when a conversation moves to a new session.
    pub fn carry(&mut self, from: &str, to: &str) {
        for sessions in [&mut self.freed, &mut self.caught, &mut self.armed] {
            sessions.remove(to);
            if sessions.contains(from) {
                sessions.insert(to.into());
            }
        }
    }

    /// The sessions that it latched and that have not been freed.
    pub fn caught(&self) -> impl Iterator<Item = &str> {
        self.caught.iter().map(String::as_str)
    }
}
