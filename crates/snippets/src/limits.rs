//! The most that a new snippet, and the file, may hold.

/// The longest name.
pub const MAX_NAME_CHARS: usize = 80;
/// The most tags on one snippet.
pub const MAX_TAGS: usize = 50;
/// The longest tag.
pub const MAX_TAG_CHARS: usize = 80;
/// The longest text, unless the store is given another limit.
pub const DEFAULT_MAX_TEXT_CHARS: usize = 20_000;
/// The largest file.
pub const MAX_FILE_MIB: u64 = 256;
