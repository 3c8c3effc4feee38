//! What the holiday cache and the list of held sessions share: a format, and one lock for a folder.

use std::path::PathBuf;

use bridle_store::{Format, JsonFile};

pub(crate) fn json_file(path: PathBuf) -> JsonFile {
    JsonFile::new(path, Format::new("version", 1)).with_lock_name(".lock")
}
