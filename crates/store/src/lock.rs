use std::{
    fs::TryLockError,
    io,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use crate::{Error, folder};

/// No system call waits for a lock with a deadline, so it is tried this often. A longer pause
/// would miss the short gaps between another process's writes.
const TRY_EVERY: Duration = Duration::from_millis(1);

type Take = fn(&std::fs::File) -> Result<(), TryLockError>;

/// A lock on a file, which lasts until it is dropped or its process dies.
///
/// It excludes every other `Lock` of that file, in this process too, and whoever uses
/// [`File::lock`](std::fs::File::lock) or `flock`. Lock a file of its own, and not one that gets
/// replaced. The file and its folder are created, and stay afterwards.
///
/// ```
/// use bridle_store::Lock;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("owner.lock");
/// let owner = Lock::try_acquire(&path)?;
/// assert!(owner.is_some());
/// assert!(Lock::try_acquire(&path)?.is_none());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct Lock {
    file: fs_err::File,
}

impl Lock {
    /// Far longer than a write takes, and short enough for a person to wait.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

    /// Takes the lock, waiting for at most `timeout`. Those who wait are served in no fixed order.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`] when the time is up, or [`Error::Io`].
    pub fn acquire(path: &Path, timeout: Duration) -> Result<Self, Error> {
        Self::wait_for(path, timeout, std::fs::File::try_lock)
    }

    /// As [`acquire`](Self::acquire), but any number of callers may have the lock in this way at
    /// once. They exclude only those who take it in the other ways.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`] when the time is up, or [`Error::Io`].
    pub fn acquire_shared(path: &Path, timeout: Duration) -> Result<Self, Error> {
        Self::wait_for(path, timeout, std::fs::File::try_lock_shared)
    }

    fn wait_for(path: &Path, timeout: Duration, take: Take) -> Result<Self, Error> {
        let (file, start) = (open(path)?, Instant::now());
        while !try_lock(&file, take)? {
            if start.elapsed() >= timeout {
                return Err(Error::Locked { path: path.to_owned() });
            }
            thread::sleep(TRY_EVERY);
        }
        Ok(Self { file })
    }

    /// Takes the lock without waiting, or gives `None` if someone else has it.
    ///
    /// # Errors
    ///
    /// The file cannot be opened, or its file system has no locks.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        Ok(try_lock(&file, std::fs::File::try_lock)?.then(|| Self { file }))
    }

    /// The locked file.
    pub fn as_file(&self) -> &std::fs::File {
        self.file.file()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough. A child that is being started shares the lock until it runs its
        // program, and Windows frees the lock of a closed file only some time later.
        let _ = self.file.unlock();
    }
}

/// Windows cannot lock a file that is open only for appending.
fn open(path: &Path) -> io::Result<fs_err::File> {
    folder::create_for(path)?;
    fs_err::File::options().create(true).read(true).write(true).truncate(false).open(path)
}

fn try_lock(file: &fs_err::File, take: Take) -> io::Result<bool> {
    match take(file.file()) {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => {
            let message = format!("could not lock {}: {error}", file.path().display());
            Err(io::Error::new(error.kind(), message))
        }
    }
}
