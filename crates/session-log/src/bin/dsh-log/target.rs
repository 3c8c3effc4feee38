//! Finds the logs that a command is about.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use bridle_session_log::{Error, Home, Log, Sessions};
use rayon::prelude::*;
use serde_json::Value;

use crate::terminal::Progress;
use crate::wording;

pub(crate) struct Target {
    /// A folder that can't be read is one error among the logs.
    pub(crate) logs: Vec<Result<Log, Error>>,
    /// Whether a folder was named, so that JSON output is a list however many logs it holds.
    pub(crate) is_folder: bool,
    /// DSH's SQLite store, if one lies beside these logs.
    pub(crate) sqlite_store: Option<PathBuf>,
    /// The home that these logs are in, or else the default one.
    pub(crate) home: Option<PathBuf>,
}

/// One log, and what came of reading it.
pub(crate) struct Visit<T> {
    pub(crate) path: PathBuf,
    pub(crate) result: Result<T, Error>,
}

impl Target {
    /// The error says what is wrong with the call.
    pub(crate) fn find(named: Option<&PathBuf>, home: Option<PathBuf>) -> Result<Self, String> {
        let home = home.map(Home::at).or_else(Home::from_env);
        let known_home =
            || home.as_ref().ok_or("there is no home folder: pass --home or set DSH_HOME");
        let place = match named {
            None => known_home()?.sessions_folder().into(),
            Some(named) if named.join("sessions").is_dir() => named.join("sessions"),
            Some(named) if named.exists() => named.clone(),
            Some(named) => {
                by_id(known_home()?, named)?.path().map(PathBuf::from).unwrap_or_default()
            }
        };
        let is_folder = place.is_dir();
        if named.is_none() && !is_folder {
            return Err(format!("there are no sessions: {} is not a folder", place.display()));
        }
        let whole_path = std::path::absolute(&place).unwrap_or_default();
        let sessions = whole_path.ancestors().take(4).find(|folder| folder.ends_with("sessions"));
        let sessions = sessions.or(home.as_ref().map(Home::sessions_folder));
        Ok(Self {
            logs: if is_folder { Log::all_under(&place) } else { vec![Ok(Log::at(&place))] },
            is_folder,
            sqlite_store: Home::sqlite_store_near(&place),
            home: sessions.and_then(Path::parent).map(PathBuf::from),
        })
    }

    /// Its sessions. One that was named comes with its subagents.
    pub(crate) fn sessions(self) -> Sessions {
        if let [Ok(log)] = &self.logs[..]
            && let Ok(named) = log.header()
            && !self.is_folder
        {
            let mut sessions = with_neighbours(log);
            sessions.retain(|all, session| {
                let mut ancestors = all.lineage(session).skip(1);
                session.log.path() == log.path() || ancestors.any(|it| it.header.id == named.id)
            });
            return sessions;
        }
        Sessions::of(self.logs)
    }

    pub(crate) fn len(&self) -> usize {
        self.logs.len()
    }

    /// Reads each log in turn, as the caller asks for it.
    pub(crate) fn visit<T>(
        self,
        read: impl Fn(&Log) -> Result<T, Error>,
    ) -> impl Iterator<Item = Visit<T>> {
        let total = self.len();
        self.logs.into_iter().enumerate().map(move |(done, log)| {
            let _progress = Progress::show(done, total);
            Visit::new(log, &read)
        })
    }

    /// Reads all the logs, on every core.
    pub(crate) fn visit_all<T: Send>(
        self,
        read: impl Fn(&Log) -> Result<T, Error> + Sync,
    ) -> Vec<Visit<T>> {
        let (done, total) = (AtomicUsize::new(0), self.len());
        let visit = |log| {
            let _progress = Progress::show(done.fetch_add(1, Ordering::Relaxed), total);
            Visit::new(log, &read)
        };
        self.logs.into_par_iter().map(visit).collect()
    }
}

/// A log together with those that could be its relatives. Problems with those others are not reported.
pub(crate) fn with_neighbours(log: &Log) -> Sessions {
    let mut logs = log.neighbours();
    logs.retain(|other| other.header().is_ok());
    Sessions::of(logs.into_iter().chain([log.clone()]).map(Ok).collect())
}

impl<T> Visit<T> {
    fn new(log: Result<Log, Error>, read: impl Fn(&Log) -> Result<T, Error>) -> Self {
        let path = log.as_ref().ok().and_then(Log::path).map(PathBuf::from).unwrap_or_default();
        Self { path, result: log.and_then(|log| read(&log)) }
    }

    /// What `describe` makes of it or else its error, with its path.
    pub(crate) fn to_json(&self, describe: impl FnOnce(&T) -> Value) -> Value {
        let mut json = match &self.result {
            Ok(value) => describe(value),
            Err(error) => serde_json::json!({ "error": error.to_string(), "code": error.code() }),
        };
        json["path"] = self.path.to_string_lossy().into();
        json
    }
}

fn by_id(home: &Home, named: &Path) -> Result<Log, String> {
    let id = named.to_string_lossy();
    let mut logs = home.find(&id);
    // The page and the folders show ids with this prefix, and people copy just the rest.
    if logs.is_empty() {
        logs = home.find(&format!("session-{id}"));
    }
    let sessions = home.sessions_folder().display();
    match <[Log; 1]>::try_from(logs) {
        Ok([log]) => Ok(log),
        Err(logs) if logs.is_empty() => {
            let store = Home::sqlite_store_near(home.sessions_folder());
            let more =
                store.map(|it| format!("; {}", wording::sqlite_store(&it))).unwrap_or_default();
            Err(format!(
                "{id:?} is not a file, a folder or the id of a session in {sessions}{more}"
            ))
        }
        Err(logs) => Err(format!("{} sessions in {sessions} start with {id:?}", logs.len())),
    }
}
