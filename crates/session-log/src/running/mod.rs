//! Finds a running DSH that may be writing a log.
//!
//! DSH 0.1.0 takes no lock, and opens a log only for the moment of each append. Nothing on disk
//! shows that it has a session loaded, so the only sign is the process itself.

mod process;
#[cfg(any(target_os = "macos", test))]
mod ps;
#[cfg(not(target_os = "macos"))]
mod system;

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use self::process::{Environment, Process};
#[cfg(target_os = "macos")]
use self::ps as system;
use crate::file::sessions_folder_of;
use crate::{Error, Home};

const PATCH_FILE: &str = "cordis.patch.yml";

/// Fails if a DSH runs that may have this log loaded. No DSH loads a log from outside a folder of
/// sessions, so a copy that was put elsewhere always passes.
pub(crate) fn refuse_if_in_use(log: &Path) -> Result<(), Error> {
    // A link may lead into a folder of sessions, or out of one.
    let (named, real) = (std::path::absolute(log)?, fs_err::canonicalize(log)?);
    let folders = [&named, &real].into_iter().filter_map(|path| sessions_folder_of(path));
    let folders: Vec<_> = folders.map(fs_err::canonicalize).collect::<io::Result<_>>()?;
    if folders.is_empty() {
        return Ok(());
    }
    let owner = owner_of(&real)?;
    let suspects = || -> io::Result<Vec<Process>> {
        let mut processes = system::processes()?;
        processes.retain(|process| process.is_dsh() && process.may_write_files_of(owner));
        processes.retain(|process| {
            let environment = system::environment(process);
            folders.iter().any(|sessions| may_use(process, environment.as_ref(), sessions))
        });
        Ok(processes)
    };
    let first_look = suspects()?;
    if first_look.is_empty() {
        return Ok(());
    }
    // A DSH that is just exiting no longer shows its home, and is gone on a second look.
    let was_seen = |process: &Process| first_look.iter().any(|seen| seen.id == process.id);
    match suspects()?.into_iter().find(was_seen) {
        Some(process) => Err(Error::DshRunning { process: process.id, command: process.command() }),
        None => Ok(()),
    }
}

/// Whether this DSH may keep its logs in `sessions`. In doubt, it may.
fn may_use(process: &Process, environment: Option<&Environment>, sessions: &Path) -> bool {
    let Some(home) = environment.and_then(|environment| process.home(environment)) else {
        return true;
    };
    let own = fs_err::canonicalize(Home::at(&home).sessions_folder());
    // A folder of another name is in no home, so any DSH may have been configured to use it.
    sessions.file_name() != Some(OsStr::new("sessions"))
        || own.map_or_else(|error| error.kind() != io::ErrorKind::NotFound, |own| own == sessions)
        || moves_its_sessions(&home)
}

/// Whether a patch file in this home sets the folder of DSH's session store. The value can be a
/// JavaScript expression, so there is no telling which folder it names.
fn moves_its_sessions(home: &Path) -> bool {
    let profiles = fs_err::read_dir(home.join("profiles")).into_iter().flatten().flatten();
    let folders = profiles.map(|profile| profile.path()).chain([home.to_owned()]);
    folders
        .filter_map(|folder| fs_err::read_to_string(folder.join(PATCH_FILE)).ok())
        .any(|patch| patch.contains("session-persistence") && patch.contains("root"))
}

#[cfg(unix)]
fn owner_of(file: &Path) -> io::Result<Option<u32>> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs_err::metadata(file)?;
    let others_may_write = metadata.mode() & 0o022 != 0;
    Ok((!others_may_write).then(|| metadata.uid()))
}

#[cfg(not(unix))]
fn owner_of(_: &Path) -> io::Result<Option<u32>> {
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dsh_is_cleared_only_when_its_sessions_are_known_to_be_elsewhere() {
        let folder = tempfile::tempdir().unwrap();
        let root = fs_err::canonicalize(folder.path()).unwrap();
        for name in ["ours/sessions", "other/sessions", "moved/profiles/web", "store"] {
            fs_err::create_dir_all(root.join(name)).unwrap();
        }
        let patch = "- id: session-persistence-jsonl\n  config: { root: /data/sessions }";
        fs_err::write(root.join("moved/profiles/web").join(PATCH_FILE), patch).unwrap();
        let dsh = Process { folder: Some(root.clone()), ..Process::default() };
        let uses = |home: &str, sessions: &str| {
            let environment = Environment::from_entries([format!("DSH_HOME={home}")]);
            may_use(&dsh, Some(&environment), &root.join(sessions))
        };

        assert!(uses("ours", "ours/sessions"));
        assert!(uses("other/../ours", "ours/sessions"));
        assert!(!uses("other", "ours/sessions"));
        assert!(!uses("not-made-yet", "ours/sessions"));
        assert!(uses("moved", "ours/sessions"));
        assert!(uses("other", "store"));
        assert!(may_use(&dsh, None, &root.join("ours/sessions")));
    }
}
