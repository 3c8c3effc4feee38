use std::fs;

use bridle_versions::{Move, Operation, Recovery, Store};
use tempfile::tempdir;

use crate::log::{Log, branch, carry_out};

fn edit(from: &str, to: &str, time: i64) -> Move {
    branch(&Log::chat(&["A"]), from, to, time, Operation::edit("A", "typed 文字"))
}

fn recoveries(store: &Store, archived: &[&str]) -> Vec<Recovery> {
    let interrupted = store.interrupted(|session| archived.contains(&session)).unwrap();
    interrupted.iter().map(|it| it.recovery).collect()
}

#[test]
fn a_crash_before_the_commit_undoes_the_edit_and_offers_it_until_it_is_sent() {
    let folder = tempdir().unwrap();
    Store::new(folder.path()).begin(&edit("old", "new", 1)).unwrap();

    let store = Store::new(folder.path());
    assert_eq!(recoveries(&store, &[]), [Recovery::Undo]);
    store.abandon("move-1").unwrap();
    assert_eq!(store.unsent("old").unwrap()[0].operation, Operation::edit("A", "typed 文字"));
    assert_eq!(store.unsent("other").unwrap(), []);
    assert!(store.tree("old").unwrap().is_none());

    carry_out(&store, &edit("old", "newer", 2));
    assert_eq!(store.unsent("newer").unwrap(), []);
}

#[test]
fn a_crash_after_the_commit_completes_the_edit_unless_the_conversation_moved_on() {
    let folder = tempdir().unwrap();
    let crashed = Store::new(folder.path());
    crashed.begin(&edit("old", "new", 1)).unwrap();
    crashed.commit("move-1").unwrap();
    drop(crashed);

    assert_eq!(recoveries(&Store::new(folder.path()), &[]), [Recovery::Complete]);
    assert_eq!(recoveries(&Store::new(folder.path()), &["new"]), []);
    assert_eq!(recoveries(&Store::new(folder.path()), &[]), []);
}

#[test]
fn a_move_that_another_store_is_making_is_left_alone() {
    let folder = tempdir().unwrap();
    let busy = Store::new(folder.path());
    busy.begin(&edit("old", "new", 1)).unwrap();
    assert_eq!(recoveries(&Store::new(folder.path()), &[]), []);
    busy.commit("move-1").unwrap();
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
    let mut r#move = edit("old", "new", 1);
    r#move.id = "../versions".into();
    assert_eq!(Store::new(folder.path()).begin(&r#move).unwrap_err().code(), "bad-move-id");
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
