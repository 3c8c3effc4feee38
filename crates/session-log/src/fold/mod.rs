//! Folds: state that is rebuilt by taking a session's events in order, one at a time.
//!
//! None of them needs every event, so a caller may leave out streamed chunks.

mod inbox;
mod turns;

pub use inbox::{Inbox, InboxError};
pub use turns::{Turn, Turns};
