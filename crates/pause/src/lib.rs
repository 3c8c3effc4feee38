//! Park a DeepSeek Harness agent at a step boundary, and continue it later as if nothing had
//! happened.
//!
//! This crate reads no clock, and only [`PauseAllFile`] and [`RetriesFile`] do I/O.
//! A [`Hold`] folds one session's events, takes
//! [`Input`]s, and returns [`Action`]s for the host to carry out. Its whole state is a *mark* that
//! those actions write into the session's log, so replaying the log after a crash gives it back.
//!
//! A *holder* is a name. It holds either by a *latch*, which is kept in the mark until the holder
//! withdraws it, or by a rule of its own that the caller reports in [`Surroundings::holding`]. Work
//! moves only when no holder remains.
//!
//! A hold also has *custody* of the messages that wait. It puts back any that the host drops when a
//! turn ends early or when it shuts down.
//!
//! A failed request that could succeed later is an [`Outage`]. It holds under the name [`OUTAGE`],
//! and [`Retries`] says when to withdraw that.
//!
//! The calls go in this order, and the host carries out the actions of each before it goes on:
//!
//! 1. [`Hold::handle_event`] for each stored event, then [`Input::Loaded`].
//! 2. [`Hold::handle_event`] for each new event, those that the actions cause too. Streamed chunks,
//!    and the content of messages other than their tool calls, may be left out.
//! 3. [`Input::Changed`] when the agent comes to rest, when the surroundings change, and after a
//!    message is added or removed. While the log [is marked](Hold::is_marked), after any event.
//! 4. [`Input::RunStarting`] before each run, [`Hold::handle_step`] before each step, and
//!    [`Hold::handle_retry`] before a failed request is made again.
//! 5. [`Input::Closing`] as soon as the host begins to shut down.
//!
//! ```
//! use bridle_pause::{Action, Hold, Input, PAUSE, Surroundings};
//! use bridle_session_log::Header;
//!
//! let mut around = Surroundings::default();
//! around.installed.insert(PAUSE.into());
//!
//! let mut hold = Hold::new(&Header::new(4, "session-1", 0));
//! assert!(hold.handle(Input::Loaded, &around).is_empty());
//!
//! // The request goes into the log as a notice in the inbox, and the log goes to disk.
//! let actions = hold.handle(Input::Request { holder: PAUSE.into() }, &around);
//! assert!(matches!(actions[..], [Action::Plant { .. }, .., Action::Flush]));
//! ```
//!
//! `examples/is_paused.rs` reads a hold out of a stored log.

mod closing;
mod config;
mod control;
mod hold;
mod inbox;
mod ledger;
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
