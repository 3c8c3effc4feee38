//! Runs the `dsh-log` command.

use std::path::Path;
use std::process::Command;

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub(crate) fn dsh_log_command(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dsh-log"));
    command.args(arguments).env("DSH_HOME", home).env("TZ", "UTC");
    command.env_remove("CLICOLOR_FORCE").env_remove("COLUMNS");
    command
}

/// Runs `dsh-log`. What it prints has `HOME` in place of the home.
pub(crate) fn dsh_log(home: &Path, arguments: &[&str]) -> Run {
    dsh_log_with(home, &[], arguments)
}

pub(crate) fn dsh_log_with(home: &Path, variables: &[(&str, &str)], arguments: &[&str]) -> Run {
    let output = dsh_log_command(home, arguments).envs(variables.iter().copied()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(home.to_str().unwrap(), "HOME");
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
