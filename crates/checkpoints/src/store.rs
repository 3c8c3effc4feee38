//! The store's folder, its lock, and its index in memory.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bridle_store::{Format, Lock};

use crate::ignore_rules::Matchers;
use crate::index::Index;
use crate::pack::PackWriter;
use crate::{Error, Hash, Limits, paths};

/// The format of every JSON file that this release writes.
pub(crate) const FORMAT: Format = Format::new("format", 1);

/// Captured contents, in one folder that several processes may share.
///
/// Every call blocks, some for seconds, so keep them off an event loop.
#[derive(Debug, Clone)]
pub struct Store {
    pub(crate) folder: PathBuf,
    pub(crate) limits: Limits,
    pub(crate) matchers: Arc<Matchers>,
    index: Arc<Mutex<Arc<Index>>>,
}

impl Store {
    /// A store in `folder`, which is made when it is first needed. On Unix, only its owner may enter.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (limits, matchers, index) = Default::default();
        Self { folder: folder.into(), limits, matchers, index }
    }

    /// The same store under other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The bytes that a [`Content::File`](crate::Content::File) names.
    ///
    /// # Errors
    ///
    /// [`Error::Missing`] if they have been collected, or do not match their hash.
    pub fn read(&self, hash: Hash) -> Result<Vec<u8>, Error> {
        let _lock = self.share()?;
        self.index()?.read(hash)
    }

    /// Frees the memory that makes the next call quicker.
    pub(crate) fn release_memory(&self) {
        *self.index.lock().unwrap_or_else(PoisonError::into_inner) = Arc::default();
        self.matchers.clear();
    }

    pub(crate) fn put(&self, bytes: &[u8]) -> Result<Hash, Error> {
        let (_lock, hash, packs) = (self.share()?, Hash::of(bytes), self.packs());
        if !self.index()?.has(hash) {
            let mut pack = PackWriter::new(&packs);
            pack.add(hash, bytes)?;
            pack.commit()?;
        }
        Ok(hash)
    }

    pub(crate) fn index(&self) -> io::Result<Arc<Index>> {
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        Index::refresh(&mut index, &self.packs())?;
        Ok(Arc::clone(&index))
    }

    pub(crate) fn packs(&self) -> PathBuf {
        self.folder.join("packs")
    }

    /// Takes the store's lock together with other readers. Meanwhile no pack is removed, and no
    /// restore is half done.
    pub(crate) fn share(&self) -> Result<Lock, Error> {
        Ok(Lock::acquire_shared(
            &self.create()?.join("store.lock"),
            self.limits.deadline.max(Lock::DEFAULT_TIMEOUT),
        )?)
    }

    /// Takes the store's lock alone, waiting for long enough to outlast a capture.
    pub(crate) fn exclude_others(&self) -> Result<Lock, Error> {
        let timeout = self.limits.deadline + Lock::DEFAULT_TIMEOUT;
        Ok(Lock::acquire(&self.create()?.join("store.lock"), timeout)?)
    }

    pub(crate) fn create(&self) -> io::Result<&Path> {
        if !self.folder.is_dir() {
            self.folder.parent().map(fs_err::create_dir_all).transpose()?;
            let mut builder = std::fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&self.folder)?;
        }
        Ok(&self.folder)
    }

    /// The excluded folders inside `root`. One that is around `root` does not count, since
    /// worktrees may be kept in such a folder.
    pub(crate) fn excluded_in(&self, root: &Path) -> Vec<PathBuf> {
        let all = self.limits.excluded.iter().chain([&self.folder]).map(|it| paths::resolve(it));
        all.filter(|folder| folder.starts_with(root)).collect()
    }

    pub(crate) fn check_space(&self, bytes: u64) -> Result<(), Error> {
        let needed = bytes.saturating_add(self.limits.free_bytes);
        let is_low = bytes > 0 && fs4::available_space(&self.folder)? < needed;
        if is_low { Err(Error::LowOnSpace(needed)) } else { Ok(()) }
    }
}
