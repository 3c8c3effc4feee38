//! Reads and replaces the file. A reader sees the old file or the new one, so only writers lock.

use std::{
    fs::Metadata,
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use bridle_store::{Draft, Lock, if_found};
use fs_err::File;

use crate::{Error, limits::MAX_FILE_MIB};

/// Small enough to stay in the processor's cache while it is compared.
const COMPARE_BUFFER_BYTES: usize = 64 * 1024;
const MAX_SYMLINKS: usize = 40;

/// Whether the file has exactly these bytes. Its size and modification time would not tell, since an
/// edit can leave both as they were.
pub(crate) fn has_contents(path: &Path, mut expected: &[u8]) -> io::Result<bool> {
    let Some(file) = if_found(File::open(path))? else { return Ok(expected.is_empty()) };
    if file.metadata()?.len() != expected.len() as u64 {
        return Ok(false);
    }
    let mut reader = BufReader::with_capacity(COMPARE_BUFFER_BYTES, file);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        match expected.strip_prefix(chunk) {
            Some(rest) if length > 0 => expected = rest,
            _ => return Ok(length == 0 && expected.is_empty()),
        }
        reader.consume(length);
    }
}

/// A missing file reads as an empty one.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let Some(file) = if_found(File::open(path)).map_err(Error::Read)? else {
        return Ok(Vec::new());
    };
    let size = file.metadata().map_err(Error::Read)?.len();
    check_size(path, size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes).map_err(Error::Read)?;
    check_size(path, bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn check_size(path: &Path, bytes: u64) -> Result<(), Error> {
    if bytes > MAX_FILE_MIB << 20 {
        Err(Error::FileTooLarge { path: path.to_owned(), bytes })
    } else {
        Ok(())
    }
}

/// The right to replace the file. The system releases it if the process dies.
pub(crate) struct Writer {
    /// The file itself, and not a symlink to it.
    target: PathBuf,
    /// The file as it was when the lock was taken.
    before: Option<Metadata>,
    _lock: Lock,
}

impl Writer {
    /// Waits for any other writer. The lock is a file of its own, since the snippets file gets replaced.
    pub(crate) fn lock(path: &Path, timeout: Duration) -> io::Result<Self> {
        let target = follow_symlinks(path)?;
        let lock = Lock::acquire(&beside(&target, "lock"), timeout)?;
        Ok(Self { before: if_found(fs_err::metadata(&target))?, target, _lock: lock })
    }

    /// Gives `false`, and changes nothing, if another program has saved the file since it was locked.
    pub(crate) fn replace(self, pieces: &[impl AsRef<[u8]>]) -> io::Result<bool> {
        if self.before.as_ref().is_some_and(|before| before.permissions().readonly()) {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                format!("{} is read-only", self.target.display()),
            ));
        }
        // The lock makes a fixed name safe, and crashes then leave one stray file at most.
        let mut draft = Draft::at(&beside(&self.target, "tmp"), &self.target)?;
        if let Some(before) = &self.before {
            draft.as_file().set_permissions(before.permissions())?;
        }
        pieces.iter().try_for_each(|piece| draft.write_all(piece.as_ref()))?;
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        draft.commit_if(|| {
            let now = if_found(fs_err::metadata(&self.target))?;
            Ok(now.as_ref().map(stamp) == self.before.as_ref().map(stamp))
        })
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINKS {
        if !path.is_symlink() {
            break;
        }
        path = path.parent().unwrap_or(&path).join(fs_err::read_link(&path)?);
    }
    Ok(path)
}

fn beside(path: &Path, extension: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{extension}", path.file_name().unwrap_or_default().display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_editor_saves_during_a_write_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snippets.jsonl");
        fs_err::write(&path, "old").unwrap();

        let writer = Writer::lock(&path, Duration::ZERO).unwrap();
        fs_err::write(&path, "from the editor").unwrap();

        assert!(!writer.replace(&[b"ours"]).unwrap());
        assert_eq!(fs_err::read_to_string(&path).unwrap(), "from the editor");
        assert!(!beside(&path, "tmp").exists());
    }
}
