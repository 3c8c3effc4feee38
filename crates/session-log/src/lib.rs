//! Read, fold and write DeepSeek Harness session logs.
//!
//! A session is a [`Header`] and a list of [`Event`]s. Everything else about it is a *fold*: a
//! value that takes one event at a time.
//!
//! ```
//! use bridle_session_log::{Event, Turns};
//!
//! let events: Vec<Event> = serde_json::from_str(
//!     r#"[{"type": "turn/start", "seq": 0, "time": 1, "data": {"turn": 1}},
//!         {"type": "turn/end", "seq": 1, "time": 2, "data": {"turn": 1, "reason": {"kind": "blocked"}}}]"#,
//! )?;
//! let mut turns = Turns::new();
//! events.iter().for_each(|event| turns.apply(event));
//! assert_eq!(turns.last().and_then(|turn| turn.end_kind()), Some("blocked"));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod check;
#[cfg(feature = "files")]
mod file;
mod fold;
#[cfg(feature = "generate")]
pub mod generate;
mod json;
mod limits;
mod model;
#[cfg(feature = "files")]
mod repair;
mod row;
#[cfg(feature = "files")]
mod running;

pub use check::{Effect, Fault, FaultKind, Place, check_events};
#[cfg(feature = "files")]
pub use file::{Encoding, Error, Home, Log, Reader, Report, Summary, ToolUse, Verdict, Writer};
pub use fold::*;
pub use limits::Limits;
pub use model::*;
#[cfg(feature = "files")]
pub use repair::{Change, Outcome, Repair};
