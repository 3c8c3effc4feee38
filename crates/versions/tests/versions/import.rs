use std::fs;

use bridle_versions::Store;
use serde_json::{Value, json};
use tempfile::tempdir;

fn record(parent: &str, time: i64) -> Value {
    let effect = json!({
        "operation": "retry",
        "cascade": "truncate",
        "targetTurn": 1,
        "targetEventSeq": 9999,
        "id": format!("effect-{time}"),
    });
    json!({ "effect": effect, "inverseSessionId": parent, "time": time })
}

#[test]
fn an_import_builds_the_tree_once_even_if_a_child_is_dated_first() {
    let folder = tempdir().unwrap();
    let (store, path) = (Store::new(folder.path().join("ours")), folder.path().join("theirs.json"));
    assert_eq!(store.import(&path).unwrap(), 0);
    let records = json!({ "session": record("root", 5), "leaf": record("session", 3) });
    fs::write(&path, records.to_string()).unwrap();
    assert_eq!((store.import(&path).unwrap(), store.import(&path).unwrap()), (2, 0));

    let tree = store.tree("leaf").unwrap().unwrap();
    assert_eq!(Vec::from_iter(tree.ancestors().map(|it| &it.session)), ["session", "root"]);
}

#[test]
fn a_damaged_import_names_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("theirs.json");
    fs::write(&path, "{\"session\": {").unwrap();
    let error = Store::new(folder.path()).import(&path).unwrap_err();
    assert_eq!(error.code(), "import-failed");
    assert!(error.to_string().contains("theirs.json: EOF"), "{error}");
}
