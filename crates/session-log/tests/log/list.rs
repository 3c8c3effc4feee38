//! `dsh-log list`.

use bridle_session_log::Encoding;
use serde_json::{Value, json};
use tempfile::tempdir;
use unicode_width::UnicodeWidthStr;

use crate::run::{dsh_log, dsh_log_with};
use crate::story::{NIGHT, PEAK, Story};

fn ids(listed: &Value) -> Vec<&str> {
    listed.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap_or("?")).collect()
}

#[test]
fn families_nest_and_fit_the_terminal() {
    let home = tempdir().unwrap();
    let main = Story::new(4, "session-11111111-aaaa", PEAK)
        .title("把结账页面的重试次数改成五次，并补上测试")
        .prompt("a")
        .answer("b");
    main.subagent("11111111-bbbb").title("Survey").prompt("c").answer("d").save(&home);
    let failure = json!({ "kind": "error", "error": { "message": "no money", "code": "QUOTA" } });
    main.fork("session-33333333-cccc").at(NIGHT).prompt("e").end(failure).save(&home);
    main.save(&home);
    let mut other = Story::new(4, "session-44444444-dddd", "2026-12-28T08:00:00Z")
        .title("Other")
        .prompt("f")
        .answer("g");
    other.header.cwd = Some("/home/someone/code/a-long-name/blog".into());
    other.save(&home);

    let list = |columns: usize| {
        let run = dsh_log_with(
            home.path(),
            &[("COLUMNS", &columns.to_string()), ("TZ", "Asia/Shanghai")],
            &["list"],
        );
        assert!(run.out.lines().all(|line| line.width() <= columns), "{}", run.out);
        run.out
    };
    insta::assert_snapshot!([80, 40, 5].map(list).join("\n"));
    assert_eq!(dsh_log(home.path(), &["show", "11111111-a"]).code, 0);

    let json = |flags: &[&str]| dsh_log(home.path(), &[&["list", "--json"], flags].concat()).json();
    let newest = &json(&["--since", "2026-12-28 09:00"]);
    assert_eq!(ids(newest), ["session-33333333-cccc"]);
    assert_eq!(
        json!([newest[0]["parent"], newest[0]["lastTurnFailed"]]),
        json!(["session-11111111-aaaa", true])
    );
    assert_eq!(ids(&json(&["--until", "2026-12-28 03:00"])).len(), 2);
    for (workspace, count) in [("blog", 1), ("/code/", 3), ("/code/sho", 0)] {
        assert_eq!(ids(&json(&["--workspace", workspace])).len(), count, "{workspace}");
    }
}

#[test]
fn a_folder_of_logs_with_any_names_is_listed_and_utf16_is_named() {
    let folder = tempdir().unwrap();
    let bytes = |id, encoding| Story::new(4, id, PEAK).prompt("a").answer("b").bytes(encoding);
    let text = format!("\u{feff}{}", String::from_utf8(bytes("c", Encoding::Plain)).unwrap());
    let files = [
        ("bug report.txt", bytes("a", Encoding::Plain)),
        ("会话", bytes("b", Encoding::Zstd)),
        ("会话.before-repair", bytes("b", Encoding::Zstd)),
        ("little.jsonl", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("big.jsonl", text[3..].encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("other.jsonl", b"{}\n".into()),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let listed =
        dsh_log(folder.path(), &["list", folder.path().to_str().unwrap(), "--json"]).json();
    assert_eq!(ids(&listed), ["a", "b", "?", "?"]);
    for name in ["little.jsonl", "big.jsonl"] {
        for command in ["list", "show", "check", "summary", "cost", "export", "repair"] {
            let run =
                dsh_log(folder.path(), &[command, folder.path().join(name).to_str().unwrap()]);
            assert!((run.out + &run.err).contains("saved as UTF-16"), "{command} {name}");
        }
    }
}

#[test]
fn sessions_that_name_each_other_as_parents_hang_nothing() {
    let home = tempdir().unwrap();
    let first = Story::new(4, "b", PEAK).subagent("a").prompt("x").answer("y");
    first.subagent("b").prompt("x").answer("y").save(&home);
    first.save(&home);
    assert_eq!(dsh_log(home.path(), &["list"]).out.lines().count(), 3);
    assert_eq!(dsh_log(home.path(), &["cost", "--json"]).json()["total"]["requests"], 2);
    assert_eq!(dsh_log(home.path(), &["export", "a"]).out.matches("Subagent").count(), 1);
}
