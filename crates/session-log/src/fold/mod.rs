//! Folds: state that is rebuilt by taking a session's events in order, one at a time.
//!
//! None of them needs every event, so a caller may leave out streamed chunks.

pub(crate) mod closers;
mod inbox;
mod settings;
pub(crate) mod surface;
mod tokens;
mod turns;
mod undelivered;

pub use closers::Closers;
pub use inbox::{Inbox, InboxError};
pub use settings::{Setting, Settings};
pub use surface::{Surface, SurfaceError};
pub use tokens::{TokenCounts, Tokens};
pub use turns::{Turn, Turns};
pub use undelivered::{Taken, Undelivered};
