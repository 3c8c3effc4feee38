//! Replaces a file in one step, by renaming a finished copy over it.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

use crate::{folder, rename::rename_if};

/// Writes `path` so that after a crash it has either its old or its new contents.
///
/// Its folder is created. On Unix, only its owner may read the new file.
///
/// # Errors
///
/// The file system refused. The file is then as it was, and no other is left behind.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(contents)?;
    draft.commit_if(|| Ok(true)).map(drop)
}

/// The next contents of a file, in a temporary file that is removed unless it is committed.
///
/// Use it in place of [`replace`] to write in pieces, to set permissions, or to look at the old
/// file once more at the last moment.
#[derive(Debug)]
pub struct Draft {
    /// Comes before `path`, so that the file is closed before it is removed.
    file: fs_err::File,
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// An empty draft of `target` with a random name. On Unix, only its owner may read it.
    ///
    /// # Errors
    ///
    /// No file can be made in the folder of `target`.
    pub fn new(target: &Path) -> io::Result<Self> {
        // Without `keep`, the file would still have Windows' temporary attribute after the rename.
        let (file, path) = NamedTempFile::new_in(folder::create_for(target)?)?.keep()?;
        Self::from_file(fs_err::File::from_parts(file, path), target)
    }

    /// An empty draft of `target` at `path`, with the permissions of any new file.
    ///
    /// A fixed name is safe while you have a [`Lock`](crate::Lock), and crashes then leave one stray
    /// file at most. `path` must be on the same file system as `target`.
    ///
    /// # Errors
    ///
    /// `path` cannot be written.
    pub fn at(path: &Path, target: &Path) -> io::Result<Self> {
        Self::from_file(fs_err::File::create(path)?, target)
    }

    fn from_file(file: fs_err::File, target: &Path) -> io::Result<Self> {
        Ok(Self { path: TempPath::try_from_path(file.path())?, file, target: target.to_owned() })
    }

    /// The temporary file.
    pub fn as_file(&self) -> &std::fs::File {
        self.file.file()
    }

    /// Syncs the draft and puts it in its target's place, or gives `false` if `may_replace` does.
    ///
    /// A rename that fails because a file is in use is tried again for about a second.
    /// `may_replace` is asked just before each try.
    ///
    /// # Errors
    ///
    /// The file system refused, or `may_replace` failed. The target is then as it was.
    pub fn commit_if(mut self, may_replace: impl FnMut() -> io::Result<bool>) -> io::Result<bool> {
        self.file.sync_all()?;
        drop(self.file);
        let is_replaced = rename_if(&self.path, &self.target, may_replace)?;
        if is_replaced {
            self.path.disable_cleanup(true);
            folder::sync_for(&self.target);
        }
        Ok(is_replaced)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
