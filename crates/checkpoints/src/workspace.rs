//! Looks at and changes single paths in a captured folder. It never follows a link, in a parent
//! either, and it tells `a` from `A` on a file system that does not.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use bridle_store::{Draft, if_found};
use fs_err as fs;

use crate::capture::read_file;
use crate::stamp::{self, Stamp};
use crate::{Content, Hash, Omission, Store, paths, scan};

/// The name of a file while it is being restored. It is always the same, so that the next try
/// removes what a crash left.
const DRAFT: &str = ".bridle-restoring";

/// What is at a path now.
pub(crate) struct Look {
    pub(crate) content: Content,
    /// Its bytes, if it is a file.
    pub(crate) bytes: Vec<u8>,
    stamp: Option<Stamp>,
}

/// Remembers the names in each folder that it has listed, so use one for one pass only.
pub(crate) struct Workspaces<'a> {
    store: &'a Store,
    names: HashMap<PathBuf, HashSet<OsString>>,
    /// For each root, the folders to keep out of, or `None` if it is no longer where it was.
    roots: HashMap<PathBuf, Option<Vec<PathBuf>>>,
}

impl<'a> Workspaces<'a> {
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store, names: HashMap::new(), roots: HashMap::new() }
    }

    pub(crate) fn look(&mut self, root: &Path, path: &str) -> Look {
        let found = match self.refusal(root, path) {
            Some(reason) => Ok(Look::of(Content::unknown(reason))),
            None => self.find(root, path),
        };
        found.unwrap_or_else(|_| Look::of(Content::unknown(Omission::Unreadable)))
    }

    fn refusal(&mut self, root: &Path, path: &str) -> Option<Omission> {
        let is_plain =
            |name: &str| Path::new(name).components().eq([Component::Normal(name.as_ref())]);
        if !path.split('/').all(is_plain) {
            return Some(Omission::Outside);
        }
        let excluded = self.roots.entry(root.to_owned()).or_insert_with(|| {
            let is_in_place = dunce::canonicalize(root).is_ok_and(|resolved| resolved == root);
            is_in_place.then(|| self.store.excluded_in(root))
        });
        let Some(excluded) = excluded else { return Some(Omission::Unreadable) };
        let whole = paths::join(root, path);
        let is_excluded = excluded.iter().any(|folder| whole.starts_with(folder));
        (is_excluded || path.split('/').any(paths::is_git)).then_some(Omission::Excluded)
    }

    fn find(&mut self, root: &Path, path: &str) -> io::Result<Look> {
        let (mut whole, mut metadata) = (root.to_owned(), fs::symlink_metadata(root)?);
        for name in path.split('/') {
            whole.push(name);
            let inside = if metadata.is_dir() { self.metadata(&whole)? } else { None };
            let Some(inside) = inside else { return Ok(Look::of(Content::Absent)) };
            metadata = inside;
        }
        if !metadata.is_file() {
            return Ok(Look::of(match metadata.file_type() {
                kind if kind.is_symlink() => scan::link(&whole),
                kind if kind.is_dir() => Content::Folder { mode: stamp::folder_mode(&metadata) },
                _ => Content::unknown(Omission::Special),
            }));
        }
        let stamp = Stamp::of(&metadata);
        let (_, bytes) = read_file(&whole, self.store.limits.file_bytes)?;
        let Some(bytes) = bytes else { return Ok(Look::of(scan::too_large(stamp))) };
        let content = Content::File { hash: Hash::of(&bytes), mode: stamp::mode(&metadata) };
        Ok(Look { content, bytes, stamp: Some(stamp) })
    }

    /// Gives nothing unless the name on disk has exactly this letter case.
    fn metadata(&mut self, path: &Path) -> io::Result<Option<std::fs::Metadata>> {
        let Some(metadata) = if_found(fs::symlink_metadata(path))? else { return Ok(None) };
        let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        if !self.names.contains_key(folder) {
            let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
            self.names.insert(folder.to_owned(), names.collect::<io::Result<_>>()?);
        }
        Ok(self.names[folder].contains(name).then_some(metadata))
    }

    /// Removes what `look` found. Gives `false` if it has changed, or is a folder that is not empty.
    pub(crate) fn remove(&mut self, root: &Path, path: &str, look: &Look) -> io::Result<bool> {
        let whole = paths::join(root, path);
        if !look.still_holds(&whole)? {
            return Ok(false);
        }
        let removed = match look.content {
            Content::Folder { .. } => fs::remove_dir(&whole),
            // On Windows a link to a folder is removed as a folder.
            Content::Link { .. } => fs::remove_file(&whole).or_else(|_| fs::remove_dir(&whole)),
            _ => fs::remove_file(&whole),
        };
        match removed {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => return Ok(false),
            other => other?,
        }
        if let (Some(folder), Some(name)) = (whole.parent(), whole.file_name()) {
            self.names.get_mut(folder).map(|names| names.remove(name));
        }
        Ok(true)
    }

    /// Puts `content` in place of what `look` found. Gives `false` if something else is in the way.
    pub(crate) fn write(
        &mut self,
        (root, path): (&Path, &str),
        look: &Look,
        content: &Content,
        bytes: &[u8],
    ) -> io::Result<bool> {
        let whole = paths::join(root, path);
        if !self.make_parents(root, &whole)? || !look.still_holds(&whole)? {
            return Ok(false);
        }
        match content {
            Content::File { mode, .. } => {
                remove_draft(root, path)?;
                let mut draft = Draft::at(&whole.with_file_name(DRAFT), &whole)?;
                let file = draft.as_file();
                file.set_permissions(stamp::with_mode(file.metadata()?.permissions(), *mode))?;
                draft.write_all(bytes)?;
                if !draft.commit_if(|| look.still_holds(&whole))? {
                    return Ok(false);
                }
            }
            Content::Folder { mode } => {
                if !look.content.is_folder() {
                    fs::create_dir(&whole)?;
                }
                fs::set_permissions(
                    &whole,
                    stamp::with_mode(fs::metadata(&whole)?.permissions(), *mode),
                )?;
            }
            Content::Link { target } => make_link(target, &whole)?,
            Content::Absent | Content::Unknown { .. } => return Ok(false),
        }
        self.note(&whole);
        Ok(true)
    }

    fn make_parents(&mut self, root: &Path, path: &Path) -> io::Result<bool> {
        let parents = Vec::from_iter(path.ancestors().skip(1).take_while(|it| *it != root));
        for parent in parents.into_iter().rev() {
            match self.metadata(parent)? {
                Some(metadata) if metadata.is_dir() => {}
                _ if fs::symlink_metadata(parent).is_ok() => return Ok(false),
                _ => {
                    fs::create_dir(parent)?;
                    self.note(parent);
                }
            }
        }
        Ok(true)
    }

    fn note(&mut self, made: &Path) {
        if let (Some(folder), Some(name)) = (made.parent(), made.file_name()) {
            self.names.get_mut(folder).map(|names| names.insert(name.to_owned()));
        }
    }
}

impl Look {
    fn of(content: Content) -> Self {
        Self { content, bytes: Vec::new(), stamp: None }
    }

    /// Whether the path is still as it was found. A name that was absent may be taken by one that
    /// differs only in case.
    fn still_holds(&self, path: &Path) -> io::Result<bool> {
        Ok(match (if_found(fs::symlink_metadata(path))?, self.stamp) {
            (None, _) => self.content == Content::Absent,
            (Some(metadata), Some(stamp)) => Stamp::of(&metadata) == stamp,
            (Some(metadata), None) => self.content != Content::Absent && !metadata.is_file(),
        })
    }
}

fn remove_draft(root: &Path, beside: &str) -> io::Result<()> {
    if_found(fs::remove_file(paths::join(root, beside).with_file_name(DRAFT))).map(drop)
}

#[cfg(unix)]
fn make_link(target: &str, path: &Path) -> io::Result<()> {
    fs::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn make_link(target: &str, path: &Path) -> io::Result<()> {
    use fs::os::windows::fs::{symlink_dir, symlink_file};
    let is_folder = path.with_file_name(target).is_dir();
    if is_folder { symlink_dir(target, path) } else { symlink_file(target, path) }
}
