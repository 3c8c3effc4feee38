//! Logs as bytes: reading, checking, writing and finding them.

mod decode;
mod error;
mod first_line;
mod frames;
#[cfg(test)]
mod fuzz;
mod home;
mod legacy;
mod line_filter;
pub(crate) mod lines;
mod loose;
mod name;
mod reader;
mod report;
pub(crate) mod skimming;
mod summary;
pub(crate) mod writer;

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::Error;
pub use home::Home;
pub(crate) use home::{home_folder, misplacement, sessions_folder_of};
pub(crate) use line_filter::LineFilter;
pub(crate) use name::FileName;
pub use reader::Reader;
pub use report::{Report, Verdict};
pub use summary::{Summary, ToolUse};
pub use writer::{Encoding, Writer};

use crate::Limits;

/// A stored session. Each method reads it afresh, as a stream, decompressing on a second thread.
///
/// ```
/// use bridle_session_log::{Body, Encoding, Event, Header, Log, Verdict, Writer};
///
/// let mut writer = Writer::new(Vec::new(), &Header::new(4, "s", 0), Encoding::Zstd)?;
/// writer.append(&[Event::new(0, 0, Body::new("turn/start", serde_json::json!({ "turn": 1 })))])?;
///
/// let log = Log::from_bytes(writer.into_inner());
/// assert_eq!(log.check()?.verdict(), Verdict::Sound);
/// for event in log.events()? {
///     assert_eq!(event?.kind(), "turn/start");
/// }
/// # Ok::<(), bridle_session_log::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Log {
    origin: Origin,
    limits: Limits,
    /// See [`Log::with_skipped_events`].
    pub(crate) skipped_events: Vec<String>,
}

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Log {
    /// The log in a file, compressed or plain. Nothing is read yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::File(path.into()))
    }

    /// A log in memory, compressed or plain.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(Origin::Bytes(bytes.into()))
    }

    fn new(origin: Origin) -> Self {
        Self { origin, limits: Limits::default(), skipped_events: Vec::new() }
    }

    /// The same log, read under other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Its file, unless it is in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Bytes(_) => None,
        }
    }

    fn open(&self) -> Result<Box<dyn Read + Send>, Error> {
        Ok(match &self.origin {
            Origin::File(path) => Box::new(fs_err::File::open(path)?),
            Origin::Bytes(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
        })
    }
}
