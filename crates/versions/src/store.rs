//! The file of versions: a header line, then one version to a line.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use bridle_store::{Lock, if_found, without_bom};
use serde::{Deserialize, Serialize};

use crate::files::{self, FORMAT};
use crate::{Error, Tree, Version};

const VERSIONS: &str = "versions.jsonl";
const DAMAGED: &str = ".damaged";

/// The versions of every conversation, kept in one folder that several processes may share.
///
/// It is also the journal of each [`Machine`](crate::Machine). After a crash,
/// [`interrupted`](Self::interrupted) gives the machines of the edits that were cut off.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let store = bridle_versions::Store::new(folder.path());
/// assert!(store.tree("never-edited")?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Store {
    pub(crate) folder: PathBuf,
    /// The lock of each edit that this store is making. It tells other processes not to recover
    /// that edit.
    pub(crate) edit_locks: Mutex<HashMap<String, Lock>>,
}

#[derive(Serialize, Deserialize)]
struct FileHeader {
    /// The number of versions, which reveals a file that was cut short at the end of a line.
    #[serde(default)]
    count: usize,
}

impl Store {
    /// A store in `folder`, which is created at the first write.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), edit_locks: Mutex::default() }
    }

    /// The conversation that a session belongs to, or `None` if it has no other version.
    ///
    /// # Errors
    ///
    /// When the file cannot be read, or a newer release wrote it.
    pub fn tree(&self, session: &str) -> Result<Option<Tree>, Error> {
        Ok(Tree::of(session, self.read()?))
    }

    /// Finds the two sessions that a request about `session` involves. The first has the log to
    /// read: that of `version`, or else of `session`'s own version. The second is the
    /// conversation's visible session. They differ for a switch, and for an edit of an archived
    /// version.
    ///
    /// # Errors
    ///
    /// When the version is unknown, every version is archived, or the store cannot be read.
    pub fn locate(
        &self,
        session: &str,
        version: Option<u32>,
        is_archived: impl Fn(&str) -> bool,
    ) -> Result<(String, String), Error> {
        let tree = self.tree(session)?;
        let (own, visible) = if is_archived(session) {
            let tree = tree.as_ref().ok_or(Error::Archived)?;
            let visible = tree.versions().iter().filter(|it| !is_archived(&it.session));
            let visible = visible.max_by_key(|it| it.shown_at).ok_or(Error::Archived)?;
            (tree.current().session.as_str(), visible.session.as_str())
        } else {
            (session, session)
        };
        let history = match version {
            Some(id) => &tree.as_ref().ok_or(Error::UnknownVersion(id))?.version(id)?.session,
            None => own,
        };
        Ok((history.into(), visible.into()))
    }

    /// Every conversation that has more than one version, seen from the one that was last shown.
    ///
    /// # Errors
    ///
    /// As [`tree`](Self::tree).
    pub fn trees(&self) -> Result<Vec<Tree>, Error> {
        Ok(Tree::all(self.read()?))
    }

    /// The damaged files that were set aside. Each is listed until a person removes it.
    ///
    /// # Errors
    ///
    /// When the folder cannot be read.
    pub fn damaged_files(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(files::list(&self.folder, DAMAGED)?)
    }

    pub(crate) fn read(&self) -> Result<Vec<Version>, Error> {
        match self.load()? {
            (versions, None) => Ok(versions),
            (_, Some(_)) => self.update(|versions| Ok(versions.clone())),
        }
    }

    /// Changes the versions under the store's lock, setting a damaged file aside first.
    pub(crate) fn update<T>(
        &self,
        change: impl FnOnce(&mut Vec<Version>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _lock = Lock::acquire(&self.folder.join("versions.lock"), Lock::DEFAULT_TIMEOUT)?;
        let (mut versions, damaged) = self.load()?;
        let result = change(&mut versions)?;
        if let Some(bytes) = damaged {
            self.set_aside(VERSIONS, &bytes)?;
        }
        let mut text = FORMAT.encode(&FileHeader { count: versions.len() })?;
        versions.iter().try_for_each(|version| write_line(&mut text, version))?;
        bridle_store::replace(&self.folder.join(VERSIONS), &text)?;
        Ok(result)
    }

    pub(crate) fn set_aside(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let numbered = |number| self.folder.join(format!("{name}.{number}{DAMAGED}"));
        bridle_store::set_aside(bytes, numbered).map(drop)
    }

    /// The versions that can be read, and the file's bytes if that is not all of them.
    fn load(&self) -> Result<(Vec<Version>, Option<Vec<u8>>), Error> {
        let path = self.folder.join(VERSIONS);
        let Some(bytes) = if_found(fs_err::read(&path))? else { return Ok((Vec::new(), None)) };
        let lines = without_bom(&bytes).split(|&byte| byte == b'\n');
        let lines: Vec<_> = lines.filter(|line| !line.trim_ascii().is_empty()).collect();
        let first_line = lines.first().copied().unwrap_or_default();
        let header = files::decode_unless_damaged::<FileHeader>(&path, first_line)?;
        let mut versions: Vec<Version> = Vec::new();
        for version in lines.iter().filter_map(|line| serde_json::from_slice::<Version>(line).ok())
        {
            // Ids must rise, and each must be above its parent's. That rules out a cycle.
            let floor = versions.last().map(|last| last.id).max(version.parent);
            if Some(version.id) > floor {
                versions.push(version);
            }
        }
        let is_whole = header.is_some_and(|header| header.count == versions.len())
            && lines.len() == versions.len() + 1;
        Ok((versions, (!is_whole).then_some(bytes)))
    }
}

fn write_line(text: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *text, value)?;
    text.push(b'\n');
    Ok(())
}
