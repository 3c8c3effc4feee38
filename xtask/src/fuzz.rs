//! Runs the fuzz tests of `bridle-session-log` for longer than `cargo test` does, on new cases.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::project::{Project, announce};

/// Fuzz the log's JSON parser against serde_json, and its frame reader against zstd
#[derive(clap::Args)]
pub(crate) struct Fuzz {
    /// How long to run
    #[arg(long, default_value_t = 600)]
    seconds: u64,
    /// The first case [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
}

impl Fuzz {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        announce(&format!("Fuzzing for {} s from seed {seed}", self.seconds));
        Ok(project
            .cargo()
            .args([
                "test",
                "--package=bridle-session-log",
                "--lib",
                "::fuzz::",
                "--",
                "--nocapture",
            ])
            .env("BRIDLE_FUZZ_SECONDS", self.seconds.to_string())
            .env("BRIDLE_FUZZ_SEED", seed.to_string())
            .run()?)
    }
}
