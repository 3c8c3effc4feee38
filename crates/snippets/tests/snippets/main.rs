//! The store and the toolbox, through their public API and real files.

mod blanks;
mod failures;
mod hand_edits;
mod properties;
mod search;
mod toolbox;

use std::{
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bridle_snippets::Store;
use tempfile::TempDir;

/// A store whose file can be read and written behind its back.
struct Fixture {
    store: Store,
    path: PathBuf,
    folder: TempDir,
}

impl Fixture {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snippets.jsonl");
        fs_err::write(&path, bytes).unwrap();
        Self { store: Store::new(&path), path, folder }
    }

    fn bytes(&self) -> Vec<u8> {
        fs_err::read(&self.path).unwrap()
    }

    fn found(&mut self, query: &str) -> Vec<String> {
        self.store.search(query, 100).unwrap().hits.into_iter().map(|hit| hit.name).collect()
    }

    fn damaged_lines(&self) -> Vec<usize> {
        self.store.damage().lines.iter().map(|line| line.number).collect()
    }
}

fn at(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
}

/// The ways that editors save text.
#[derive(Clone, Copy, Debug)]
enum Saved {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

impl Saved {
    const ALL: [Self; 4] = [Self::Utf8, Self::Utf8WithBom, Self::Utf16Le, Self::Utf16Be];

    fn encode(self, text: &str) -> Vec<u8> {
        let with_bom = format!("\u{feff}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => with_bom.into(),
            Self::Utf16Le => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
