//! Park a DeepSeek Harness agent at a step boundary, and continue it later as if nothing had
//! happened.
//!
//! This crate reads no clock, and only [`PauseAllFile`] does I/O.
//! A [`Hold`] folds one session's events, takes
//! [`Input`]s, and returns [`Action`]s for the host to carry out. Its whole state is a *mark* that
//! those actions write into the session's log, so replaying the log after a crash gives it back.
//!
//! A *holder* is a name. It holds either by a *latch*, which is kept in the mark until the holder
//! withdraws it, or by a rule of its own that the caller reports in [`Surroundings::holding`]. Work
//! moves only when no holder remains.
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
//! assert!(matches!(actions[..], [Action::Plant { .. }, Action::Flush]));
//! ```
//!
//! `examples/is_paused.rs` reads a hold out of a stored log.

mod control;
mod hold;
mod inbox;
mod ledger;
mod mark;
mod pause_all;
mod pause_all_file;
mod protocol;

pub use control::{CloseRisk, Command, PauseState, Refusal};
pub use hold::Hold;
pub use mark::is_notice;
pub use pause_all::PauseAll;
pub use pause_all_file::PauseAllFile;
pub use protocol::{Action, Input, Phase, Subagent, Surroundings, Verdict, View};

/// The name under which a person's pause holds.
pub const PAUSE: &str = "dsh-bridle-pause";
