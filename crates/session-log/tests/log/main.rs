//! The library and `dsh-log`, through their public interfaces.

mod cli;
mod corpus;
mod cost;
mod damage;
mod export;
mod limits;
mod list;
mod mask;
mod model;
mod newer_hosts;
mod properties;
mod repair;
mod search;
mod story;
mod two_writers;

use std::path::Path;
use std::process::Command;

use bridle_session_log::{Encoding, Event, Header, Home, Log, Writer};
use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn write(header: &Header, events: &[Event], encoding: Encoding, batch: usize) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), header, encoding).unwrap();
    events.chunks(batch).for_each(|batch| writer.append(batch).unwrap());
    writer.into_inner()
}

fn read(bytes: &[u8]) -> Vec<Event> {
    Log::from_bytes(bytes).events().unwrap().collect::<Result<_, _>>().unwrap()
}

/// Puts `bytes` where the host would look for that session, and gives the path.
fn store(home: &Path, header: &Header, encoding: Encoding, bytes: &[u8]) -> String {
    let path = Home::at(home).log_path(header, encoding);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn dsh_log_command(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dsh-log"));
    command.args(arguments).env("DSH_HOME", home).env("TZ", "UTC");
    command.env_remove("CLICOLOR_FORCE").env_remove("COLUMNS");
    command
}

/// Runs `dsh-log`. What it prints has `HOME` in place of the home.
fn dsh_log(home: &Path, arguments: &[&str]) -> Run {
    dsh_log_with(home, &[], arguments)
}

fn dsh_log_with(home: &Path, variables: &[(&str, &str)], arguments: &[&str]) -> Run {
    let output = dsh_log_command(home, arguments).envs(variables.iter().copied()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(home.to_str().unwrap(), "HOME");
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
