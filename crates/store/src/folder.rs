//! The folder that a file is in.

use std::{io, path::Path};

pub(crate) fn of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn create_for(file: &Path) -> io::Result<&Path> {
    fs_err::create_dir_all(of(file)).map(|()| of(file))
}

/// Syncs the folder, so that a file's new name survives a power cut. Windows and some network drives
/// cannot do that. The file is already in place, so a failure here is not a failed write.
pub(crate) fn sync_for(file: &Path) {
    let _ = std::fs::File::open(of(file)).and_then(|folder| folder.sync_all());
}
