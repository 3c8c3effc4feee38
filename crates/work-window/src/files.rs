//! What the holiday cache and the list of held sessions share: whole-file writes, and keeping a damaged file.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file's content is not what was written.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// Where the damaged file is now.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A later release wrote the file, so it is left alone.
    #[error("{} has format version {version}, and this release reads only version 1", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// The version that it states.
        version: u64,
    },
}

impl StoreError {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) => "store-unavailable",
            Self::Damaged { .. } => "store-damaged",
            Self::Newer { .. } => "store-newer",
        }
    }
}

/// Reads a JSON file of format version 1, if it exists.
pub(crate) fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>, StoreError> {
    let bytes = match fs_err::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    let damaged = |cause: String| StoreError::Damaged { path: path.to_owned(), cause };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let value: serde_json::Value =
        serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
    match value["version"].as_u64() {
        Some(1) => {
            serde_json::from_value(value).map(Some).map_err(|error| damaged(error.to_string()))
        }
        Some(version @ 2..) => Err(StoreError::Newer { path: path.to_owned(), version }),
        _ => Err(damaged("it states no version".to_owned())),
    }
}

/// Replaces `path` with one line of JSON, atomically and durably.
pub(crate) fn write(path: &Path, value: &serde_json::Value) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
    file.write_all(format!("{value}\n").as_bytes())?;
    file.as_file().sync_all()?;
    // Unlike `persist`, this can replace a file that is being read on NTFS.
    fs_err::rename(file.into_temp_path().keep()?, path)?;
    // Only Unix can open a folder, to make the rename itself durable.
    #[cfg(unix)]
    fs_err::File::open(folder_of(path))?.sync_all()?;
    Ok(())
}

/// Keeps other processes from changing `path` until the result is dropped.
pub(crate) fn lock(path: &Path) -> io::Result<std::fs::File> {
    fs_err::create_dir_all(folder_of(path))?;
    let file = fs_err::File::create(folder_of(path).join(".lock"))?.into_file();
    file.lock()?;
    Ok(file)
}

/// Moves a damaged file to a free name beside it, so that a good one can take its place.
pub(crate) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names =
        (1..=u32::MAX).map(|number| path.with_added_extension(format!("damaged-{number}")));
    let kept = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs_err::rename(path, &kept)?;
    Ok(kept)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
