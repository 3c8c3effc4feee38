//! The library and `dsh-log`, through their public interfaces. The tests that run the command need
//! `--features cli`.

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod corpus;
#[cfg(feature = "cli")]
mod cost;
mod damage;
#[cfg(feature = "cli")]
mod export;
mod key_order;
mod limits;
#[cfg(feature = "cli")]
mod list;
mod mask;
mod model;
#[cfg(feature = "cli")]
mod newer_hosts;
mod properties;
mod repair;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod search;
#[cfg(feature = "cli")]
mod story;
mod two_writers;

use std::path::Path;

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
