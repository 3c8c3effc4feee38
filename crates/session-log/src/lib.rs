//! Read, search, fold and write DeepSeek Harness session logs.
//!
//! What each conversation in your DSH home cost, with prices from `bridle-spend`:
//!
//! ```no_run
#![doc = include_str!("../examples/cost_report.rs")]
//! ```
//!
//! [`Sessions`] also searches, and finds a session's children. [`Log`] reads, checks and repairs one
//! log, and gives its transcript.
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

#[cfg(test)]
mod fuzzing;

mod check;
#[cfg(feature = "files")]
mod file;
mod fold;
#[cfg(feature = "generate")]
pub mod generate;
#[cfg(feature = "files")]
mod history;
mod json;
mod limits;
#[cfg(feature = "files")]
mod mask;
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
#[cfg(feature = "files")]
pub use history::{Hit, ModelName, Query, QueryError, Request, Session, Sessions, Trouble};
pub use limits::Limits;
#[cfg(feature = "files")]
pub use mask::Mask;
pub use model::*;
#[cfg(feature = "files")]
pub use repair::{Change, Outcome, Repair};
