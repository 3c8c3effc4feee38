use std::{io, path::PathBuf};

/// Why a file could not be used. It is unchanged after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Someone else still had the lock at the deadline.
    #[error(
        "{} is locked by another process, which did not release it in time: try again, or end that process if it is stuck",
        path.display()
    )]
    Locked {
        /// The lock file.
        path: PathBuf,
    },
    /// The file's contents are not what was written.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A later release wrote the file.
    #[error("{} has format version {version}, which needs a newer release", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// The version that it states.
        version: u64,
    },
}

impl Error {
    /// A name for the cause that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) => "store-unavailable",
            Self::Locked { .. } => "store-locked",
            Self::Damaged { .. } => "store-damaged",
            Self::Newer { .. } => "store-newer",
        }
    }
}

/// Keeps the message. A lock that was not released becomes [`io::ErrorKind::TimedOut`].
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            Error::Locked { .. } => Self::new(io::ErrorKind::TimedOut, error),
            Error::Damaged { .. } | Error::Newer { .. } => {
                Self::new(io::ErrorKind::InvalidData, error)
            }
        }
    }
}
