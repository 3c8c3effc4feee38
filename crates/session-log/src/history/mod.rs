//! Questions about many sessions at once: how they are related, what they asked of a model, and
//! where some words were said.

mod once;
mod query;
mod requests;
mod search;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

pub use query::{Query, QueryError};
use rayon::prelude::*;
pub use requests::{ModelName, Request};
pub use search::Hit;

use crate::file::LineFilter;
use crate::{Error, Header, Log};

/// Some stored sessions, oldest first. Its methods read their logs afresh, on every core.
#[derive(Debug, Default)]
pub struct Sessions {
    sessions: Vec<Session>,
    by_id: HashMap<String, usize>,
    by_parent: HashMap<String, Vec<usize>>,
    unreadable: Vec<Problem>,
}

/// A log with its header.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Session {
    /// The log.
    pub log: Log,
    /// Its header.
    pub header: Header,
    /// Whether its parent's log was among those given, even if [`Sessions::retain`] has dropped it.
    has_stored_parent: bool,
    title: OnceLock<Option<String>>,
}

impl Session {
    /// Its title, or the label of a subagent's task. This reads the log, unless a search or a walk
    /// through the requests already has.
    pub fn title(&self) -> Option<&str> {
        self.title
            .get_or_init(|| self.log.skim(&LineFilter::new(|_, _| false), |_| {}).title)
            .as_deref()
    }
}

/// A log that could not be read, or not all of it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {error}", path.display())]
#[non_exhaustive]
pub struct Problem {
    /// Its file. This is empty for a log in memory, and where the error names a folder.
    pub path: PathBuf,
    /// The cause.
    pub error: Error,
}

impl Problem {
    fn new(log: Option<&Log>, error: Error) -> Self {
        Self { path: log.and_then(Log::path).map(PathBuf::from).unwrap_or_default(), error }
    }
}

impl Sessions {
    /// Reads the header of each log, such as those of [`Home::logs`](crate::Home::logs).
    pub fn of(logs: Vec<Result<Log, Error>>) -> Self {
        let read = |log: Result<Log, Error>| {
            let log = log.map_err(|error| Problem::new(None, error))?;
            let header = log.header().map_err(|error| Problem::new(Some(&log), error))?;
            Ok(Session { log, header, has_stored_parent: false, title: OnceLock::new() })
        };
        let mut all = Self::default();
        for result in logs.into_par_iter().map(read).collect::<Vec<_>>() {
            match result {
                Ok(session) => all.sessions.push(session),
                Err(problem) => all.unreadable.push(problem),
            }
        }
        all.sessions.sort_by_key(|session| session.header.created_at);
        all.index();
        for Session { header, has_stored_parent, .. } in &mut all.sessions {
            *has_stored_parent =
                header.parent_session.as_ref().is_some_and(|id| all.by_id.contains_key(id));
        }
        all
    }

    fn index(&mut self) {
        (self.by_id, self.by_parent) = Default::default();
        for (index, Session { header, .. }) in self.sessions.iter().enumerate() {
            self.by_id.insert(header.id.clone(), index);
            if let Some(parent) = &header.parent_session {
                self.by_parent.entry(parent.clone()).or_default().push(index);
            }
        }
    }

    /// Keeps the sessions that `keep` picks. It is shown them all, to look up relatives in.
    pub fn retain(&mut self, keep: impl Fn(&Self, &Session) -> bool) {
        self.sessions = self.iter().filter(|session| keep(self, session)).cloned().collect();
        self.index();
    }

    /// Each of them.
    pub fn iter(&self) -> std::slice::Iter<'_, Session> {
        self.sessions.iter()
    }

    /// The logs whose header could not be read, which every method leaves out.
    pub fn unreadable(&self) -> &[Problem] {
        &self.unreadable
    }

    /// The session with exactly this id.
    pub fn get(&self, id: &str) -> Option<&Session> {
        self.by_id.get(id).map(|index| &self.sessions[*index])
    }

    /// The session that this one was forked from, or works for.
    pub fn parent(&self, session: &Session) -> Option<&Session> {
        self.get(session.header.parent_session.as_ref()?)
    }

    /// A session's subagents and forks, oldest first. [`Header::is_subagent`] tells them apart.
    pub fn children(&self, id: &str) -> impl Iterator<Item = &Session> + use<'_> {
        self.by_parent.get(id).into_iter().flatten().map(|index| &self.sessions[*index])
    }

    /// The session itself and then, while that is a subagent, the session that it works for.
    pub fn lineage<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = &'a Session> {
        let parent = |it: &&'a Session| self.parent(it).filter(|_| it.header.is_subagent());
        // Edited headers could name each other as parents.
        std::iter::successors(Some(session), parent).take(self.sessions.len().max(1))
    }

    /// The session that a subagent works for in the end. Any other session is its own owner.
    pub fn owner<'a>(&'a self, session: &'a Session) -> &'a Session {
        self.lineage(session).last().unwrap_or(session)
    }
}
