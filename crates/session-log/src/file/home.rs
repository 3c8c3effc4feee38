//! Where the host keeps logs: `<home>/sessions/<project>/<id>/session[.vN].jsonl[.zstd]`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::loose::is_loose_log;
use super::{Encoding, Error, FileName, Log};
use crate::{Effect, Fault, FaultKind, Header, Place};

const NO_PROJECT: &str = "_no-cwd";
/// A log is three levels below the folder of sessions: project, session, file.
const LOG_DEPTH: usize = 3;

/// A DSH home: the folder that holds `sessions`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home {
    sessions: PathBuf,
}

impl Home {
    /// The home at `path`, which need not exist yet.
    pub fn at(path: impl AsRef<Path>) -> Self {
        Self { sessions: path.as_ref().join("sessions") }
    }

    /// The home that DSH would use: `$DSH_HOME`, or else `~/.dsh`. DSH expands a `~` itself.
    pub fn from_env() -> Option<Self> {
        let chosen = std::env::var_os("DSH_HOME").map(PathBuf::from);
        home_folder(chosen.as_deref(), std::env::home_dir()).map(Self::at)
    }

    /// The folder that holds its projects.
    pub fn sessions_folder(&self) -> &Path {
        &self.sessions
    }

    /// DSH's optional SQLite store, if `path` is a folder of sessions that has one, or is in such a
    /// folder. This crate doesn't read it, and DSH stops updating a log once it has moved there.
    pub fn sqlite_store_near(path: impl AsRef<Path>) -> Option<PathBuf> {
        let path = std::path::absolute(path).ok()?;
        let folders = path.ancestors().take(LOG_DEPTH + 1);
        folders.map(|it| it.join(".segments").join("sessions.sqlite")).find(|it| it.exists())
    }

    /// The log of each session, ordered by path. See [`Log::all_under`].
    pub fn logs(&self) -> Vec<Result<Log, Error>> {
        Log::all_under(&self.sessions)
    }

    /// The logs of the session `id` or, if there is none, of those whose id starts with `id`.
    pub fn find(&self, id: &str) -> Vec<Log> {
        let wanted = escape_id(id);
        let folder = |log: &Log| Some(log.path()?.parent()?.file_name()?.to_str()?.to_owned());
        let mut logs: Vec<_> = self.logs().into_iter().flatten().collect();
        let exact = logs.iter().any(|log| folder(log).is_some_and(|name| name == wanted));
        logs.retain(|log| {
            folder(log).is_some_and(|name| name == wanted || (!exact && name.starts_with(&wanted)))
        });
        logs
    }

    /// Where the host looks for the log of this session.
    ///
    /// ```
    /// use bridle_session_log::{Encoding, Header, Home};
    ///
    /// let mut header = Header::new(4, "a b", 0);
    /// header.cwd = Some(r"C:\代码".into());
    /// let path = Home::at("home").log_path(&header, Encoding::Zstd);
    /// assert!(path.ends_with("sessions/--C-~4EE3~7801--/a~0020b/session.v4.jsonl.zstd"));
    /// ```
    pub fn log_path(&self, header: &Header, encoding: Encoding) -> PathBuf {
        let name = FileName { format: header.version, encoding };
        self.sessions.join(session_folder(header)).join(name.to_string())
    }
}

/// The home of a DSH that has this `DSH_HOME`, and whose user has this folder.
pub(crate) fn home_folder(chosen: Option<&Path>, user: Option<PathBuf>) -> Option<PathBuf> {
    let chosen = chosen.filter(|path| !path.to_string_lossy().trim().is_empty());
    let path = chosen.unwrap_or(Path::new("~/.dsh"));
    match path.strip_prefix("~") {
        Ok(rest) => Some(user?.join(rest)),
        Err(_) => Some(path.into()),
    }
}

/// The folder of sessions that a file is in, if it is named and placed as the host does with a log.
pub(crate) fn sessions_folder_of(log: &Path) -> Option<&Path> {
    FileName::of(log)?;
    let project = log.ancestors().nth(LOG_DEPTH - 1)?;
    project.parent().filter(|_| is_project(project))
}

fn is_project(folder: &Path) -> bool {
    let name = folder.file_name().and_then(|name| name.to_str());
    name.is_some_and(|name| name.starts_with("--") || name == NO_PROJECT)
}

impl Log {
    /// The logs in a `sessions` folder, in one of its projects, or in one session's folder.
    /// Outside a home, any file that holds a log counts, whatever its name.
    ///
    /// Migration leaves a session's older files behind; like the host, this takes the newest. A
    /// folder that can't be read is one error in the list, and hides no other.
    pub fn all_under(folder: impl AsRef<Path>) -> Vec<Result<Self, Error>> {
        let mut logs = Vec::new();
        walk(folder.as_ref(), 2, &mut logs);
        logs
    }

    /// The other logs among which its parent and children would be: those of its home or, if it is
    /// in no home, those in its folder.
    pub fn neighbours(&self) -> Vec<Self> {
        let Some(path) = self.path().and_then(|path| fs_err::canonicalize(path).ok()) else {
            return Vec::new();
        };
        let (mut logs, sessions) = (Vec::new(), sessions_folder_of(&path));
        match sessions {
            Some(sessions) => walk(sessions, 2, &mut logs),
            None => walk(path.parent().unwrap_or(&path), 0, &mut logs),
        }
        let is_own =
            |other: &Path| other == path || (sessions.is_some() && other.parent() == path.parent());
        logs.into_iter().flatten().filter(|log| !log.path().is_some_and(is_own)).collect()
    }
}

fn walk(folder: &Path, depth: u32, logs: &mut Vec<Result<Log, Error>>) {
    let entries = fs_err::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match entries {
        Ok(paths) => paths,
        Err(error) => return logs.push(Err(error.into())),
    };
    paths.sort();
    let newest = paths.iter().filter_map(|path| Some((FileName::of(path)?.format, path))).max();
    logs.extend(newest.map(|(_, path)| Ok(Log::at(path))));
    // Any other file in a home is someone's backup, and no session.
    let is_in_home = folder.ancestors().take(LOG_DEPTH - 1).any(is_project)
        || paths.iter().any(|path| is_project(path) && path.is_dir());
    if !is_in_home {
        logs.extend(paths.iter().filter(|path| is_loose_log(path)).map(|path| Ok(Log::at(path))));
    }
    for path in paths.iter().filter(|path| depth > 0 && path.is_dir()) {
        walk(path, depth - 1, logs);
    }
}

/// The fault of a log that sits in a home, but not where its header says.
pub(crate) fn misplacement(path: &Path, header: &Header) -> Option<Fault> {
    let path = fs_err::canonicalize(path).ok()?;
    let name = FileName { format: header.version, ..FileName::of(&path)? };
    let sessions = sessions_folder_of(&path).filter(|folder| folder.ends_with("sessions"))?;
    let expected = sessions.join(session_folder(header)).join(name.to_string());
    let is_elsewhere = fs_err::canonicalize(&expected).ok().as_ref() != Some(&path);
    is_elsewhere.then(|| Fault {
        kind: FaultKind::Misplaced,
        effect: Effect::Refused,
        place: Place::default(),
        cause: format!("by its header, this log belongs at {}", expected.display()),
    })
}

fn session_folder(header: &Header) -> PathBuf {
    let project = header.cwd.as_deref().map_or(NO_PROJECT.into(), project_key);
    Path::new(&project).join(escape_id(&header.id))
}

fn project_key(cwd: &str) -> String {
    let is_separator = |c| matches!(c, '/' | '\\' | ':');
    let parts: Vec<_> =
        cwd.split(is_separator).filter(|part| !part.is_empty()).map(escape).collect();
    let slug = parts.join("-") + if cwd.ends_with(is_separator) { "-" } else { "" };
    match slug.trim_start_matches('-') {
        "" => "--root--".into(),
        slug => format!("--{slug:.251}--"),
    }
}

fn escape_id(id: &str) -> String {
    if matches!(id, "." | "..") { id.replace('.', "~002E") } else { escape(id) }
}

fn escape(text: &str) -> String {
    text.encode_utf16().fold(String::new(), |mut escaped, unit| {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"._-".contains(&byte) => {
                escaped.push(byte.into())
            }
            _ => drop(write!(escaped, "~{unit:04X}")),
        }
        escaped
    })
}
