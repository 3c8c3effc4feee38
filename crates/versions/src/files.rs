//! The file operations that the store and its journal share.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use fs_err as fs;

/// The format of every file that this release writes.
pub(crate) const FORMAT: u32 = 1;

/// The file's contents, or `None` if there is no such file.
pub(crate) fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Writes `name` in `folder` so that after a crash it has either its old or its new contents.
pub(crate) fn replace(folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    fs::rename(file.into_temp_path().keep()?, folder.join(name))?;
    // Windows cannot open a folder, and needs no such sync.
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

/// Opens a file that exists only to be locked.
pub(crate) fn open_lock(folder: &Path, name: &str) -> io::Result<std::fs::File> {
    fs::create_dir_all(folder)?;
    let file = fs::OpenOptions::new().create(true).write(true).open(folder.join(name))?;
    Ok(file.into_parts().0)
}

/// The files in a folder whose names end in `suffix`, sorted. A missing folder has none.
pub(crate) fn list(folder: &Path, suffix: &str) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.to_string_lossy().ends_with(suffix));
    paths.sort();
    Ok(paths)
}

/// The text without the byte order mark that some editors save.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
