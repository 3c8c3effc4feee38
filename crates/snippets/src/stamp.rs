//! Tells from a file's metadata that it has not changed, where that is certain.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

/// Which file a path leads to, and when that last changed. No program can set this time back, as
/// it can the modification time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    device_and_inode: (u64, u64),
    length: u64,
    changed_at: Duration,
}

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        // Opening it makes a network drive ask its server.
        let file = fs_err::File::open(path).ok()?.metadata().ok()?;
        let (seconds, nanos) = (file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        Some(Self {
            device_and_inode: (file.dev(), file.ino()),
            length: file.len(),
            changed_at: Duration::new(seconds, nanos),
        })
    }

    /// Windows' time of change is not in the standard library.
    #[cfg(not(unix))]
    pub(crate) fn of(_: &Path) -> Option<Self> {
        None
    }

    /// Whether any edit after `now` would give another stamp. Two edits within one tick of the
    /// file system's clock give the same, and a clock with no fractions may tick every two seconds.
    pub(crate) fn is_settled(self, now: SystemTime) -> bool {
        let ticks = if self.changed_at.subsec_nanos() == 0 { 3000 } else { 100 };
        let settled_at = self.changed_at + Duration::from_millis(ticks);
        now.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|now| now >= settled_at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_counts_only_once_its_tick_has_passed() {
        let is_settled = |changed_ms, now_ms| {
            let changed_at = Duration::from_millis(changed_ms);
            Stamp { device_and_inode: (1, 1), length: 1, changed_at }
                .is_settled(SystemTime::UNIX_EPOCH + Duration::from_millis(now_ms))
        };
        assert_eq!([4000, 5010, 5110].map(|now| is_settled(5010, now)), [false, false, true]);
        assert_eq!([5110, 7000, 8000].map(|now| is_settled(5000, now)), [false, false, true]);
    }
}
