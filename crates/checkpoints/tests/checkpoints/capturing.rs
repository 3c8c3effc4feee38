use std::fs;
use std::time::Duration;

use bridle_checkpoints::{Content, Error, Omission, Store};

use crate::fixture::{Fixture, limits, paths};

fn omissions(it: &Fixture, work: impl FnOnce()) -> Vec<(String, Option<Omission>)> {
    it.store
        .plan(it.undoing(work))
        .unwrap()
        .files()
        .map(|file| (file.path.clone(), file.omission()))
        .collect()
}

#[test]
fn ignore_files_count_with_no_repository_and_as_editors_save_them() {
    let utf_16 = "\u{feff}*.log\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let gbk_comment = b"# \xc8\xd5\xd6\xbe\n*.log\n".to_vec();
    for rules in [b"*.log".to_vec(), "\u{feff}*.log\r\n".into(), utf_16, gbk_comment] {
        let it = Fixture::new(&[("sub/.ignore", "!kept.log\n")]);
        fs::write(it.root.join(".gitignore"), rules).unwrap();
        let found = omissions(&it, || it.write(&[("a.log", "SECRET"), ("sub/kept.log", "plain")]));
        assert_eq!(
            found,
            [("a.log".into(), Some(Omission::Ignored)), ("sub/kept.log".into(), None)]
        );
        assert!(!it.has_stored("SECRET") && it.has_stored("plain"));
    }
}

#[test]
fn an_ignore_file_that_cannot_be_followed_fails_the_capture() {
    let it = Fixture::new(&[(".gitignore", "[z-a]\n.env\n"), (".env", "SECRET")]);
    let error = it.store.capture(&it.root).unwrap_err();
    assert!(
        matches!(error, Error::IgnoreFile { .. }) && error.to_string().contains("[z-a]"),
        "{error}"
    );
    assert!(!it.has_stored("SECRET"));
}

#[test]
fn a_folder_of_a_larger_repository_follows_its_rules_and_sees_no_sibling() {
    let it = Fixture::new(&[
        (".git/info/exclude", "*.key\n"),
        (".gitignore", "/app/out\n"),
        ("app/a", ""),
    ]);
    let before = it.store.capture(&it.root.join("app")).unwrap();
    it.write(&[
        ("app/out/x", "SECRET"),
        ("app/b.key", "SECRET"),
        ("app/c", "new"),
        ("sibling/d", "SECRET"),
    ]);
    let after = it.store.capture(&it.root.join("app")).unwrap();
    let changes = it.store.compare(&before, &after).unwrap();
    let captured = changes.iter().filter(|change| change.after.omission().is_none());
    assert_eq!(Vec::from_iter(captured.map(|change| &change.path)), ["c"]);
    assert!(!it.has_stored("SECRET"));
}

#[test]
fn a_repository_that_ignores_the_whole_folder_does_not_hide_it() {
    let it = Fixture::new(&[(".git/HEAD", ""), (".gitignore", "*\n"), ("app/a", "wanted")]);
    it.store.capture(&it.root.join("app")).unwrap();
    assert!(it.has_stored("wanted"));
}

#[test]
fn a_nested_repository_is_walked_and_its_git_folder_is_not() {
    let it = Fixture::new(&[(".gitignore", "*.txt\n"), ("inner/.git/HEAD", "SECRET")]);
    let route = it.undoing(|| it.write(&[("inner/a.txt", "a"), ("inner/.git/index", "SECRET")]));
    assert_eq!(paths(&it.store.plan(route).unwrap()), ["inner/a.txt"]);
    assert!(!it.has_stored("SECRET"));
}

#[test]
fn the_store_and_excluded_folders_are_left_out_wherever_they_are() {
    let it = Fixture::new(&[("a", "a"), ("home/key", "SECRET")]);
    let excluded = limits(|limits| limits.excluded.push(it.root.join("home")));
    let store = Store::new(it.root.join("store")).with_limits(excluded);
    let before = store.capture(&it.root).unwrap();
    it.write(&[("home/other", "SECRET")]);
    assert_eq!(store.capture(&it.root).unwrap(), before);
    assert!(store.capture(&it.root.join("home")).is_err());
}

#[test]
fn a_large_file_is_named_when_it_changes_and_is_not_stored() {
    let it = Fixture::with_limits(&[("old.bin", "0123456789")], |limits| limits.file_bytes = 8);
    let found = omissions(&it, || it.write(&[("data.bin", "a large set")]));
    assert_eq!(found, [("data.bin".into(), Some(Omission::TooLarge))]);
    assert!(!it.has_stored("a large set"));
}

#[test]
fn a_folder_past_a_limit_is_refused_before_anything_is_stored() {
    let files = [("a", "aaaa"), ("b/c", "cccc"), ("b/d", "dddd")];
    let cases: [(fn(&mut _), &str); 4] = [
        (|it: &mut bridle_checkpoints::Limits| it.entries = 3, "too-many-files"),
        (|it| it.store_bytes = 20, "too-many-bytes"),
        (|it| it.deadline = Duration::ZERO, "too-slow"),
        (|it| it.free_bytes = u64::MAX, "low-on-space"),
    ];
    for (change, code) in cases {
        let it = Fixture::with_limits(&files, change);
        assert_eq!(it.store.capture(&it.root).unwrap_err().code(), code);
        assert!(it.stored_bytes().is_empty());
    }
}

/// Elsewhere the standard library gives no time that a program cannot set back.
#[cfg(unix)]
#[test]
fn a_rewrite_that_keeps_the_size_and_the_time_is_seen() {
    let it = Fixture::new(&[("a", "one")]);
    let time = std::time::SystemTime::now() - Duration::from_secs(60);
    let set_time = || {
        fs::File::options().write(true).open(it.root.join("a")).unwrap().set_modified(time).unwrap()
    };
    set_time();
    let route = it.undoing(|| {
        it.write(&[("a", "two")]);
        set_time();
    });
    assert_eq!(paths(&it.store.plan(route).unwrap()), ["a"]);
}

#[test]
fn an_old_file_is_remembered_and_a_later_change_stores_little_more_than_itself() {
    let large = "x".repeat(100_000);
    let it = Fixture::new(&[("a/large", &large), ("b/small", "one")]);
    std::thread::sleep(Duration::from_millis(2100));
    let (before, first_size) = (it.capture(), it.stored_bytes().len());
    assert_eq!((it.capture(), it.stored_bytes().len()), (before.clone(), first_size));

    it.write(&[("b/small", "two")]);
    let changes = it.store.compare(&before, &it.capture()).unwrap();
    let [change] = &changes[..] else { panic!("{changes:?}") };
    let Content::File { hash, .. } = change.after else { panic!("{change:?}") };
    assert_eq!(it.store.read(hash).unwrap(), b"two");
    assert!(it.stored_bytes().len() < first_size + 500);
}

#[test]
fn several_stores_capture_into_one_folder_at_once() {
    let it = Fixture::new(&[("a", "a"), ("b/c", "c")]);
    let capture =
        || Store::new(it.top.join("store")).with_limits(limits(|_| {})).capture(&it.root).unwrap();
    let all = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(capture)).map(|it| it.join().unwrap())
    });
    it.write(&[("b/c", "changed")]);
    for before in all {
        assert_eq!(it.store.compare(&before, &it.capture()).unwrap()[0].path, "b/c");
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_may_enter_the_store() {
    use std::os::unix::fs::MetadataExt;
    let it = Fixture::new(&[("a", "a")]);
    it.capture();
    assert_eq!(fs::metadata(it.top.join("store")).unwrap().mode() & 0o777, 0o700);
}
