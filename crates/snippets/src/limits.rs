//! The most that a new snippet, and the file, may hold.

pub(crate) const MAX_NAME_CHARS: usize = 80;
pub(crate) const MAX_TAGS: usize = 50;
pub(crate) const MAX_TAG_CHARS: usize = 80;
pub(crate) const DEFAULT_MAX_TEXT_CHARS: usize = 20_000;
pub(crate) const MAX_FILE_MIB: u64 = 256;
