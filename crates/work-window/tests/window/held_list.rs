use bridle_work_window::{HeldList, StoreError};

use crate::beijing;

fn add(list: &HeldList, id: &str) -> Result<(), StoreError> {
    list.add(id, "first", beijing("2026-12-28 10:00:00"))
}

#[test]
fn sessions_are_listed_once_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("新 folder/held.json");
    let list = HeldList::new(&path);
    assert_eq!(list.read().unwrap(), []);
    for id in ["b", "c", "a", "b"] {
        add(&list, id).unwrap();
    }
    list.remove("c").unwrap();
    let ids: Vec<_> = list.read().unwrap().into_iter().map(|held| held.session_id).collect();
    assert_eq!(ids, ["b", "a"]);
    insta::assert_snapshot!(fs_err::read_to_string(path).unwrap());
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let list = HeldList::new(folder.path().join("held.json"));
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let list = &list;
            scope.spawn(move || add(list, &writer.to_string()).unwrap());
        }
    });
    assert_eq!(list.read().unwrap().len(), 8);
}

#[test]
fn a_damaged_list_is_kept_and_a_newer_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("held.json");
    let list = HeldList::new(&path);
    fs_err::write(&path, r#"{"version":1,"sess"#).unwrap();
    assert_eq!(list.read().unwrap_err().code(), "store-damaged");
    add(&list, "a").unwrap();
    assert_eq!(
        fs_err::read_to_string(folder.path().join("held.json.damaged-1")).unwrap(),
        r#"{"version":1,"sess"#
    );

    fs_err::write(&path, r#"{"version":2}"#).unwrap();
    assert_eq!(add(&list, "a").unwrap_err().code(), "store-newer");
    assert_eq!(fs_err::read_to_string(&path).unwrap(), r#"{"version":2}"#);
}

#[test]
fn a_session_passes_to_another_process_only_once_its_owner_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let list = HeldList::new(folder.path().join("held.json"));
    add(&list, "a").unwrap();
    let owner_after = |taker, running: &[&str]| {
        let running = || Ok(running.iter().map(ToString::to_string).collect());
        list.take_over(taker, running).unwrap()[0].owner.clone().unwrap()
    };
    assert_eq!(owner_after("second", &["first", "second"]), "first");
    assert_eq!(owner_after("second", &["second", "third"]), "second");
    assert_eq!(owner_after("third", &["second", "third"]), "second");
}

#[test]
fn a_new_order_leaves_the_sessions_of_others_where_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let list = HeldList::new(folder.path().join("held.json"));
    ["a", "theirs", "b"].into_iter().for_each(|id| add(&list, id).unwrap());
    list.reorder(&["b".into(), "gone".into(), "a".into()]).unwrap();
    assert_eq!(
        Vec::from_iter(list.read().unwrap().into_iter().map(|it| it.session_id)),
        ["b", "theirs", "a"]
    );
}
