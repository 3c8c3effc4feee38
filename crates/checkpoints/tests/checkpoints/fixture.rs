//! A workspace and a store, side by side in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bridle_checkpoints::{Checkpoint, Limits, Outcome, Plan, Restore, Route, Selection, Store};
use tempfile::TempDir;

pub(crate) struct Fixture {
    _folder: TempDir,
    pub(crate) top: PathBuf,
    pub(crate) root: PathBuf,
    pub(crate) store: Store,
}

impl Fixture {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::with_limits(files, |_| {})
    }

    pub(crate) fn with_limits(files: &[(&str, &str)], change: impl FnOnce(&mut Limits)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let store = Store::new(top.join("store")).with_limits(limits(change));
        let fixture = Self { _folder: folder, root: top.join("work"), top, store };
        fs::create_dir(&fixture.root).unwrap();
        fixture.write(files);
        fixture
    }

    pub(crate) fn write(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            let path = self.root.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    pub(crate) fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.root.join(path)).ok()
    }

    pub(crate) fn capture(&self) -> Checkpoint {
        self.store.capture(&self.root).unwrap()
    }

    /// The route that takes back what `work` does.
    pub(crate) fn undoing(&self, work: impl FnOnce()) -> Route {
        let before = self.capture();
        work();
        Route::undoing(&before.root, self.store.compare(&before, &self.capture()).unwrap())
    }

    pub(crate) fn restore(&self, id: &str, route: Route) -> Restore {
        self.store.restore(id, &self.store.plan(route).unwrap(), &Selection::default()).unwrap()
    }

    pub(crate) fn stored_bytes(&self) -> Vec<u8> {
        let packs = fs::read_dir(self.top.join("store/packs")).into_iter().flatten();
        packs.flat_map(|pack| fs::read(pack.unwrap().path()).unwrap()).collect()
    }

    pub(crate) fn has_stored(&self, text: &str) -> bool {
        self.stored_bytes().windows(text.len()).any(|it| it == text.as_bytes())
    }
}

/// With no floor of free space, which a small test machine may be under.
pub(crate) fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    (limits.free_bytes, limits.deadline) = (0, std::time::Duration::from_secs(120));
    change(&mut limits);
    limits
}

pub(crate) fn outcomes(restore: &Restore) -> Vec<(&str, Outcome)> {
    restore.files().map(|(file, outcome)| (file.path.as_str(), outcome.clone())).collect()
}

pub(crate) fn paths(plan: &Plan) -> Vec<&str> {
    plan.files().map(|file| file.path.as_str()).collect()
}

/// All that is in a folder, as read with no help from the crate.
pub(crate) fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let metadata = fs::symlink_metadata(&path).unwrap();
        let what = if metadata.is_symlink() {
            format!("link to {:?}", fs::read_link(&path).unwrap())
        } else if metadata.is_dir() {
            found.extend(contents(&path));
            "folder".into()
        } else {
            format!("{:?} {:?}", fs::read(&path).unwrap(), metadata.permissions().readonly())
        };
        #[cfg(unix)]
        let what = format!("{what} {:o}", std::os::unix::fs::MetadataExt::mode(&metadata));
        found.insert(path, what);
    }
    found
}
