use std::time::UNIX_EPOCH;

use bridle_snippets::Store;
use serde_json::json;

use super::Fixture;
use crate::command::{self, Outcome};
use crate::problem::Problem;

fn snip(store: &mut Store, typed: &str) -> Result<Outcome, Problem> {
    command::run(store, typed, 2, UNIX_EPOCH)
}

fn file_of(snippets: &[(&str, &str)]) -> Fixture {
    let lines =
        snippets.iter().map(|(name, text)| format!("{}\n", json!({"name": name, "text": text})));
    Fixture::with(lines.collect::<String>())
}

fn sent(file: &Fixture, typed: &str) -> String {
    match snip(&mut file.store(), &format!(" send {typed}")) {
        Ok(outcome) => outcome.prompt.unwrap(),
        Err(problem) => format!("error: {}", problem.text.en),
    }
}

#[test]
fn send_fills_blanks_and_keeps_the_rest_as_text() {
    let file = file_of(&[("r", "{{文件}} in {{lang:Rust}}"), ("fix", "Fix $ARGUMENTS in {{f}}.")]);
    for (typed, prompt) in [
        ("r", "{{文件}} in Rust"),
        ("r 文件=a.rs lang=Go", "a.rs in Go"),
        ("r lang=\"two words\" 文件=“甲 乙” more\n  text", "甲 乙 in two words\n\nmore\n  text"),
        (r#"r 文件="C:\my dir\" lang='say "it's"'"#, r#"C:\my dir\ in say "it's""#),
        ("r 文件={{lang}} lang=a=b", "{{lang}} in a=b"),
        ("r lang= more", "{{文件}} in \n\nmore"),
        ("r x=\"1 lang=C\" lang=Go y=2 more", "{{文件}} in Go\n\nx=\"1 lang=C\" y=2 more"),
        ("r lang=Go lang=C", "{{文件}} in Go\n\nlang=C"),
        ("r why is lang=Go wrong", "{{文件}} in Rust\n\nwhy is lang=Go wrong"),
        ("r x=\"open", "{{文件}} in Rust\n\nx=\"open"),
        ("fix f=a.rs the {{f}} bug", "Fix the {{f}} bug in a.rs."),
        ("fix", "Fix $ARGUMENTS in {{f}}."),
        (
            "r lang=\"open end",
            "error: the value of lang needs a closing quote, with a space before any more text",
        ),
    ] {
        assert_eq!(sent(&file, typed), prompt, "{typed}");
    }
}

#[test]
fn the_longest_name_that_fits_is_sent() {
    let file = file_of(&[("my notes", "LONG"), ("my ", "PADDED"), ("my", "SHORT")]);
    assert_eq!(sent(&file, "my notes today"), "LONG\n\ntoday");
    assert_eq!(sent(&file, "my"), "SHORT");
    assert_eq!(sent(&file, "my notebook"), "SHORT\n\nnotebook");
    assert_eq!(sent(&file, "\"my\" notes"), "SHORT\n\nnotes");
}

#[test]
fn nothing_is_sent_in_place_of_a_damaged_line() {
    let file = Fixture::with(
        "{\"name\":\"a\",\"text\":\"t\"}\n{\"name\":\"a b\",\"text\":\"t\",}\n{\"name\":\"a\",}",
    );
    assert!(sent(&file, "a b").starts_with("error: no snippet is named \"a b\""));
    assert!(sent(&file, "a").starts_with("error: Line 3, a newer line for a, is damaged"));
}

#[test]
fn save_keeps_the_lines_of_a_text_and_the_tags_of_what_it_replaces() {
    let file = Fixture::with(r#"{"name":"a","text":"old","tags":["ops"]}"#);
    for (typed, text) in [
        (" save a  one\n\n  two\n", "one\n\n  two\n"),
        (" SAVE a \r\n  indented\nnext", "  indented\nnext"),
        (" save\u{3000}a\u{3000}x=1 {{y}}", "x=1 {{y}}"),
    ] {
        snip(&mut file.store(), typed).unwrap();
        let saved = file.store().get("a").unwrap();
        assert_eq!((saved.text.as_str(), saved.tags), (text, vec!["ops".to_owned()]));
    }
}

#[test]
fn undo_puts_back_the_very_line_and_loses_nothing() {
    let line = "{ \"name\": \"by hand\", \"text\": \"t\", \"mine\": 1.0 }\n";
    let file = Fixture::with(line);
    let mut store = file.store();
    store.delete("by hand").unwrap();
    let mut run = |typed| snip(&mut store, typed);
    run("undo").unwrap();
    assert_eq!(fs_err::read(&file.path).unwrap(), line.as_bytes());
    assert!(run("undo").is_err());

    for typed in ["save a first", "save a second", "save b new"] {
        run(typed).unwrap();
    }
    file.store().save("a", "from another process", &[], UNIX_EPOCH).unwrap();
    for text in ["first", "from another process"] {
        run("undo").unwrap();
        assert_eq!(file.store().get("a").unwrap().text, text);
    }
}

#[test]
fn a_snippet_named_like_a_subcommand_is_shown_and_sent() {
    for name in ["send", "save", "delete", "show", "undo"] {
        let file = file_of(&[(name, "TEXT"), ("other", name)]);
        let shown = |typed: &str| snip(&mut file.store(), typed).map(|it| it.answer.en).ok();
        assert_eq!(shown(&format!("show {name}")), Some(format!("{name}\n\nTEXT")));
        assert_eq!(shown(name), (name != "undo").then(|| format!("{name}\n\nTEXT")));
        assert_eq!(sent(&file, name), "TEXT");
    }
}

#[test]
fn every_answer_is_in_both_languages() {
    let file = file_of(&[]);
    let mut store = file.store();
    let answers = [
        "",
        "undo",
        "send a",
        "save",
        "save a",
        "save 甲，乙 t",
        "save a one",
        "save a two",
        "undo",
        "",
        "nothing",
        "send a",
        "send a，more",
        "delete a b",
        "delete a",
        "undo",
    ]
    .map(|typed| {
        let outcome = snip(&mut store, typed);
        let text = outcome.map_or_else(|problem| problem.text, |outcome| outcome.answer);
        format!("/snip {typed}\n  {:?}\n  {:?}", text.en, text.zh)
    });
    insta::assert_snapshot!(answers.join("\n"));
}

#[test]
fn the_command_lists_shows_and_sends() {
    let lines = r#"{"name":"deploy","text":"Run make.\nThen ship.","tags":["ops"],"updatedAt":2}
{"name":"deploy-cn","text":"先构建，再发布。","updatedAt":3}
{"name":"blank","text":"","updatedAt":1}
"#;
    let file = Fixture::with(lines);
    let mut store = file.store();
    let typed = [
        "",
        " dep",
        " deploy",
        " 构建",
        " send deploy",
        " send\u{3000}deploy-cn  现在\n就做 ",
        " send",
        " send dep",
        " send blank",
    ];
    let outcomes = typed.map(|typed| match snip(&mut store, typed) {
        Ok(outcome) => format!("{typed:?} -> {:?}, {:?}", outcome.answer.en, outcome.prompt),
        Err(problem) => format!("{typed:?} -> {}", problem.text.en),
    });
    insta::assert_snapshot!(outcomes.join("\n"));
}
