//! What the host half passes in and gets back, where the crate has no type for it.

use std::{
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bridle_config::Map;
use bridle_work_window::{Action, Event, Instant};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The host's `Date.now()`.
#[derive(Clone, Copy, Deserialize, TS)]
pub(crate) struct Now(u64);

impl From<Now> for Instant {
    fn from(Now(milliseconds): Now) -> Self {
        (SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds)).into()
    }
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WindowOptions {
    /// Null if the config has a mistake and there is no earlier one. All work then waits.
    pub(crate) config: Option<Map>,
    pub(crate) cache_folder: PathBuf,
    /// The folder in which the plugin keeps its data.
    pub(crate) folder: PathBuf,
    /// A name that no process has used before. It marks what this one adds to the record of costs.
    pub(crate) writer: String,
    pub(crate) now: Now,
}

#[derive(Deserialize, TS)]
pub(crate) struct NewConfig {
    /// Null if the config has a mistake and there is no earlier one. All work then waits.
    pub(crate) config: Option<Map>,
    /// The ids of the host's providers, if they are known.
    pub(crate) providers: Option<Vec<String>>,
    pub(crate) now: Now,
}

/// What the config needs the host half to do.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Needs {
    pub(crate) filters_providers: bool,
    /// Whether the config lists a provider that the host may lack.
    pub(crate) checks_providers: bool,
    pub(crate) sync_every_ms: Option<u128>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SessionAt {
    pub(crate) session_id: String,
    pub(crate) now: Now,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GateInput {
    pub(crate) session_id: String,
    pub(crate) event: Event,
    pub(crate) now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Polled {
    pub(crate) actions: Vec<(String, Action)>,
    pub(crate) has_unsaved_spend: bool,
    pub(crate) timeout_ms: Option<u128>,
}

/// The body of a POST. Unknown keys are refused, since a misspelt `messageId` would remove the task instead.
#[derive(Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Target {
    pub(crate) session_id: String,
    #[ts(optional = nullable)]
    message_id: Option<String>,
    /// For a move, the session that it is to come before. With none, it comes last.
    #[ts(optional = nullable)]
    before: Option<String>,
}
