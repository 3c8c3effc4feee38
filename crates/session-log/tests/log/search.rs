//! `dsh-log search`.

use bridle_session_log::{Block, Encoding, Log, Message, Query, Sessions};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::run::{dsh_log, dsh_log_with};
use crate::story::{NIGHT, PEAK, Story};

/// Each hit as `id turn kind`.
fn search(home: &TempDir, call: &str) -> Vec<String> {
    let call = Vec::from_iter(["search", "--json"].into_iter().chain(call.split(' ')));
    let hits = dsh_log(home.path(), &call).json();
    let describe = |hit: &serde_json::Value| {
        format!("{} {} {}", hit["id"], hit["turn"], hit["kind"]).replace('"', "")
    };
    hits.as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn it_looks_where_it_is_asked_to_and_finds_inherited_text_once() {
    for format in [0, 4] {
        let home = tempdir().unwrap();
        let main = Story::new(format, "main", PEAK)
            .prompt("Fix the Retry loop")
            .add("user/message", json!(Message::notice(format, "timer", "n", "retry context")))
            .reply(json!([{ "type": "reasoning", "text": "retry?" }, Block::text("The loop"), Block::text("will RETRY")]))
            .tool("bash", json!({ "command": "grep \"retry\" C:\\src" }), "no retry here")
            .answer("Done");
        let queued = json!({ "target": "next-turn", "start": 0, "inserted": [Message::user("q", "retry later")] });
        let mut version = main
            .fork("version")
            .at(NIGHT)
            .prompt("One more retry")
            .answer("Yes")
            .add("agent/inbox/spliced", queued);
        version.header.cwd = Some("/code/blog".into());
        version.save(&home);
        let log = main.save(&home);

        let all = ["version 2 unsent", "version 2 user", "main 1 assistant", "main 1 user"];
        assert_eq!(search(&home, "retry"), all);
        assert_eq!(search(&home, "loop retry"), all[2..]);
        assert_eq!(search(&home, "retry --limit 1"), all[..1]);
        assert_eq!(search(&home, "retry --until 2026-12-28T12:00Z"), all[2..]);
        assert_eq!(search(&home, r"--regex ^fix.*\bloop$"), all[3..]);
        assert_eq!(
            search(&home, "retry --tools")[2..4],
            ["main 1 tool_result", "main 1 tool_call"]
        );
        assert_eq!(search(&home, r#""retry" c:\src --tools"#), ["main 1 tool_call"]);
        assert_eq!(search(&home, "retry? --reasoning"), ["main 1 reasoning"]);
        assert_eq!(search(&home, "deepseek --tools"), [""; 0]);
        assert_eq!(search(&home, "fix --workspace blog"), ["version 1 user"]);
        assert_eq!(search(&home, "fix --in version"), ["version 1 user"]);
        main.fork("version-2").save(&home);
        std::fs::remove_file(log).unwrap();
        assert_eq!(search(&home, "fix").len(), 1);
    }
}

#[test]
fn case_and_accents_match_in_any_script_however_the_line_is_written() {
    let said = "ПРИВЕТ ΟΔΌΣ Straße İstanbul cafe\u{301} 请修复登录页 a/b";
    let plain =
        String::from_utf8(Story::new(4, "s", PEAK).prompt(said).bytes(Encoding::Plain)).unwrap();
    let escape =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("\\u{:04x}", c as u32) };
    let escaped = plain.chars().map(escape).collect::<String>().replace("a/b", r"a\/b");
    for text in [plain.replace(r#"{"type":"#, r#"{ "type": "#), escaped, plain] {
        let sessions = Sessions::of(vec![Ok(Log::from_bytes(text.as_bytes()))]);
        for word in ["привет", "οδός", "STRASSE", "straße", "istanbul", "CAFÉ", "登录", "A/B"]
        {
            assert_eq!(
                sessions.search(&Query::words(word).unwrap()).0.len(),
                1,
                "{word} in {text}"
            );
        }
    }
}

#[test]
fn the_match_stays_in_view_in_a_narrow_terminal() {
    let home = tempdir().unwrap();
    let long = format!("{}needle{}", "前面的话。".repeat(40), " and\nmore".repeat(40));
    Story::new(4, "session-0123456789", PEAK)
        .title("结账页面")
        .prompt(&long)
        .answer("A needle")
        .save(&home);
    insta::assert_snapshot!(
        dsh_log_with(home.path(), &[("COLUMNS", "44")], &["search", "needle"]).out
    );
    assert_eq!(dsh_log(home.path(), &["search", "haystack"]).code, 1);
    for (call, cause) in
        [("--regex|(", "unclosed group"), (" ", "no words"), ("a|--since|1/2/26", "2026-12-28")]
    {
        let run =
            dsh_log(home.path(), &Vec::from_iter(["search"].into_iter().chain(call.split('|'))));
        assert!(run.code == 2 && run.err.contains(cause), "{}", run.err);
    }
}
