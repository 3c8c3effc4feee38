//! What the store and its journal share: a format, and the listing of a folder.

use std::io;
use std::path::{Path, PathBuf};

use bridle_store::{Format, if_found};

/// The format of every file that this release writes.
pub(crate) const FORMAT: Format = Format::new("format", 1);

/// The files in a folder whose names end in `suffix`, sorted. A missing folder has none.
pub(crate) fn list(folder: &Path, suffix: &str) -> io::Result<Vec<PathBuf>> {
    let entries = if_found(fs_err::read_dir(folder))?.into_iter().flatten();
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.to_string_lossy().ends_with(suffix));
    paths.sort();
    Ok(paths)
}

/// The value, or `None` if `bytes` are damaged.
pub(crate) fn decode_unless_damaged<T: serde::de::DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
) -> Result<Option<T>, bridle_store::Error> {
    match FORMAT.decode(path, bytes) {
        Err(bridle_store::Error::Damaged { .. }) => Ok(None),
        other => other.map(Some),
    }
}
