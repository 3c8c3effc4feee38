//! The sessions of one host, and which of them can take a message.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use bridle_session_log::Header;
use serde::Deserialize;

use crate::{Error, Session};

/// A session on disk, as the host lists it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StoredSession {
    /// The session's id.
    pub session_id: String,
    /// Its title.
    pub title: Option<String>,
    /// Its workspace.
    pub cwd: Option<String>,
    /// When it was last prompted, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub updated_at: i64,
    /// Whether it has never had a turn.
    pub blank: bool,
    /// Whether an agent started it.
    pub subagent: bool,
}

/// The sessions of one host. Each is live, which means that its agent is loaded, or only stored.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    live: HashMap<String, Session>,
    /// Newest first.
    stored: Vec<StoredSession>,
    archived: HashSet<String>,
}

impl Roster {
    /// Starts to follow a session whose agent is live, from the beginning of its log.
    pub fn open(&mut self, header: Header) -> &mut Session {
        self.live.entry(header.id.clone()).insert_entry(Session::new(header)).into_mut()
    }

    /// Stops following a session whose agent has gone. To keep it in the roster, pass the result to
    /// [`handle_stored`](Self::handle_stored).
    pub fn close(&mut self, id: &str) -> Option<StoredSession> {
        let session = self.live.remove(id)?;
        Some(StoredSession {
            title: session.title().map(Into::into),
            updated_at: session.updated_at(),
            blank: session.prompted_at().is_none(),
            subagent: session.header.is_subagent(),
            session_id: session.header.id,
            cwd: session.header.cwd,
        })
    }

    /// Takes sessions that are on disk. Each replaces what was known under its id.
    pub fn handle_stored(&mut self, sessions: impl IntoIterator<Item = StoredSession>) {
        let sessions: Vec<_> = sessions.into_iter().collect();
        let ids: HashSet<_> = sessions.iter().map(|stored| &stored.session_id).collect();
        self.stored.retain(|stored| !ids.contains(&stored.session_id));
        self.stored.extend(sessions);
        self.stored.sort_by_key(|stored| Reverse(stored.updated_at));
    }

    /// Forgets a stored session.
    pub fn remove_stored(&mut self, id: &str) {
        self.stored.retain(|stored| stored.session_id != id);
    }

    /// Takes the ids of all the archived sessions.
    pub fn handle_archived(&mut self, ids: impl IntoIterator<Item = String>) {
        self.archived = ids.into_iter().collect();
    }

    /// A live session, to give it events.
    ///
    /// # Errors
    ///
    /// If it is not [open](Self::open).
    pub fn session(&mut self, id: &str) -> Result<&mut Session, Error> {
        self.live.get_mut(id).ok_or_else(|| Error::UnknownSession(id.into()))
    }

    /// The live session with this id.
    pub fn get_live(&self, id: &str) -> Option<&Session> {
        self.live.get(id)
    }

    /// The stored session with this id, unless it is live.
    pub fn get_stored(&self, id: &str) -> Option<&StoredSession> {
        if self.live.contains_key(id) {
            return None;
        }
        self.stored.iter().find(|stored| stored.session_id == id)
    }

    /// Whether the session is archived.
    pub fn is_archived(&self, id: &str) -> bool {
        self.archived.contains(id)
    }

    /// The live sessions, in no order, without the archived ones and their subagents.
    pub fn live(&self) -> impl Iterator<Item = &Session> {
        self.live.values().filter(|it| !self.lineage(it).any(|id| self.is_archived(id)))
    }

    /// The sessions that are neither live nor archived, newest first.
    pub fn stored(&self) -> impl Iterator<Item = &StoredSession> {
        let is_listed = |id: &str| !self.live.contains_key(id) && !self.is_archived(id);
        self.stored.iter().filter(move |stored| is_listed(&stored.session_id))
    }

    /// A session's id and then, if it is a subagent, the ids of the sessions that it works for.
    pub fn lineage<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = &'a str> {
        let parent_of = |id: &&str| self.live.get(*id)?.parent();
        // Edited headers could name each other as parents.
        std::iter::successors(Some(session.header.id.as_str()), parent_of).take(self.live.len() + 1)
    }

    /// Checks that nothing known about a session, live or not, forbids sending to it.
    ///
    /// # Errors
    ///
    /// If it is archived, or a subagent's that is not running.
    pub fn check_writable(&self, id: &str) -> Result<(), Error> {
        self.check_openable(id)?;
        self.live.get(id).map_or(Ok(()), Session::check_writable)
    }

    /// Checks that nothing known about a session forbids loading it, to see or change its receipts.
    ///
    /// # Errors
    ///
    /// If it is archived, or a subagent's that has gone.
    pub fn check_openable(&self, id: &str) -> Result<(), Error> {
        if self.is_archived(id) {
            Err(Error::Archived(id.into()))
        } else if self.get_stored(id).is_some_and(|stored| stored.subagent) {
            Err(Error::ReadOnly(id.into()))
        } else {
            Ok(())
        }
    }
}
