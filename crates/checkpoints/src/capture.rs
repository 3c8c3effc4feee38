//! Captures a folder: stores what its [scan](crate::scan) found to be new.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::index::Index;
use crate::listing::{self, Entry};
use crate::pack::{self, PackWriter, Seen};
use crate::scan::{self, Found, Scan};
use crate::stamp::{self, Stamp};
use crate::{Content, Error, Hash, Store, git};

/// More than this many threads only wait for the disk.
const MOST_THREADS: usize = 8;
const STACK_BYTES: usize = 16 << 20;

/// A folder as it was at one moment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Checkpoint {
    /// The folder, with every link in its path resolved.
    pub root: PathBuf,
    /// Two checkpoints of the same files have the same hash.
    pub hash: Hash,
    /// The commit that was checked out there, if it is in a git repository.
    pub git_head: Option<String>,
}

impl Store {
    /// Captures all that is in `folder` and not ignored. It reads only files that may have changed.
    ///
    /// The contents stay in the store for at least a day, and for as long as a
    /// [`History`](crate::History) or a restore needs them. See [`collect`](Self::collect).
    ///
    /// # Errors
    ///
    /// When the folder is past one of the [`Limits`](crate::Limits), has an ignore file that cannot
    /// be followed, or the store cannot be written.
    pub fn capture(&self, folder: &Path) -> Result<Checkpoint, Error> {
        let (limits, now) = (&self.limits, SystemTime::now());
        let deadline = Instant::now() + limits.deadline;
        let root = dunce::canonicalize(folder).or_else(|_| fs_err::canonicalize(folder))?;
        let path =
            root.to_str().ok_or_else(|| io::Error::other("the folder's name is not Unicode"))?;
        let _lock = self.share()?;
        let (index, packs) = (&*self.index()?, self.packs());
        let excluded = &self.excluded_in(&root);
        if excluded.contains(&root) {
            return Err(
                io::Error::other(format!("{path} is a folder that is never captured")).into()
            );
        }
        let totals = Default::default();
        let scan = Scan { index, matchers: &self.matchers, limits, excluded, deadline, totals };

        let threads =
            std::thread::available_parallelism().map_or(1, |it| it.get().min(MOST_THREADS));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(io::Error::other)?;
        let found = pool.install(|| scan.root(path))?;
        self.check_space(scan.totals.bytes_to_read.into_inner())?;

        let pack = Mutex::new(PackWriter::new(&packs));
        let reading = Reading { index, pack, file_bytes: limits.file_bytes, now, deadline };
        let hash = pool.install(|| reading.folder(path, found));
        if matches!(hash, Ok(_) | Err(Error::Deadline)) {
            reading.pack.into_inner().unwrap_or_else(PoisonError::into_inner).commit()?;
        }
        Ok(Checkpoint { hash: hash?, git_head: git::head(&root), root })
    }
}

struct Reading<'a> {
    index: &'a Index,
    pack: Mutex<PackWriter<'a>>,
    file_bytes: u64,
    now: SystemTime,
    deadline: Instant,
}

impl<'a> Reading<'a> {
    fn folder(&self, folder: &str, inside: Vec<Found>) -> Result<Hash, Error> {
        let entries = inside.into_par_iter().map(|found| match found {
            Found::Stored(entry) => Ok(entry),
            Found::File { name } => self.file(&scan::child(folder, &name), name),
            Found::Folder { name, mode, inside } => {
                let listing = Some(self.folder(&scan::child(folder, &name), inside)?);
                Ok(Entry { name, content: Content::Folder { mode }, listing })
            }
        });
        let entries = entries.collect::<Result<Vec<_>, Error>>()?;
        self.put(&listing::encode(entries.iter()))
    }

    fn file(&self, path: &str, name: String) -> Result<Entry, Error> {
        if Instant::now() > self.deadline {
            return Err(Error::Deadline);
        }
        let (metadata, bytes) = match read_file(path.as_ref(), self.file_bytes) {
            Ok(read) => read,
            Err(error) => return Ok(scan::unreadable(name, &error)),
        };
        let stamp = Stamp::of(&metadata);
        let Some(bytes) = bytes else { return Ok(Entry::new(name, scan::too_large(stamp))) };
        let hash = self.put(&bytes)?;
        if stamp.is_reliable(self.now) {
            self.pack().add_seen(pack::path_key(path), Seen { stamp, hash });
        }
        Ok(Entry::new(name, Content::File { hash, mode: stamp::mode(&metadata) }))
    }

    fn put(&self, bytes: &[u8]) -> Result<Hash, Error> {
        let hash = Hash::of(bytes);
        if !self.index.has(hash) {
            self.pack().add(hash, bytes)?;
        }
        Ok(hash)
    }

    fn pack(&self) -> MutexGuard<'_, PackWriter<'a>> {
        self.pack.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives no bytes if there are more than `most`. The metadata is from before the read, so a write
/// during it changes the file's stamp.
pub(crate) fn read_file(
    path: &Path,
    most: u64,
) -> io::Result<(std::fs::Metadata, Option<Vec<u8>>)> {
    let file = std::fs::File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > most {
        return Ok((metadata, None));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((metadata, Some(bytes).filter(|bytes| bytes.len() as u64 <= most)))
}
