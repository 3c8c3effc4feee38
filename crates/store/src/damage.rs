//! Keeps what a damaged file held, so that a good file can take its place.

use std::{
    fmt,
    io::{self, Write},
    path::PathBuf,
};

use crate::folder;

/// A damaged file that was replaced. Show it to a person, who may be able to mend the copy.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    pub path: PathBuf,
    /// What was wrong with it.
    pub cause: String,
    /// Where its contents are now.
    pub kept: PathBuf,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, cause, kept) = (self.path.display(), &self.cause, self.kept.display());
        write!(formatter, "{path} cannot be read ({cause}). It is kept as {kept}")
    }
}

/// Writes and syncs `contents` at the first free path of `numbered(1)`, `numbered(2)` and so on,
/// and gives that path. On Unix, only its owner may read it.
///
/// It copies and does not move, so that a crash cannot make a damaged file look like a missing one.
///
/// # Errors
///
/// The file system refused. No part of a copy is left behind.
pub fn set_aside(contents: &[u8], numbered: impl Fn(u32) -> PathBuf) -> io::Result<PathBuf> {
    for path in (1..=u32::MAX).map(numbered) {
        let name = path.file_name().unwrap_or_default();
        let created =
            tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(folder::of(&path));
        let mut copy = match created {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            other => other?,
        };
        copy.write_all(contents)?;
        copy.as_file().sync_all()?;
        copy.keep()?;
        folder::sync_for(&path);
        return Ok(path);
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
