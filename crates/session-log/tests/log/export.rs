//! `dsh-log export`, and `show --markdown`.

use bridle_session_log::Message;
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::run::dsh_log;
use crate::story::{PEAK, Story};

const KEY: &str = "sk-00112233445566778899aabbccddeeff";

fn home() -> TempDir {
    let home = tempdir().unwrap();
    let edit = json!({ "file_path": ".env", "old_string": "A=1\nPASSWORD=old-one-1", "new_string": "A=1\nPASSWORD=new-one-2" });
    let main = Story::new(4, "main", PEAK)
        .title(&format!("Use {}", &KEY[..12]))
        .prompt(&format!("Use {KEY}, and change it to new-one-2"))
        .add("user/message", json!(Message::notice(4, "timer", "n", "a context line")))
        .tool("edit", edit, "Updated")
        .tool(
            "subagent",
            json!({ "description": "Count", "prompt": "Count the\n\"lines\"" }),
            "Started",
        );
    let counting = json!({ "command": "seq 13" });
    main.subagent("helper")
        .title("Count")
        .prompt("Count the\n\"lines\"")
        .tool("bash", counting, &format!("\x1b[1m{KEY}\x1b[0m\n{}", "n\n".repeat(12)))
        .answer("13")
        .save(&home);
    let withdrawn = json!({ "target": "next-turn", "start": 0, "inserted": [Message::user("q", "never sent")] });
    let main = main.answer("All **done**.");
    main.fork("version").prompt("Again").answer("Yes").save(&home);
    main.add("agent/inbox/spliced", withdrawn).save(&home);
    home
}

#[test]
fn markdown_has_diffs_folds_and_subagents_in_place() {
    let home = home();
    let [whole, messages] = [&["export", "main"][..], &["export", "main", "--messages-only"]]
        .map(|call| dsh_log(home.path(), call));
    insta::assert_snapshot!([whole.err, whole.out, messages.out].join("\n"));
    assert!(dsh_log(home.path(), &["export", "version"]).out.contains("Subagent: Count"));
    assert!(dsh_log(home.path(), &["show", "main", "--markdown"]).out.contains("never sent"));
}

#[test]
fn secrets_are_masked_in_every_format_unless_that_is_turned_off() {
    let home = home();
    for call in
        [&["export", "main", "--format", "html"][..], &["show", "main", "--markdown", "--full"]]
    {
        let (masked, clear) =
            (dsh_log(home.path(), call), dsh_log(home.path(), &[call, &["--no-mask"]].concat()));
        for secret in [&KEY[..12], "old-one-1", "new-one-2"] {
            assert!(
                !masked.out.contains(secret) && clear.out.contains(secret),
                "{call:?} {secret}"
            );
        }
        assert!(masked.err.contains("masked 3 secrets") && clear.err.is_empty());
    }
}

#[test]
fn log_text_is_never_markup() {
    let home = tempdir().unwrap();
    let texts = [
        "</pre></summary><x-evil>",
        "\t<x-evil>",
        "```\n![a](http://x-evil)",
        "![a](http://x-evil)",
        "[a](javascript:x-evil)",
        "a|b\n-|-\n`|<x-evil>`|c",
    ];
    let story = texts.iter().fold(Story::new(4, "s", PEAK).title(texts[0]), |story, text| {
        let edit = json!({ "file_path": text, "content": text });
        story
            .prompt(text)
            .tool(text, json!({ "command": text }), text)
            .tool("write", edit, text)
            .answer(text)
    });
    story.subagent("t").title(texts[0]).prompt("a").answer("b").save(&home);
    story.save(&home);
    let html = dsh_log(home.path(), &["export", "s", "--format", "html"]).out;
    assert!(
        html.contains("&lt;x-evil&gt;")
            && ["<x-evil", "<img", "<a "].iter().all(|it| !html.contains(it))
    );
    let markdown = dsh_log(home.path(), &["export", "s"]).out;
    assert!(markdown.contains("<x-evil>"));
    for event in Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(!html.contains("<x-evil"), "{html}")
            }
            event => assert!(
                !matches!(event, Event::Start(Tag::Image { .. } | Tag::Link { .. })),
                "{event:?}"
            ),
        }
    }
}

#[test]
fn the_output_goes_by_its_name_and_never_replaces_a_log() {
    let home = tempdir().unwrap();
    let (log, page) =
        (Story::new(4, "s", PEAK).prompt("a").answer("b").save(&home), home.path().join("a.HTML"));
    assert_eq!(dsh_log(home.path(), &["export", "s", "-o", page.to_str().unwrap()]).code, 0);
    assert!(std::fs::read_to_string(page).unwrap().starts_with("<!doctype html>"));
    assert_eq!(dsh_log(home.path(), &["export", "s", "-o", &log]).code, 2);
    assert_eq!(dsh_log(home.path(), &["check"]).code, 0);
}
