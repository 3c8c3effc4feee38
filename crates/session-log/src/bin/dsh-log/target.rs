//! Finds the logs that a command is about.

use std::path::{Path, PathBuf};

use bridle_session_log::{Error, Home, Log};
use serde_json::Value;

use crate::wording;

pub(crate) struct Target {
    /// A folder that can't be read is one error among the logs.
    logs: Vec<Result<Log, Error>>,
    /// Whether a folder was named, so that JSON output is a list however many logs it holds.
    pub(crate) is_folder: bool,
    /// DSH's SQLite store, if one lies beside these logs.
    pub(crate) sqlite_store: Option<PathBuf>,
}

/// One log, and what came of reading it.
pub(crate) struct Visit<T> {
    pub(crate) path: PathBuf,
    pub(crate) result: Result<T, Error>,
}

impl Target {
    /// The error says what is wrong with the call.
    pub(crate) fn find(named: Option<&PathBuf>, home: Option<PathBuf>) -> Result<Self, String> {
        let home = || {
            let home = home.map(Home::at).or_else(Home::from_env);
            home.ok_or("there is no home folder: pass --home or set DSH_HOME")
        };
        let Some(named) = named else { return Self::folder(home()?.sessions_folder()) };
        if named.is_dir() {
            let home = Home::at(named);
            let is_home = home.sessions_folder().is_dir();
            return Self::folder(if is_home { home.sessions_folder() } else { named });
        }
        let log = if named.exists() { Log::at(named) } else { by_id(&home()?, named)? };
        let sqlite_store = log.path().and_then(Home::sqlite_store_near);
        Ok(Self { logs: vec![Ok(log)], is_folder: false, sqlite_store })
    }

    fn folder(folder: &Path) -> Result<Self, String> {
        if !folder.is_dir() {
            return Err(format!("there are no sessions: {} is not a folder", folder.display()));
        }
        let sqlite_store = Home::sqlite_store_near(folder);
        Ok(Self { logs: Log::all_under(folder), is_folder: true, sqlite_store })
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
            let path = log.as_ref().ok().and_then(Log::path).map(PathBuf::from).unwrap_or_default();
            let _progress = crate::terminal::Progress::show(done, total);
            Visit { path, result: log.and_then(|log| read(&log)) }
        })
    }
}

impl<T> Visit<T> {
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
