//! Random trees and changes. Names are few, so that a path is often taken over by another kind.

use std::fs;
use std::path::{Path, PathBuf};

use bridle_checkpoints::Outcome;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::fixture::{Fixture, contents};

const NAMES: &[&str] = &["a", "A", "b.txt", "文件", "ファイル é", "🙂", "-x"];

#[derive(Debug, Clone)]
enum Edit {
    Write(Vec<u8>),
    MakeFolder,
    Remove,
    Rename(&'static str),
    #[cfg(unix)]
    Link(&'static str),
    #[cfg(unix)]
    Mode(u32),
}

fn edits() -> impl Strategy<Value = Vec<(PathBuf, Edit)>> {
    let write = || prop::collection::vec(any::<u8>(), 0..6).prop_map(Edit::Write);
    let edit = prop_oneof![
        write(),
        write(),
        Just(Edit::MakeFolder),
        Just(Edit::Remove),
        select(NAMES).prop_map(Edit::Rename)
    ];
    #[cfg(unix)]
    let edit = prop_oneof![
        4 => edit,
        1 => select(&["a", "..", "文件/a", "missing"][..]).prop_map(Edit::Link),
        1 => select(&[0o700, 0o755, 0o744][..]).prop_map(Edit::Mode),
    ];
    let path = prop::collection::vec(select(NAMES), 1..4).prop_map(PathBuf::from_iter);
    prop::collection::vec((path, edit), 0..14)
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn apply(root: &Path, edits: &[(PathBuf, Edit)]) {
    for (path, edit) in edits {
        let mut whole = root.to_owned();
        for name in path {
            if !fs::symlink_metadata(&whole).is_ok_and(|it| it.is_dir()) {
                remove(&whole);
                fs::create_dir(&whole).unwrap();
            }
            whole.push(name);
        }
        match edit {
            Edit::Rename(name) => _ = fs::rename(&whole, whole.with_file_name(name)),
            #[cfg(unix)]
            Edit::Mode(mode) if !whole.is_symlink() => {
                _ = fs::set_permissions(
                    &whole,
                    std::os::unix::fs::PermissionsExt::from_mode(*mode),
                );
            }
            _ => remove(&whole),
        }
        match edit {
            Edit::Write(bytes) => fs::write(whole, bytes).unwrap(),
            Edit::MakeFolder => fs::create_dir(whole).unwrap(),
            #[cfg(unix)]
            Edit::Link(target) => std::os::unix::fs::symlink(target, whole).unwrap(),
            _ => {}
        }
    }
}

/// Turns a restore that has ended back into one that has only been written down.
fn reopen_journal(it: &Fixture) {
    let path = fs::read_dir(it.top.join("store/restores")).unwrap().next().unwrap().unwrap().path();
    let journal = fs::read_to_string(&path).unwrap().replace(r#""restored""#, r#""pending""#);
    fs::write(path.with_extension("begun"), journal).unwrap();
    fs::remove_file(path).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_restore_and_its_undo_are_exact(first in edits(), second in edits()) {
        let it = Fixture::new(&[]);
        apply(&it.root, &first);
        let (before, checkpoint) = (contents(&it.root), it.capture());
        let route = it.undoing(|| apply(&it.root, &second));
        let after = contents(&it.root);

        let restore = it.restore("back", route);
        prop_assert!(restore.files().all(|(_, outcome)| *outcome == Outcome::Restored), "{restore:?}");
        prop_assert_eq!(contents(&it.root), before);
        prop_assert_eq!(it.capture(), checkpoint);
        it.restore("forth", restore.undoing());
        prop_assert_eq!(contents(&it.root), after);
    }

    #[test]
    fn no_file_or_link_of_someone_else_is_touched(first in edits(), second in edits(), theirs in edits()) {
        let it = Fixture::new(&[]);
        apply(&it.root, &first);
        let route = it.undoing(|| apply(&it.root, &second));
        let left = contents(&it.root);
        apply(&it.root, &theirs);
        let mut own = contents(&it.root);
        own.retain(|path, what| left.get(path) != Some(what) && !what.starts_with("folder"));

        it.restore("back", route);
        let mut now = contents(&it.root);
        now.retain(|path, _| own.contains_key(path));
        prop_assert_eq!(now, own);
    }

    #[test]
    fn a_restore_is_completed_from_wherever_it_was_cut_off(first in edits(), second in edits(), done in 0..12usize) {
        let it = Fixture::new(&[]);
        apply(&it.root, &first);
        let before = contents(&it.root);
        let route = it.undoing(|| apply(&it.root, &second));
        let restore = it.restore("back", route);
        reopen_journal(&it);
        // Takes back what the cut would have left undone: the last writes.
        for (file, _) in restore.files().skip(done) {
            if !file.from.is_folder() && !file.to.is_folder() && file.from == bridle_checkpoints::Content::Absent {
                remove(&file.whole_path());
            }
        }
        prop_assert_eq!(it.store.finish_restores().unwrap().len(), 1);
        prop_assert_eq!(contents(&it.root), before);
        prop_assert!(it.store.report("back").unwrap().unwrap().has_ended());
    }
}
