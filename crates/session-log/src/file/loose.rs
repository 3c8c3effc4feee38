//! Logs that people have copied out of a home and named as they liked.

use std::path::Path;

use super::lines::SAVED_AS_UTF16;
use super::{Error, FileName, Log};

/// Whether a file holds a log, though it lacks a log's name. The copy that a repair keeps does not
/// count, since it must stay as it is.
pub(super) fn is_loose_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if FileName::of(path).is_some() || name.contains(".before-repair") || !path.is_file() {
        return false;
    }
    match Log::at(path).header() {
        Ok(_) | Err(Error::NewerFormat(_)) => true,
        Err(Error::Damaged(fault)) if fault.cause == SAVED_AS_UTF16 => true,
        // Plenty of other programs write `.jsonl`, but this ending is a log's even if it is damaged.
        Err(_) => name.ends_with(".jsonl.zstd"),
    }
}
