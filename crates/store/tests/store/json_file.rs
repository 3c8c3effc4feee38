use std::{path::Path, time::Duration};

use bridle_store::{Damage, Error, Format, JsonFile, Lock};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use crate::{names_in, text_of};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Runs {
    count: u32,
}

fn runs_in(folder: &Path) -> JsonFile {
    JsonFile::new(folder.join("runs.json"), Format::new("version", 2))
}

fn count(file: &JsonFile) -> Result<Option<Damage>, Error> {
    file.update(|stored: Option<Runs>| Runs { count: stored.map_or(0, |runs| runs.count) + 1 })
}

#[test]
fn a_read_makes_no_folder_and_an_update_writes_one_line_with_the_version_first() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("new");
    assert_eq!(runs_in(&folder).read::<Runs>().unwrap(), None);
    assert!(!folder.exists());

    assert_eq!(count(&runs_in(&folder)).unwrap(), None);
    assert_eq!(text_of(folder.join("runs.json")), "{\"version\":2,\"count\":1}\n");
    assert_eq!(names_in(&folder), ["runs.json", "runs.json.lock"]);
}

#[test]
fn an_earlier_version_opens_as_a_windows_editor_saves_it() {
    let folder = tempdir().unwrap();
    let saved = "\u{feff}{\r\n  \"count\": 7,\r\n  \"version\" : 1 \r\n}\r\n";
    fs_err::write(folder.path().join("runs.json"), saved).unwrap();
    assert_eq!(runs_in(folder.path()).read().unwrap(), Some(Runs { count: 7 }));
}

#[test]
fn a_later_version_is_refused_and_never_overwritten() {
    let folder = tempdir().unwrap();
    let (file, path) = (runs_in(folder.path()), folder.path().join("runs.json"));
    let newer = "\u{feff}{\"version\":3,\"count\":\"of another type\"}";
    fs_err::write(&path, newer).unwrap();

    assert_eq!(file.read::<Runs>().unwrap_err().code(), "store-newer");
    assert_eq!(
        count(&file).unwrap_err().to_string(),
        format!("{} has format version 3, which needs a newer release", path.display())
    );
    assert_eq!(text_of(&path), newer);
    assert_eq!(names_in(folder.path()), ["runs.json", "runs.json.lock"]);
}

#[test]
fn each_damaged_file_is_reported_and_kept_under_a_name_of_its_own() {
    let folder = tempdir().unwrap();
    let (file, path) = (runs_in(folder.path()), folder.path().join("runs.json"));
    let faults = [
        ("", "EOF"),
        (r#"{"version":2,"cou"#, "EOF"),
        ("[2]", "expected a map"),
        (r#"{"count":1}"#, "it states no version"),
        (r#"{"version":2}"#, "missing field `count`"),
    ];
    let kept = |index: usize| folder.path().join(format!("runs.json.damaged-{}", index + 1));
    for (index, (text, cause)) in faults.into_iter().enumerate() {
        fs_err::write(&path, text).unwrap();
        assert_eq!(file.read::<Runs>().unwrap_err().code(), "store-damaged");

        let report = count(&file).unwrap().unwrap().to_string();
        assert!(report.contains(cause), "{report}");
        assert!(report.ends_with(&format!("It is kept as {}", kept(index).display())), "{report}");
        assert_eq!(file.read().unwrap(), Some(Runs { count: 1 }));
    }
    for (index, (text, _)) in faults.into_iter().enumerate() {
        assert_eq!(text_of(kept(index)), text);
    }
}

#[test]
fn a_value_that_fails_its_check_is_kept_too() {
    let folder = tempdir().unwrap();
    let file = runs_in(folder.path());
    count(&file).unwrap();

    let check = |runs: Runs| Err::<u32, _>(format!("{} is odd", runs.count));
    let damage = file.update_checked(check, |count| Runs { count: count.unwrap_or(0) });
    let Damage { cause, kept, .. } = damage.unwrap().unwrap();
    assert_eq!((&*cause, &*text_of(kept)), ("1 is odd", "{\"version\":2,\"count\":1}\n"));
    assert_eq!(file.read().unwrap(), Some(Runs { count: 0 }));
}

#[test]
fn a_held_lock_stops_all_but_a_read_without_it() {
    let folder = tempdir().unwrap();
    let file = runs_in(folder.path()).with_lock_name(".lock").with_lock_timeout(Duration::ZERO);
    count(&file).unwrap();
    let _held = Lock::try_acquire(&folder.path().join(".lock")).unwrap().unwrap();

    assert_eq!(count(&file).unwrap_err().code(), "store-locked");
    assert_eq!(file.read::<Runs>().unwrap_err().code(), "store-locked");
    assert_eq!(file.read_without_lock().unwrap(), Some(Runs { count: 1 }));
}

#[test]
fn writers_at_the_same_time_take_turns_and_lose_nothing() {
    let folder = tempdir().unwrap();
    let file = runs_in(folder.path()).with_lock_timeout(Duration::MAX);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| assert_eq!(count(&file).unwrap(), None)));
        }
    });
    assert_eq!(file.read().unwrap(), Some(Runs { count: 40 }));
}
