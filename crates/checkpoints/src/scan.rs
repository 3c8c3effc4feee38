//! The first half of a capture: lists a folder and finds what has changed, reading no file. So a
//! folder that is past a limit is refused before anything is stored.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use crate::ignore_rules::{IGNORE_FILES, Matchers, Rules};
use crate::index::Index;
use crate::listing::{self, Entry};
use crate::stamp::{self, Stamp};
use crate::{Content, Error, Hash, Limits, Omission, pack, paths};

/// Deeper folders are not captured, so that the walk cannot overflow its stack.
const DEEPEST: usize = 256;

pub(crate) enum Found {
    /// All of it is in the store.
    Stored(Entry),
    /// A file that must be read.
    File { name: String },
    /// A folder whose listing must be written.
    Folder { name: String, mode: u32, inside: Vec<Found> },
}

pub(crate) struct Scan<'a> {
    pub(crate) index: &'a Index,
    pub(crate) matchers: &'a Matchers,
    pub(crate) limits: &'a Limits,
    pub(crate) excluded: &'a [PathBuf],
    pub(crate) deadline: Instant,
    pub(crate) totals: Totals,
}

#[derive(Default)]
pub(crate) struct Totals {
    entries: AtomicU64,
    bytes: AtomicU64,
    pub(crate) bytes_to_read: AtomicU64,
}

impl Scan<'_> {
    pub(crate) fn root(&self, root: &str) -> Result<Vec<Found>, Error> {
        let entries = fs_err::read_dir(root).map(drop).and_then(|()| self.list(root))?;
        self.folder(root, entries, &Rules::above(root, self.matchers)?, 0)
    }

    /// Lists a folder by name, with whether each name is Unicode. It stops just past the limit,
    /// since one folder can hold millions.
    fn list(&self, folder: &str) -> io::Result<Vec<(String, bool, DirEntry)>> {
        let named = |entry: DirEntry| match entry.file_name().into_string() {
            Ok(name) => (name, true, entry),
            Err(name) => (name.to_string_lossy().into_owned(), false, entry),
        };
        let entries = fs::read_dir(folder)?.take(self.limits.entries.saturating_add(1) as usize);
        let mut entries = entries.map(|entry| entry.map(named)).collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Ok(entries)
    }

    fn folder(
        &self,
        folder: &str,
        entries: Vec<(String, bool, DirEntry)>,
        outer: &Rules,
        depth: usize,
    ) -> Result<Vec<Found>, Error> {
        let count = entries.len() as u64;
        if self.totals.entries.fetch_add(count, Relaxed) + count > self.limits.entries {
            return Err(Error::TooManyFiles(self.limits.entries));
        }
        let find = |name: &str| entries.binary_search_by(|it| it.0.as_str().cmp(name)).ok();
        let is_repository = find(".git").is_some();
        let mut rules = if is_repository {
            Rules::of_repository(folder, self.matchers)?
        } else {
            outer.clone()
        };
        for name in IGNORE_FILES {
            if find(name).is_some_and(|at| !entries[at].2.path().is_dir()) {
                rules.add(folder, name.as_ref(), self.matchers)?;
            }
        }
        let found = entries.into_par_iter().map(|(name, is_unicode, entry)| {
            if is_unicode {
                self.entry(child(folder, &name), name, entry, &rules, depth)
            } else {
                Ok(omitted(name, Omission::Special))
            }
        });
        found.collect()
    }

    fn entry(
        &self,
        path: String,
        name: String,
        entry: DirEntry,
        rules: &Rules,
        depth: usize,
    ) -> Result<Found, Error> {
        if Instant::now() > self.deadline {
            return Err(Error::TooSlow);
        }
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if paths::is_git(&name)
            || (is_folder && self.excluded.iter().any(|it| it == Path::new(&path)))
        {
            return Ok(omitted(name, Omission::Excluded));
        }
        if rules.ignore(&path, is_folder) {
            return Ok(omitted(name, Omission::Ignored));
        }
        let metadata = match metadata_of(entry) {
            Ok(metadata) => metadata,
            Err(error) => return Ok(Found::Stored(unreadable(name, &error))),
        };
        if metadata.is_file() {
            return self.file(&path, name, &metadata);
        }
        if metadata.is_symlink() {
            return Ok(Found::Stored(Entry::new(name, link(path.as_ref()))));
        }
        if !metadata.is_dir() || depth >= DEEPEST {
            return Ok(omitted(name, Omission::Special));
        }
        let inside = match self.list(&path) {
            Ok(entries) => self.folder(&path, entries, rules, depth + 1)?,
            Err(error) => return Ok(Found::Stored(unreadable(name, &error))),
        };
        let mode = stamp::folder_mode(&metadata);
        Ok(match self.stored_listing(&inside) {
            None => Found::Folder { name, mode, inside },
            listing => Found::Stored(Entry { name, content: Content::Folder { mode }, listing }),
        })
    }

    fn file(&self, path: &str, name: String, metadata: &fs::Metadata) -> Result<Found, Error> {
        let stamp = Stamp::of(metadata);
        if stamp.size > self.limits.file_bytes {
            return Ok(Found::Stored(Entry::new(name, too_large(stamp))));
        }
        let most = self.limits.store_bytes / 2;
        if self.totals.bytes.fetch_add(stamp.size, Relaxed) + stamp.size > most {
            return Err(Error::TooManyBytes(most));
        }
        let Some(hash) = self.index.recall(&pack::path_key(path), stamp) else {
            self.totals.bytes_to_read.fetch_add(stamp.size, Relaxed);
            return Ok(Found::File { name });
        };
        Ok(Found::Stored(Entry::new(name, Content::File { hash, mode: stamp::mode(metadata) })))
    }

    fn stored_listing(&self, inside: &[Found]) -> Option<Hash> {
        let stored =
            inside.iter().map(|it| if let Found::Stored(it) = it { Some(it) } else { None });
        let entries = stored.collect::<Option<Vec<_>>>()?;
        Some(Hash::of(&listing::encode(entries.into_iter()))).filter(|hash| self.index.has(*hash))
    }
}

/// Windows lists the size and time that a file had when it was last closed, which may be old.
fn metadata_of(entry: DirEntry) -> io::Result<fs::Metadata> {
    if cfg!(windows) { fs::symlink_metadata(entry.path()) } else { entry.metadata() }
}

pub(crate) fn child(folder: &str, name: &str) -> String {
    let mut path = String::with_capacity(folder.len() + name.len() + 1);
    path.push_str(folder.trim_end_matches(MAIN_SEPARATOR));
    path.push(MAIN_SEPARATOR);
    path + name
}

pub(crate) fn link(path: &Path) -> Content {
    match fs::read_link(path).map(|target| target.into_os_string().into_string()) {
        Ok(Ok(target)) => Content::Link { target },
        Ok(Err(_)) => Content::unknown(Omission::Special),
        Err(_) => Content::unknown(Omission::Unreadable),
    }
}

pub(crate) fn too_large(stamp: Stamp) -> Content {
    Content::Unknown { reason: Omission::TooLarge, stamp: stamp.digest() }
}

/// The entry for something that could not be read. It may simply have been deleted during the
/// capture.
pub(crate) fn unreadable(name: String, error: &io::Error) -> Entry {
    let is_gone = error.kind() == io::ErrorKind::NotFound;
    Entry::new(name, if is_gone { Content::Absent } else { Content::unknown(Omission::Unreadable) })
}

fn omitted(name: String, reason: Omission) -> Found {
    Found::Stored(Entry::new(name, Content::unknown(reason)))
}
