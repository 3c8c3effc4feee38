use std::fs;

use bridle_versions::{Action, Edit, Machine, Operation, Store};
use tempfile::tempdir;

use crate::log::{Log, branch, carry_out, run};

fn edit(from: &str, to: &str, time: i64) -> Edit {
    branch(&Log::chat(&["A"]), from, to, time, Operation::edit("A", "typed 文字"))
}

fn recoveries(store: &Store, archived: &[&str]) -> Vec<Action> {
    let interrupted = store.interrupted(|session| archived.contains(&session)).unwrap();
    interrupted.iter().flat_map(Machine::action).collect()
}

#[test]
fn an_edit_that_a_crash_undid_is_offered_until_it_is_sent() {
    let folder = tempdir().unwrap();
    run(&Store::new(folder.path()), Machine::new(edit("old", "new", 1)), Some(Action::Commit));

    let store = Store::new(folder.path());
    run(&store, store.interrupted(|_| false).unwrap().remove(0), None);
    assert_eq!(store.unsent("old").unwrap()[0].operation, Operation::edit("A", "typed 文字"));
    assert_eq!(store.unsent("other").unwrap(), []);
    assert!(store.tree("old").unwrap().is_none());

    carry_out(&store, &edit("old", "newer", 2));
    assert_eq!(store.unsent("newer").unwrap(), []);
}

#[test]
fn a_journal_of_the_first_release_has_no_phase_and_goes_by_the_tree() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("moves/move-1.json");
    run(&Store::new(folder.path()), Machine::new(edit("old", "new", 1)), Some(Action::Stop));
    let mut journal: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let fields = journal.as_object_mut().unwrap();
    fields.retain(|key, _| !["phase", "holds", "goal", "runs"].contains(&key.as_str()));
    fs::write(&path, journal.to_string()).unwrap();

    assert_eq!(recoveries(&Store::new(folder.path()), &[]), [Action::Commit]);
    assert_eq!(recoveries(&Store::new(folder.path()), &["new"]), [Action::Finish]);
}

#[test]
fn an_edit_that_another_store_is_making_is_left_alone() {
    let folder = tempdir().unwrap();
    let busy = Store::new(folder.path());
    run(&busy, Machine::new(edit("old", "new", 1)), Some(Action::Fork));
    assert_eq!(recoveries(&Store::new(folder.path()), &[]), []);
}

#[test]
fn stores_that_share_a_folder_lose_no_version() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for time in 1..=8 {
            let store = Store::new(folder.path());
            scope.spawn(move || carry_out(&store, &edit("old", &format!("new-{time}"), time)));
        }
    });
    assert_eq!(Store::new(folder.path()).tree("old").unwrap().unwrap().versions().len(), 9);
}

#[test]
fn a_file_cut_anywhere_is_kept_and_its_whole_lines_still_count() {
    let folder = tempdir().unwrap();
    let (store, path) = (Store::new(folder.path()), folder.path().join("versions.jsonl"));
    carry_out(&store, &edit("one", "two", 1));
    carry_out(&store, &edit("two", "three", 2));
    let whole = fs::read(&path).unwrap();
    let last_line = whole[..whole.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap() + 1;

    for (cuts, (length, kept)) in
        [(0, 0), (5, 0), (last_line, 2), (last_line + 9, 2)].iter().enumerate()
    {
        fs::write(&path, &whole[..*length]).unwrap();
        assert_eq!(store.tree("one").unwrap().map_or(0, |tree| tree.versions().len()), *kept);
        let damaged = store.damaged_files().unwrap();
        assert_eq!(damaged.len(), cuts + 1);
        assert_eq!(fs::read(&damaged[cuts]).unwrap(), whole[..*length]);
    }
}

#[test]
fn a_file_saved_by_a_windows_editor_is_not_damaged() {
    let folder = tempdir().unwrap();
    let (store, path) = (Store::new(folder.path()), folder.path().join("versions.jsonl"));
    carry_out(&store, &edit("one", "two", 1));
    let saved = format!("\u{feff}{}\r\n", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
    fs::write(&path, saved).unwrap();
    assert_eq!(store.tree("one").unwrap().unwrap().versions().len(), 2);
    assert!(store.damaged_files().unwrap().is_empty());
}

#[test]
fn files_of_a_newer_release_are_refused_and_untouched() {
    let folder = tempdir().unwrap();
    let store = Store::new(folder.path());
    fs::create_dir(folder.path().join("moves")).unwrap();
    let paths = ["versions.jsonl", "moves/later.json"].map(|name| folder.path().join(name));
    let newer = r#"{"format":2,"more":[]}"#;
    paths.iter().for_each(|path| fs::write(path, newer).unwrap());
    assert_eq!(store.tree("any").unwrap_err().code(), "newer-format");
    assert_eq!(store.interrupted(|_| false).unwrap_err().code(), "newer-format");
    assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), [newer; 2]);
}

#[test]
fn an_id_cannot_name_a_file_elsewhere() {
    let folder = tempdir().unwrap();
    let mut edit = edit("old", "new", 1);
    edit.id = "../versions".into();
    let recorded = Store::new(folder.path()).carry_out(&Machine::new(edit)).unwrap();
    assert_eq!(recorded.unwrap_err().code(), "bad-edit-id");
}

#[test]
fn the_stored_format_is_pinned() {
    let folder = tempdir().unwrap();
    carry_out(&Store::new(folder.path()), &edit("one", "two", 5));
    insta::assert_snapshot!(fs::read_to_string(folder.path().join("versions.jsonl")).unwrap(), @r#"
    {"format":1,"count":2}
    {"id":1,"parent":null,"session":"one","formerSessions":[],"createdAt":0,"shownAt":0,"change":null}
    {"id":2,"parent":1,"session":"two","formerSessions":[],"createdAt":5,"shownAt":5,"change":{"id":"new","operation":"edit","cascade":"truncate","targetTurn":1,"blockKind":"user","before":"A","after":"typed 文字"}}
    "#);
}
