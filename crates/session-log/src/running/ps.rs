//! Lists processes on macOS, with `ps`. The library that serves the other systems would link Apple
//! frameworks, which a build without Apple's SDK lacks.

#[cfg(target_os = "macos")]
use std::io;

use super::process::{Environment, Process};

#[cfg(target_os = "macos")]
pub(super) fn processes() -> io::Result<Vec<Process>> {
    let programs = ps(&["-ax", "-o", "pid=", "-o", "uid=", "-o", "comm="])?;
    Ok(parse_processes(&programs, &ps(&["-ax", "-o", "pid=", "-o", "args="])?))
}

/// `None` if the system doesn't let us read it.
#[cfg(target_os = "macos")]
pub(super) fn environment(process: &Process) -> Option<Environment> {
    parse_environment(&ps(&["-E", "-o", "args=", "-p", &process.id.to_string()]).ok()?)
}

#[cfg(target_os = "macos")]
fn ps(arguments: &[&str]) -> io::Result<String> {
    let mut command = std::process::Command::new("/bin/ps");
    // In another locale, `ps` would escape the characters of a Chinese path.
    match command.arg("-ww").args(arguments).env("LC_ALL", "en_US.UTF-8").output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        failed => {
            let cause = failed.map_or_else(|error| error.to_string(), |it| it.status.to_string());
            Err(io::Error::other(format!("cannot run `ps` to see whether DSH is running: {cause}")))
        }
    }
}

/// `ps` joins a command's words with spaces, so a program whose path has one is listed apart.
fn parse_processes(programs: &str, commands: &str) -> Vec<Process> {
    let commands: std::collections::HashMap<_, _> = commands.lines().filter_map(number).collect();
    let parse = |line| {
        let (id, rest) = number(line)?;
        let (user, program) = number(rest)?;
        let command = commands.get(&id)?;
        let arguments = command.strip_prefix(program).unwrap_or(command).split_whitespace();
        let arguments = Some(arguments.map(String::from).collect());
        Some(Process { id, user: Some(user), program: program.into(), arguments, folder: None })
    };
    programs.lines().filter_map(parse).collect()
}

/// The number that starts a line, and the rest of the line.
fn number(line: &str) -> Option<(u32, &str)> {
    let (number, rest) = line.trim_start().split_once(' ')?;
    Some((number.parse().ok()?, rest.trim_start()))
}

/// The variables follow the command, joined with spaces, so a value runs up to the next `NAME=`.
fn parse_environment(line: &str) -> Option<Environment> {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let mut entries: Vec<String> = Vec::new();
    for word in line.trim_end_matches('\n').split(' ') {
        if word.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            entries.push(word.into());
        } else if let Some(entry) = entries.last_mut() {
            entry.extend([" ", word]);
        }
    }
    // `ps` leaves out an environment that it may not read, without saying so.
    Some(Environment::from_entries(entries)).filter(|found| *found != Environment::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_whose_path_has_spaces_is_kept_whole() {
        let app = "/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness";
        let programs = format!("    1     0 /sbin/launchd\n  420   501 {app}\n 9000   501 node\n");
        let commands = format!("    1 /sbin/launchd\n  420 {app} -x\n 9000 node /bin/dsh web\n");
        let found: Vec<_> = parse_processes(&programs, &commands)
            .iter()
            .map(|process| (process.id, process.user, process.is_dsh()))
            .collect();
        assert_eq!(found, [(1, Some(0), false), (420, Some(501), true), (9000, Some(501), true)]);
    }

    #[test]
    fn a_value_may_hold_spaces_and_a_hidden_environment_is_not_an_empty_one() {
        let shown = parse_environment("node dsh --port=1 DSH_HOME=/Users/a/My 会话 TERM=xterm\n");
        assert_eq!(shown.unwrap().dsh_home.unwrap(), "/Users/a/My 会话");
        assert_eq!(parse_environment("node dsh --port=1\n"), None);
    }
}
