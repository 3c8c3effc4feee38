use std::fs;

use bridle_checkpoints::{Conflict, Omission, Outcome, Selection};

use crate::fixture::{Fixture, contents, outcomes, paths};

#[test]
fn bytes_come_back_exactly_and_what_was_made_goes() {
    let it = Fixture::new(&[("unix", "a\nb\n"), ("windows", "a\r\nb\r\n"), ("gone/深", "x")]);
    let original = contents(&it.root);
    let route = it.undoing(|| {
        it.write(&[("unix", "a\r\n"), ("windows", "a\n"), ("new/deep/file", "")]);
        fs::remove_dir_all(it.root.join("gone")).unwrap();
    });
    let restore = it.restore("1", route);
    let expected =
        ["gone/深", "new/deep/file", "unix", "windows"].map(|path| (path, Outcome::Restored));
    assert_eq!(outcomes(&restore), expected);
    assert_eq!(contents(&it.root), original);
}

#[test]
fn a_later_change_is_left_unless_it_is_picked_and_then_can_be_undone() {
    let it = Fixture::new(&[("a", "old"), ("b", "old")]);
    let route = it.undoing(|| it.write(&[("a", "agent"), ("b", "agent"), ("made/c", "agent")]));
    it.write(&[("a", "mine"), ("made/mine", "mine"), ("other", "mine")]);
    let restore = it.restore("1", route.clone());
    assert_eq!(outcomes(&restore)[0], ("a", Outcome::Conflict(Conflict::ChangedSince)));
    let texts =
        ["a", "b", "made/c", "made/mine", "other"].map(|path| it.read(path).unwrap_or_default());
    assert_eq!(texts, ["mine", "old", "", "mine", "mine"]);

    let (plan, mut selection) = (it.store.plan(route).unwrap(), Selection::default());
    selection.picked.extend(plan.files().map(|file| file.key()));
    let restore = it.store.restore("2", &plan, &selection).unwrap();
    assert_eq!(it.read("a").unwrap(), "old");
    it.restore("3", restore.undoing());
    assert_eq!(it.read("a").unwrap(), "mine");
}

#[test]
fn a_pick_does_not_outlast_a_change_of_its_file() {
    let it = Fixture::new(&[("a", "old"), ("b", "old")]);
    let route = it.undoing(|| it.write(&[("a", "agent"), ("b", "agent")]));
    it.write(&[("a", "mine")]);
    let (seen, mut selection) = (it.store.plan(route.clone()).unwrap(), Selection::default());
    selection.picked.extend(seen.files().map(|file| file.key()));
    it.write(&[("a", "mine, later"), ("b", "mine, later")]);
    for (id, plan) in [("old plan", seen), ("new plan", it.store.plan(route).unwrap())] {
        let restore = it.store.restore(id, &plan, &selection).unwrap();
        assert_eq!(
            outcomes(&restore),
            ["a", "b"].map(|it| (it, Outcome::Conflict(Conflict::ChangedSince)))
        );
    }
    assert_eq!(it.read("a").unwrap(), "mine, later");
}

#[test]
fn a_file_that_is_left_keeps_its_folder_as_it_is() {
    let it = Fixture::new(&[("gone/a", "a")]);
    let route = it.undoing(|| fs::remove_dir_all(it.root.join("gone")).unwrap());
    let (plan, mut selection) = (it.store.plan(route).unwrap(), Selection::default());
    selection.left.insert(it.root.join("gone").join("a"));
    assert_eq!(
        outcomes(&it.store.restore("1", &plan, &selection).unwrap()),
        [("gone/a", Outcome::Left)]
    );
    assert!(contents(&it.root).is_empty());
}

#[test]
fn what_a_changed_ignore_file_uncovered_or_hid_is_never_deleted() {
    let it = Fixture::new(&[
        (".gitignore", "data\n.env\n"),
        ("data/set", "big"),
        (".env", "key"),
        ("src/a", "a"),
    ]);
    let original = contents(&it.root);
    let route = it.undoing(|| it.write(&[(".gitignore", "src\n")]));
    let restore = it.restore("1", route);
    assert!(outcomes(&restore).contains(&("data/set", Outcome::NotCaptured(Omission::Ignored))));
    assert_eq!(contents(&it.root), original);
}

#[test]
fn nothing_in_a_git_folder_is_touched() {
    let it = Fixture::new(&[(".git/HEAD", "one")]);
    let route = it
        .undoing(|| it.write(&[(".git/HEAD", "two"), ("clone/.git/HEAD", "c"), ("clone/a", "a")]));
    let restore = it.restore("1", route);
    assert_eq!(
        outcomes(&restore),
        [("clone/.git", Outcome::NotCaptured(Omission::Excluded)), ("clone/a", Outcome::Restored)]
    );
    assert_eq!([".git/HEAD", "clone/.git/HEAD"].map(|path| it.read(path).unwrap()), ["two", "c"]);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_no_link() {
    use std::os::unix::fs::symlink;
    let it = Fixture::new(&[("folder/a", "old"), ("b", "old"), ("hard", "old")]);
    let route = it.undoing(|| it.write(&[("folder/a", "new"), ("b", "new"), ("hard", "new")]));
    let outside = it.top.join("outside");
    fs::rename(it.root.join("folder"), &outside).unwrap();
    fs::rename(it.root.join("b"), outside.join("b")).unwrap();
    fs::hard_link(it.root.join("hard"), outside.join("hard")).unwrap();
    symlink(&outside, it.root.join("folder")).unwrap();
    symlink(outside.join("b"), it.root.join("b")).unwrap();
    let untouched = contents(&outside);

    let (plan, mut selection) = (it.store.plan(route).unwrap(), Selection::default());
    selection.picked.extend(plan.files().map(|file| file.key()));
    let restore = it.store.restore("1", &plan, &selection).unwrap();
    assert_eq!(
        outcomes(&restore),
        [("b", Outcome::Restored), ("folder/a", Outcome::Blocked), ("hard", Outcome::Restored)]
    );
    assert_eq!(contents(&outside), untouched);
}

#[test]
fn a_damaged_copy_fails_its_file_alone_and_removes_nothing() {
    let it = Fixture::new(&[("a", "PRECIOUS"), ("b", "old")]);
    let route = it.undoing(|| it.write(&[("a", "new"), ("b", "new")]));
    for pack in fs::read_dir(it.top.join("store/packs")).unwrap() {
        let path = pack.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        bytes.windows(8).position(|it| it == b"PRECIOUS").inspect(|at| bytes[*at] = b'-');
        fs::write(path, bytes).unwrap();
    }
    let failed = Outcome::Failed("the stored copy has expired or is damaged".into());
    assert_eq!(outcomes(&it.restore("1", route)), [("a", failed), ("b", Outcome::Restored)]);
    assert_eq!(it.read("a").unwrap(), "new");
}

#[test]
fn a_restore_that_is_repeated_only_reports() {
    let it = Fixture::new(&[("a", "old")]);
    let route = it.undoing(|| it.write(&[("a", "new")]));
    let first = it.restore("1", route.clone());
    it.write(&[("a", "new")]);
    assert_eq!(it.restore("1", route.clone()), first);
    assert_eq!(paths(&it.store.plan(route).unwrap()), ["a"]);
}
