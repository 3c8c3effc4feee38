use std::path::PathBuf;

use crate::{Fault, NEWEST_FORMAT};

/// Why a log could not be read, written or repaired.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused. The message names the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The log is in a format newer than [`NEWEST_FORMAT`].
    #[error("this log is in format {0}, and the newest that this version reads is {NEWEST_FORMAT}")]
    NewerFormat(u64),
    /// The log is past one of the [`Limits`](crate::Limits).
    #[error("this log is past the limit on {name}, which is {limit}")]
    Limit {
        /// What is limited, with its unit.
        name: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// Part of the log can't be read as events in order.
    #[error("{0}")]
    Damaged(Box<Fault>),
    /// An event to be written doesn't have the next seq.
    #[error("the next event must have seq {expected}, not {found}")]
    OutOfSequence {
        /// The seq that was due.
        expected: u64,
        /// The event's seq.
        found: u64,
    },
    /// Another process holds the session's lock.
    #[error("DSH has this session open (it holds {0}); close DSH and try again")]
    Locked(PathBuf),
    /// A DSH is running that may have the session loaded, and holds no lock that would tell.
    #[error(
        "a running DSH may be writing this log, so it was left alone; close that DSH and try again \
        (process {process}: {command})"
    )]
    DshRunning {
        /// Its process id.
        process: u32,
        /// The start of its command.
        command: String,
    },
    /// The file was written to during its repair, and has been left as that writer left it.
    #[error("the log changed during the repair, so it was left alone; close DSH and try again")]
    Changed,
}

impl Error {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) => "io",
            Self::NewerFormat(_) => "newer_format",
            Self::Limit { .. } => "limit",
            Self::Damaged(_) => "damaged",
            Self::OutOfSequence { .. } => "out_of_sequence",
            Self::Locked(_) => "locked",
            Self::DshRunning { .. } => "dsh_running",
            Self::Changed => "changed",
        }
    }

    /// Fails once `amount` is past `limit`.
    pub(crate) fn within(amount: u64, limit: u64, name: &'static str) -> Result<(), Self> {
        if amount <= limit { Ok(()) } else { Err(Self::Limit { name, limit }) }
    }
}
