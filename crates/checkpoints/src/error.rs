use std::{io, path::PathBuf};

/// Why a capture or a restore could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder has more files and folders than [`Limits::entries`](crate::Limits::entries).
    #[error("the folder has more than {0} files")]
    TooManyFiles(u64),
    /// Its files would fill more than half of the store.
    #[error("the folder holds more than {} MB", .0 >> 20)]
    TooManyBytes(u64),
    /// Listing the folder took longer than [`Limits::deadline`](crate::Limits::deadline).
    #[error("the folder could not be listed in time")]
    TooSlow,
    /// The deadline passed while files were being read. What was read is kept for the next try.
    #[error("the folder's files could not all be read in time")]
    Deadline,
    /// Storing more would leave less than [`Limits::free_bytes`](crate::Limits::free_bytes).
    #[error("the disk has less than {} MB free", .0 >> 20)]
    LowOnSpace(u64),
    /// Going on without an ignore file's rules could store what it keeps out.
    #[error("cannot follow {}: {cause}", path.display())]
    IgnoreFile {
        /// The ignore file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The store no longer has some content, or its copy is damaged.
    #[error("the stored copy has expired or is damaged")]
    Missing,
    /// No restore has that id, or it has expired.
    #[error("there is no restore {0:?}")]
    UnknownRestore(String),
    /// Someone else is at work on the files that a restore would change.
    #[error("another agent is at work in {}", .0.display())]
    FolderInUse(PathBuf),
    /// One of the store's own files is locked, damaged or of a newer format.
    #[error(transparent)]
    Store(#[from] bridle_store::Error),
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// A name for the cause that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooManyFiles(_) => "too-many-files",
            Self::TooManyBytes(_) => "too-many-bytes",
            Self::TooSlow | Self::Deadline => "too-slow",
            Self::LowOnSpace(_) => "low-on-space",
            Self::IgnoreFile { .. } => "bad-ignore-file",
            Self::Missing => "expired",
            Self::UnknownRestore(_) => "unknown-restore",
            Self::FolderInUse(_) => "folder-in-use",
            Self::Store(error) => error.code(),
            Self::Io(_) => "files-io",
        }
    }
}
