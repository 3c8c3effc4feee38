//! Reading a file that may be missing, or that an editor has saved.

use std::io;

/// Turns "no such file" into `None`, as in `if_found(std::fs::read(path))`.
///
/// # Errors
///
/// Any other error in `result`.
pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// UTF-8 text without the byte order mark that some editors save.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
