#![doc = include_str!("../README.md")]

mod closing;
mod config;
mod control;
mod hold;
mod inbox;
mod log_state;
mod mark;
mod outage;
mod pause_all;
mod pause_all_file;
mod protocol;
mod retries;
mod retries_file;

pub use bridle_config::Mistake;
pub use closing::{Activity, CloseRisk};
pub use config::Config;
pub use control::{Command, PauseState, Refusal};
pub use hold::Hold;
pub use mark::is_notice;
pub use outage::{Cause, FailedRequest, Outage};
pub use pause_all::PauseAll;
pub use pause_all_file::PauseAllFile;
pub use protocol::{Action, Input, Job, Phase, Subagent, Surroundings, Verdict, View};
pub use retries::{Outlook, Retries, RetryAction};
pub use retries_file::RetriesFile;

/// The name under which a person's pause holds.
pub const PAUSE: &str = "dsh-bridle-pause";

/// The name under which an [`Outage`] holds. While it is [installed](Surroundings::installed), a
/// task that a restart cut off also shows as [interrupted](View::interrupted).
pub const OUTAGE: &str = "dsh-bridle-outage";
