//! Renames a file, and tries again while the file is only in use by someone else.

use std::{io, path::Path, thread, time::Duration};

/// About a second in all.
const PAUSES_MS: [u64; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

/// Asks `may_rename` before each try, and gives `false` once it says no.
pub(crate) fn rename_if(
    from: &Path,
    to: &Path,
    mut may_rename: impl FnMut() -> io::Result<bool>,
) -> io::Result<bool> {
    let renamed = with_retries(thread::sleep, || {
        // Unlike tempfile's `persist`, this can replace a file that is being read on NTFS. fs-err's
        // `rename` would hide the system's error code.
        may_rename()?.then(|| std::fs::rename(from, to)).transpose()
    });
    renamed.map(|renamed| renamed.is_some()).map_err(|error| {
        io::Error::new(error.kind(), format!("could not replace {}: {error}", to.display()))
    })
}

fn with_retries<T>(
    mut sleep: impl FnMut(Duration),
    mut work: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for pause in PAUSES_MS {
        match work() {
            Err(error) if is_in_use(&error) => sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    work()
}

/// Windows refuses while a reader or a virus scanner has either file open, and a network drive
/// reports the same as busy.
fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    match error.raw_os_error() {
        Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION) if cfg!(windows) => true,
        _ => matches!(error.kind(), io::ErrorKind::ResourceBusy | io::ErrorKind::Interrupted),
    }
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    /// The outcome of work that fails so many times, and the milliseconds spent in pauses.
    fn after_failures(kind: io::ErrorKind, count: usize) -> (Result<(), io::ErrorKind>, u128) {
        let (mut failures, mut slept) = (std::iter::repeat_n(kind, count), Duration::ZERO);
        let work = || failures.next().map_or(Ok(()), |kind| Err(kind.into()));
        let result = with_retries(|pause| slept += pause, work);
        (result.map_err(|error| error.kind()), slept.as_millis())
    }

    #[test]
    fn a_passing_failure_is_tried_again_for_about_a_second() {
        assert_eq!(after_failures(ResourceBusy, 3), (Ok(()), 7));
        assert_eq!(after_failures(ResourceBusy, usize::MAX), (Err(ResourceBusy), 1023));
    }

    #[test]
    fn a_lasting_failure_is_not_tried_again() {
        assert_eq!(after_failures(NotFound, 1), (Err(NotFound), 0));
    }

    #[test]
    fn the_codes_of_a_file_in_use_count_only_on_windows() {
        for code in [5, 32, 33] {
            assert_eq!(is_in_use(&io::Error::from_raw_os_error(code)), cfg!(windows));
        }
    }
}
