use std::path::Path;

use bridle_snippets::{Config, Toolbox};
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{Fixture, at};

const FILE: &str = r#"{"name":"deploy","text":"Run make.\nThen ship.","tags":["ops"],"updatedAt":2}
{"name":"deploy-cn","text":"先构建，再发布。","updatedAt":3}
{"name":"blank","text":"","updatedAt":1}
"#;

fn toolbox(file: &Fixture) -> Toolbox {
    let config = json!({"snippetsDir": "~", "maxEntryChars": 10, "defaultLimit": 2});
    Toolbox::new(&Config::from_json(&config, file.folder.path()).unwrap())
}

/// Each call's answer or error, a paragraph apiece.
fn answers(file: &Fixture, calls: &[(&str, Value)]) -> String {
    let mut toolbox = toolbox(file);
    let answers = calls.iter().map(|(tool, arguments)| {
        toolbox
            .call(&format!("snippet_{tool}"), arguments, at(9))
            .unwrap_or_else(|error| format!("{}: {error}", error.code()))
    });
    answers.collect::<Vec<_>>().join("\n\n").replace(file.path.to_str().unwrap(), "FILE")
}

#[test]
fn each_tool_answers_in_words() {
    let calls = [
        ("search", json!({"query": ""})),
        ("search", json!({"query": "OPS", "limit": "5"})),
        ("search", json!({"query": "nothing"})),
        ("save", json!({"name": "new", "text": "一二三四五六七八九十", "tags": "one"})),
        ("save", json!({"name": "deploy", "text": "Short."})),
        ("get", json!({"name": "deploy-cn"})),
        ("delete", json!({"name": "new"})),
        ("count", json!({})),
    ];
    assert_snapshot!(answers(&Fixture::with(FILE), &calls));
}

#[test]
fn each_error_says_how_to_correct_the_call() {
    let file = Fixture::with(FILE);
    let calls = [
        ("save", json!("deploy")),
        ("save", json!({"name": "a"})),
        ("save", json!({"name": "a", "text": "t", "tag": "x"})),
        ("save", json!({"name": "a", "text": ["t"]})),
        ("save", json!({"name": "a", "text": "t", "tags": [{}]})),
        ("save", json!({"name": "a", "text": "t", "tags": vec!["x"; 51]})),
        ("save", json!({"name": "my note", "text": "t"})),
        ("save", json!({"name": "a", "text": " "})),
        ("save", json!({"name": "a", "text": "12345678901"})),
        ("search", json!({"query": "a", "limit": 0})),
        ("get", json!({"name": "Deplyo"})),
        ("delete", json!({"name": "DEPLOY-CN"})),
        ("rename", json!({})),
    ];
    assert_snapshot!(answers(&file, &calls));
    assert_eq!(file.bytes(), FILE.as_bytes());
}

#[test]
fn damage_is_reported_but_never_mixed_into_a_text() {
    let calls = [("count", json!({})), ("get", json!({"name": "deploy-cn"}))];
    assert_snapshot!(answers(&Fixture::with(format!("{FILE}oops")), &calls));

    let many = answers(&Fixture::with("[]\n".repeat(500)), &calls[..1]);
    assert!(many.ends_with("lines 1 to 10 (it is not a JSON object), and 490 more."), "{many}");
}

#[test]
fn a_text_that_a_damaged_line_has_outdated_comes_with_a_note() {
    let pretty = format!("{:#}", json!({"name": "deploy", "tags": ["ops"], "text": "Newer"}));
    let calls = [("count", json!({})), ("get", json!({"name": "deploy"}))];
    assert_snapshot!(answers(&Fixture::with(format!("{FILE}{pretty}")), &calls));
}

#[test]
fn config_has_defaults_and_expands_a_tilde() {
    let folder =
        |config: Value| Config::from_json(&config, Path::new("/home/u")).unwrap().snippets_dir;
    assert_eq!(folder(json!(null)), Path::new("/home/u/.dsh/snippets"));
    assert_eq!(folder(json!({"snippetsDir": null})), Path::new("/home/u/.dsh/snippets"));
    assert_eq!(folder(json!({"snippetsDir": "~/我的 片段/"})), Path::new("/home/u/我的 片段"));
    assert_eq!(folder(json!({"snippetsDir": "~\\a\\b"})), Path::new("/home/u/a/b"));
    assert_eq!(folder(json!({"snippetsDir": "/srv/~s"})), Path::new("/srv/~s"));

    let defaults = Config::from_json(&json!({}), Path::new("")).unwrap();
    assert_eq!((defaults.max_entry_chars, defaults.default_limit), (20_000, 20));
}

#[test]
fn a_bad_config_names_the_key_the_value_and_what_is_allowed() {
    let configs = [
        json!({"defaultLimit": 0}),
        json!({"maxEntryChars": "many"}),
        json!({"snippetsDir": " "}),
        json!({"dir": "x"}),
        json!([]),
    ];
    let errors =
        configs.map(|config| Config::from_json(&config, Path::new("")).unwrap_err().to_string());
    assert_snapshot!(errors.join("\n"));
}
