//! Counts how often it has been run, even when several copies run at once:
//! `cargo run --example count_runs -- runs.json`

use std::io::Write;

use bridle_store::{Format, JsonFile};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Runs {
    count: u64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: count_runs FILE")?;
    let mut count = 1;
    let damage =
        JsonFile::new(path, Format::new("version", 1)).update(|stored: Option<Runs>| {
            count += stored.map_or(0, |runs| runs.count);
            Runs { count }
        })?;
    if let Some(damage) = damage {
        writeln!(std::io::stderr(), "{damage}")?;
    }
    Ok(writeln!(std::io::stdout(), "Run {count}")?)
}
