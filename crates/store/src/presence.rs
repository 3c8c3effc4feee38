use std::path::Path;

use crate::{Error, Lock};

const EXTENSION: &str = "running";

/// Says that a process is running, until this is dropped or the process dies.
///
/// Each process that joins keeps a file locked in one folder. The system frees the lock when the
/// process dies. A process id would not do, since it may have been given to another program since.
///
/// ```
/// use bridle_store::Presence;
///
/// # let folder = tempfile::tempdir()?;
/// let first = Presence::join(folder.path(), "first")?;
/// drop(Presence::join(folder.path(), "second")?);
/// assert_eq!(Presence::list(folder.path())?, ["first"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "the process counts as gone when this is dropped"]
pub struct Presence {
    _lock: Lock,
}

impl Presence {
    /// Joins under `name`, which must be fit for a file name and used by no other process.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`] or [`Error::Io`].
    pub fn join(folder: &Path, name: &str) -> Result<Self, Error> {
        // Without this, `list` could remove the new file before it is locked.
        let _folder = lock_folder(folder)?;
        let path = folder.join(name).with_added_extension(EXTENSION);
        Ok(Self { _lock: Lock::acquire(&path, Lock::DEFAULT_TIMEOUT)? })
    }

    /// The names of the processes that are running, in order. The files of the others are removed.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`] or [`Error::Io`].
    pub fn list(folder: &Path) -> Result<Vec<String>, Error> {
        let _folder = lock_folder(folder)?;
        let mut names = Vec::new();
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != EXTENSION) {
                continue;
            }
            if Lock::try_acquire(&path)?.is_none() {
                names.extend(path.file_stem().map(|name| name.to_string_lossy().into_owned()));
            } else {
                fs_err::remove_file(&path)?;
            }
        }
        names.sort();
        Ok(names)
    }
}

fn lock_folder(folder: &Path) -> Result<Lock, Error> {
    Lock::acquire(&folder.join("folder.lock"), Lock::DEFAULT_TIMEOUT)
}
