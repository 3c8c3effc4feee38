//! What is at a path, and a change from one such thing to another.

use serde::{Deserialize, Serialize};

use crate::Hash;

/// What is at a path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Content {
    /// Nothing.
    Absent,
    /// A file.
    File {
        /// The hash of its bytes.
        hash: Hash,
        /// Its Unix permissions. On Windows, only whether it is read-only.
        mode: u32,
    },
    /// A symbolic link, which is never followed.
    Link {
        /// Its target, as it is written in the link.
        target: String,
    },
    /// A folder. What it holds has paths of its own.
    Folder {
        /// Its permissions, always with full rights for its owner, since a restore could not fill
        /// it otherwise.
        mode: u32,
    },
    /// Something that was not captured. That is not the same as nothing, so it is never deleted.
    Unknown {
        /// Why it was not captured.
        reason: Omission,
        /// A value that differs when the thing is known to have changed.
        stamp: u64,
    },
}

/// Why something was not captured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Omission {
    /// An ignore file covers it.
    Ignored,
    /// It is over [`Limits::file_bytes`](crate::Limits::file_bytes).
    TooLarge,
    /// It could not be read.
    Unreadable,
    /// It is a `.git`, the store, or among [`Limits::excluded`](crate::Limits::excluded).
    Excluded,
    /// It is a socket or a device, its name is not Unicode, or it lies hundreds of folders deep.
    Special,
    /// It is outside the captured folder.
    Outside,
    /// It was captured, but the store no longer has it.
    Expired,
}

impl Content {
    pub(crate) fn unknown(reason: Omission) -> Self {
        Self::Unknown { reason, stamp: 0 }
    }

    /// Why it was not captured, if it was not.
    pub fn omission(&self) -> Option<Omission> {
        if let Self::Unknown { reason, .. } = self { Some(*reason) } else { None }
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub(crate) fn hash(&self) -> Option<Hash> {
        if let Self::File { hash, .. } = self { Some(*hash) } else { None }
    }
}

/// One path that differs between two moments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// The path from the captured folder, with `/` between its names.
    pub path: String,
    /// What was there.
    pub before: Content,
    /// What came in its place.
    pub after: Content,
    /// Whether someone else may have made it. A restore then leaves it, unless it is picked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_doubt: bool,
}

impl Change {
    pub(crate) fn new(path: String, before: Content, after: Content) -> Self {
        Self { path, before, after, is_in_doubt: false }
    }

    /// The change that takes it back.
    pub(crate) fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }
}
