//! Folds: state that is rebuilt by taking a session's events in order, one at a time.
//!
//! None of them needs every event, so a caller may leave out streamed chunks.

pub(crate) mod closers;
mod inbox;
mod message_list;
mod settings;
pub(crate) mod surface;
mod tokens;
mod transcript;
mod turns;
mod undelivered;

pub use closers::Closers;
pub use inbox::{Inbox, InboxError};
pub use settings::{Setting, Settings};
pub use surface::{Surface, SurfaceError};
pub use tokens::{TokenCounts, Tokens};
pub use transcript::{Entry, EntryKind, FileEdit, Transcript};
pub use turns::{Turn, Turns};
pub use undelivered::{Taken, Undelivered};
