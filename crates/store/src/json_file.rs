use std::{path::PathBuf, time::Duration};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Damage, Error, Format, Lock, folder, if_found, replace, set_aside};

/// A file of one JSON object, which several processes may read and change at once.
///
/// A file of a later version is never overwritten, and a damaged one only after it has been copied.
#[derive(Debug, Clone)]
pub struct JsonFile {
    path: PathBuf,
    format: Format,
    lock: PathBuf,
    lock_timeout: Duration,
}

impl JsonFile {
    /// Touches nothing yet. The first update makes the file and its folder.
    pub fn new(path: impl Into<PathBuf>, format: Format) -> Self {
        let path = path.into();
        let lock = path.with_added_extension("lock");
        Self { path, format, lock, lock_timeout: Lock::DEFAULT_TIMEOUT }
    }

    /// Names the lock file beside it, which is `<name>.lock` otherwise.
    #[must_use]
    pub fn with_lock_name(self, name: &str) -> Self {
        Self { lock: self.path.with_file_name(name), ..self }
    }

    /// Sets how long a call waits for the lock, which is [`Lock::DEFAULT_TIMEOUT`] otherwise.
    #[must_use]
    pub fn with_lock_timeout(self, lock_timeout: Duration) -> Self {
        Self { lock_timeout, ..self }
    }

    /// The stored value, or `None` if there is no file.
    ///
    /// # Errors
    ///
    /// Any [`Error`]. A damaged file stays where it is.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        // Readers lock too, because some Windows drives cannot replace a file that is open. Even asking
        // whether the file exists opens it, so this asks about its folder.
        let _lock = folder::of(&self.path).is_dir().then(|| self.lock()).transpose()?;
        self.read_without_lock()
    }

    /// As [`read`](Self::read), but it never waits. It still sees a whole file, though on some
    /// Windows drives a writer has to try again while it reads.
    ///
    /// # Errors
    ///
    /// Any [`Error`] but [`Error::Locked`].
    pub fn read_without_lock<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let bytes = if_found(fs_err::read(&self.path))?;
        bytes.map(|bytes| self.format.decode(&self.path, &bytes)).transpose()
    }

    /// Replaces the stored value with what `change` makes of it, under the lock.
    ///
    /// `change` gets `None` for a missing file and for a damaged one. That is first copied to
    /// `<name>.damaged-<number>`, and the result says so.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`], [`Error::Newer`] or [`Error::Io`].
    pub fn update<T: DeserializeOwned, New: Serialize>(
        &self,
        change: impl FnOnce(Option<T>) -> New,
    ) -> Result<Option<Damage>, Error> {
        self.update_checked(Ok, change)
    }

    /// As [`update`](Self::update), but a value that `check` refuses counts as damage too.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn update_checked<T: DeserializeOwned, Checked, New: Serialize>(
        &self,
        check: impl FnOnce(T) -> Result<Checked, String>,
        change: impl FnOnce(Option<Checked>) -> New,
    ) -> Result<Option<Damage>, Error> {
        let _lock = self.lock()?;
        let (mut stored, mut damage) = (None, None);
        if let Some(bytes) = if_found(fs_err::read(&self.path))? {
            let checked = match self.format.decode(&self.path, &bytes) {
                Err(Error::Damaged { cause, .. }) => Err(cause),
                other => check(other?),
            };
            match checked {
                Ok(value) => stored = Some(value),
                Err(cause) => damage = Some(self.keep(&bytes, cause)?),
            }
        }
        replace(&self.path, &self.format.encode(&change(stored))?)?;
        Ok(damage)
    }

    fn keep(&self, bytes: &[u8], cause: String) -> Result<Damage, Error> {
        let numbered = |number| self.path.with_added_extension(format!("damaged-{number}"));
        Ok(Damage { path: self.path.clone(), cause, kept: set_aside(bytes, numbered)? })
    }

    fn lock(&self) -> Result<Lock, Error> {
        Lock::acquire(&self.lock, self.lock_timeout)
    }
}
