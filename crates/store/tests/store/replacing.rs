use std::io::{self, Write};

use bridle_store::{Draft, replace};
use tempfile::tempdir;

use crate::{names_in, text_of};

#[test]
fn a_file_is_made_with_its_folder_and_replaced_while_it_is_read() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("新 folder/file");
    replace(&path, b"old").unwrap();
    let reader = fs_err::File::open(&path).unwrap();
    replace(&path, b"new").unwrap();

    assert_eq!(io::read_to_string(reader).unwrap(), "old");
    assert_eq!(text_of(&path), "new");
    assert_eq!(names_in(path.parent().unwrap()), ["file"]);
}

#[test]
fn a_failed_rename_names_the_file_and_leaves_no_draft() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("taken");
    fs_err::create_dir_all(path.join("by a folder")).unwrap();

    let error = replace(&path, b"new").unwrap_err().to_string();
    assert!(error.starts_with(&format!("could not replace {}: ", path.display())), "{error}");
    assert_eq!(names_in(folder.path()), ["taken"]);
}

#[test]
fn a_draft_that_is_dropped_or_refused_changes_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    replace(&path, b"old").unwrap();
    let draft = || {
        let mut draft = Draft::new(&path).unwrap();
        draft.write_all(b"new").unwrap();
        draft
    };

    drop(draft());
    assert!(!draft().commit_if(|| Ok(false)).unwrap());
    assert!(draft().commit_if(|| Err(io::Error::other("no"))).is_err());
    assert_eq!(text_of(&path), "old");
    assert_eq!(names_in(folder.path()), ["file"]);
}

#[test]
fn the_condition_is_asked_again_after_a_passing_failure() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    let mut answers = [Err(io::ErrorKind::ResourceBusy.into()), Ok(true)].into_iter();
    assert!(Draft::new(&path).unwrap().commit_if(|| answers.next().unwrap()).unwrap());
    assert_eq!(names_in(folder.path()), ["file"]);
}

#[test]
fn a_named_draft_takes_the_place_of_one_that_a_crash_left() {
    let folder = tempdir().unwrap();
    let (stray, path) = (folder.path().join("file.tmp"), folder.path().join("file"));
    fs_err::write(&stray, "half of an earlier write").unwrap();

    let mut draft = Draft::at(&stray, &path).unwrap();
    draft.write_all(b"new").unwrap();
    assert!(draft.commit_if(|| Ok(true)).unwrap());
    assert_eq!(text_of(&path), "new");
    assert_eq!(names_in(folder.path()), ["file"]);
}

#[cfg(unix)]
#[test]
fn only_the_owner_may_read_a_new_file_or_a_kept_copy() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    replace(&path, b"private").unwrap();
    let kept = bridle_store::set_aside(b"private", |_| folder.path().join("kept")).unwrap();
    for path in [path, kept] {
        assert_eq!(fs_err::metadata(path).unwrap().permissions().mode() & 0o077, 0);
    }
}
