//! Lists processes on Linux and Windows.

use std::io;
use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind::Always};

use super::process::{Environment, Process};

pub(super) fn processes() -> io::Result<Vec<Process>> {
    let details = ProcessRefreshKind::nothing().with_cmd(Always).with_cwd(Always).with_user(Always);
    let system = read(ProcessesToUpdate::All, details)?;
    // A list that lacks even this process would hide DSH too.
    if system.process(Pid::from_u32(std::process::id())).is_none() {
        return Err(io::Error::other("cannot list the running programs to see whether DSH is one"));
    }
    Ok(system.processes().values().filter_map(describe).collect())
}

/// `None` if the system doesn't let us read it.
pub(super) fn environment(process: &Process) -> Option<Environment> {
    // A hidden environment reads as an empty one, but the working folder is then hidden too.
    process.folder.as_ref()?;
    let id = Pid::from_u32(process.id);
    let details = ProcessRefreshKind::nothing().with_environ(Always);
    let system = read(ProcessesToUpdate::Some(&[id]), details).ok()?;
    let entries = system.process(id)?.environ().iter();
    Some(Environment::from_entries(entries.map(|entry| entry.to_string_lossy())))
}

fn read(which: ProcessesToUpdate, details: ProcessRefreshKind) -> io::Result<System> {
    let mut system = System::new().map_err(io::Error::other)?;
    system.refresh_processes_specifics(which, true, details.without_tasks());
    Ok(system)
}

fn describe(process: &sysinfo::Process) -> Option<Process> {
    let mut words = process.cmd().iter().map(|word| word.to_string_lossy().into_owned());
    let (program, arguments) = match words.next() {
        Some(program) => (program, Some(words.collect())),
        // Windows hides the command of a program that runs as an administrator.
        None if cfg!(windows) => (process.name().to_string_lossy().into(), None),
        // On Linux only the kernel's own tasks and those that have exited lack a command.
        None => return None,
    };
    #[cfg(unix)]
    let user = process.effective_user_id().map(|user| **user);
    #[cfg(not(unix))]
    let user = None;
    let folder = process.cwd().map(PathBuf::from);
    Some(Process { id: process.pid().as_u32(), user, program, arguments, folder })
}
