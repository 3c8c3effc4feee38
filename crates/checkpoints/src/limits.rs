use std::{path::PathBuf, time::Duration};

/// The bounds of a [`Store`](crate::Store). Start from the default, and change what you need.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size that the store is cut down to. One capture may be half of it. 4 GiB.
    pub store_bytes: u64,
    /// How long steps and restores are kept. 30 days.
    pub age: Duration,
    /// A larger file is named in a capture, and not stored. 10 MiB.
    pub file_bytes: u64,
    /// The most files and folders in a capture. 200,000.
    pub entries: u64,
    /// How long a capture may take. 10 seconds.
    pub deadline: Duration,
    /// The space that a capture must leave free on the store's disk. 1 GiB.
    pub free_bytes: u64,
    /// Folders that are never captured or written to, besides the store itself and every `.git`.
    pub excluded: Vec<PathBuf>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            store_bytes: 4 << 30,
            age: Duration::from_hours(30 * 24),
            file_bytes: 10 << 20,
            entries: 200_000,
            deadline: Duration::from_secs(10),
            free_bytes: 1 << 30,
            excluded: Vec::new(),
        }
    }
}
