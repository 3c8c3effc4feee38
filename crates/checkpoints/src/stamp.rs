//! What the file system says of a file without its being read.

use std::fs::{Metadata, Permissions};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The coarsest clock of a common file system, FAT's, ticks this often.
const TICK: Duration = Duration::from_secs(2);

/// While a file's stamp stays the same, so do its contents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    pub(crate) modified: u64,
    /// On Unix, a time that no program can set back. Elsewhere, when the file was created.
    pub(crate) changed: u64,
    pub(crate) inode: u64,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let (changed, inode) = identity(metadata);
        let modified = metadata.modified().map_or(u64::MAX, nanos);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// Whether a later write is sure to change this stamp. A file that was written within the last
    /// tick may be written again and keep it.
    pub(crate) fn is_reliable(&self, now: SystemTime) -> bool {
        self.modified.max(self.changed) < nanos(now - TICK)
    }

    /// A number that changes when the file does, for a file whose contents are not stored.
    pub(crate) fn digest(&self) -> u64 {
        self.modified ^ self.size.rotate_left(32)
    }
}

pub(crate) fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

pub(crate) fn now_ms() -> u64 {
    nanos(SystemTime::now()) / 1_000_000
}

pub(crate) fn folder_mode(metadata: &Metadata) -> u32 {
    mode(metadata) | 0o700
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    let seconds = metadata.ctime().max(0).cast_unsigned();
    (seconds.saturating_mul(1_000_000_000) + metadata.ctime_nsec().cast_unsigned(), metadata.ino())
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.created().map_or(0, nanos), 0)
}

#[cfg(unix)]
pub(crate) fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o7777
}

#[cfg(not(unix))]
pub(crate) fn mode(metadata: &Metadata) -> u32 {
    if metadata.is_file() && metadata.permissions().readonly() { 0o444 } else { 0o644 }
}

#[cfg(unix)]
pub(crate) fn with_mode(_: Permissions, mode: u32) -> Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(mode)
}

#[cfg(not(unix))]
pub(crate) fn with_mode(mut permissions: Permissions, mode: u32) -> Permissions {
    permissions.set_readonly(mode & 0o200 == 0);
    permissions
}
