//! The command and the menu, on real files.

mod command;
mod menu;

use std::path::PathBuf;

use bridle_snippets::Store;
use tempfile::TempDir;

struct Fixture {
    path: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snippets.jsonl");
        fs_err::write(&path, bytes).unwrap();
        Self { path, _folder: folder }
    }

    /// A new store, as another process would have.
    fn store(&self) -> Store {
        Store::new(&self.path)
    }
}
