//! `dsh-log cost`, and the requests that it adds up.

use std::path::Path;

use bridle_session_log::Encoding;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::run::{dsh_log, dsh_log_with};
use crate::story::{NIGHT, PEAK, Story};

fn cost(home: &TempDir, arguments: &[&str]) -> Value {
    dsh_log(home.path(), &[&["cost", "--json"], arguments].concat()).json()
}

fn rows(bill: &Value) -> Value {
    bill["rows"].as_array().unwrap().iter().map(|row| json!([row["key"], row["cost"]])).collect()
}

/// Gives the home, and the logs of the original and of its first version.
fn family(format: u32) -> (TempDir, [String; 2]) {
    let home = tempdir().unwrap();
    let main = Story::new(format, "main", PEAK).title("结账页面").prompt("a").answer("b").at(NIGHT);
    let helper = main.subagent("helper").prompt("c").answer("d");
    helper.subagent("its-helper").prompt("e").answer("f").save(&home);
    helper.save(&home);
    let first = main.fork("v1").at("2026-12-28T17:00:00Z").prompt("g").answer("h");
    first.fork("v1-again").save(&home);
    main.fork("v2").save(&home);
    let logs = [main.save(&home), first.save(&home)];
    (home, logs)
}

#[test]
fn each_request_counts_once_at_its_own_price_whichever_logs_are_left() {
    for format in [0, 4] {
        let (home, logs) = family(format);
        let bill = cost(&home, &["--by", "session"]);
        assert_eq!(rows(&bill), json!([["main", 5.76], ["v1", 1.44]]));
        let total = json!({
            "requests": 4, "inputTokens": 4_000_000, "cacheReadTokens": 8_000_000, "cacheWriteTokens": 0,
            "outputTokens": 400_000, "cost": 7.2, "peakCost": 2.88, "offPeakCost": 4.32, "unpriced": [],
        });
        assert_eq!(bill["total"], total);
        assert_eq!(
            [&cost(&home, &["main"]), &cost(&home, &["v1"])].map(|it| &it["total"]["cost"]),
            [5.76, 1.44]
        );

        let summaries =
            dsh_log(home.path(), &["summary", home.path().to_str().unwrap(), "--json"]).json();
        let output = |it: &Value| it["tokens"]["outputTokens"].as_u64().unwrap();
        assert_eq!(summaries.as_array().unwrap().iter().map(output).sum::<u64>(), 400_000);
        assert_eq!(
            (&summaries[0]["parent"], &summaries[0]["relation"]),
            (&json!("main"), &json!("subagent"))
        );

        for log in logs.iter().rev() {
            std::fs::remove_file(log).unwrap();
            assert_eq!(cost(&home, &[])["total"], total, "without {log}");
        }
    }
}

#[test]
fn people_get_local_days_and_json_gets_utc() {
    let (home, _) = family(4);
    let in_beijing = |columns, call: &[&str]| {
        dsh_log_with(home.path(), &[("TZ", "Asia/Shanghai"), ("COLUMNS", columns)], call)
    };
    assert_eq!(rows(&in_beijing("80", &["cost", "--json"]).json()), json!([["2026-12-28", 7.2]]));
    for (flag, day, requests) in [
        ("--since", "2026-12-29", 1),
        ("--until", "2026/12/28", 3),
        ("--until", "2026年12月28日 22:00", 1),
    ] {
        assert_eq!(
            in_beijing("80", &["cost", "--json", flag, day]).json()["total"]["requests"],
            requests
        );
    }
    let tables = [in_beijing("80", &["cost"]), in_beijing("40", &["cost", "--by", "session"])];
    insta::assert_snapshot!(tables.map(|run| run.out).join("\n"));
}

#[test]
fn failed_attempts_and_compactions_count_and_an_unknown_model_is_not_free() {
    let home = tempdir().unwrap();
    let chunk = json!({ "type": "usage", "usage": { "inputTokens": 7, "outputTokens": 0 } });
    let model = json!({ "provider": "deepseek-official", "model": "deepseek-v4-pro" });
    let compaction = json!({ "provider": "acme", "model": "big", "usage": chunk["usage"] });
    let attempts = [
        (0, "assistant/chunk", json!({ "chunk": chunk })),
        (4, "assistant/attempt", json!({ "stream": [{ "chunk": chunk }] })),
    ];
    for (format, kind, data) in attempts {
        let story = Story::new(format, &format!("s{format}"), NIGHT)
            .prompt("a")
            .add("request/context", model.clone());
        let story = story.in_step(kind, data).in_step("llm/retry-started", json!({})).answer("b");
        story.add("compaction/summary", compaction.clone()).save(&home);
    }
    let bill = cost(&home, &["--by", "model"]);
    let expected = json!([
        ["deepseek-official/deepseek-flash", 2.88],
        ["deepseek-official/deepseek-v4-pro", 0.000063],
        ["acme/big", 0.0]
    ]);
    assert_eq!((rows(&bill), &bill["total"]["unpriced"]), (expected, &json!(["acme/big"])));
    assert!(dsh_log(home.path(), &["cost"]).out.contains("over ¥2.88"));
}

#[test]
fn a_retry_by_a_plugin_is_a_request_of_its_own() {
    let home = tempdir().unwrap();
    let usage = json!({ "type": "usage", "usage": { "inputTokens": 7, "outputTokens": 0 } });
    let finish = json!({ "type": "finish", "reason": { "kind": "stop" } });
    let stream = |story: Story, chunk| story.in_step("assistant/chunk", json!({ "chunk": chunk }));
    let chunks = [&usage, &usage, &finish, &usage, &finish];
    chunks.into_iter().fold(Story::new(0, "s", NIGHT).prompt("a"), stream).answer("b").save(&home);
    assert_eq!(cost(&home, &[])["total"]["inputTokens"], 1_000_007);
}

#[test]
fn it_follows_the_config_of_work_window() {
    let home = tempdir().unwrap();
    Story::new(4, "s", NIGHT).prompt("a").answer("b").save(&home);
    assert_eq!(cost(&home, &["--currency", "usd"])["total"]["cost"], 0.216);
    let folder = home.path().join("storages/dsh-bridle-work-window");
    std::fs::create_dir_all(&folder).unwrap();
    let configure =
        |text: &str| std::fs::write(folder.join("last-good-config.json"), text).unwrap();
    let prices = json!({ "deepseek-flash": { "input": 2, "cacheRead": 0, "output": 10 } });
    let web = json!({ "Currency": "美元", "prices": prices, "calendar": "none" });
    configure(
        &json!({ "version": 1, "profiles": { "a": { "currency": "CNY" }, "web": web } })
            .to_string(),
    );
    let bill = cost(&home, &[]);
    assert_eq!((&bill["currency"], &bill["total"]["cost"]), (&json!("USD"), &json!(3.0)));
    assert_eq!(cost(&home, &["--currency", "CNY"])["total"]["cost"], 1.44);

    configure("{");
    let run = dsh_log(home.path(), &["cost"]);
    assert!(
        run.code == 2 && run.out.is_empty() && run.err.contains("last-good-config.json"),
        "{}",
        run.err
    );
}

#[test]
fn a_holiday_has_no_peak_hours() {
    let home = tempdir().unwrap();
    Story::new(4, "s", "2026-10-01T02:00:00Z").prompt("a").answer("b").save(&home);
    assert_eq!(cost(&home, &[])["total"]["offPeakCost"], 1.44);
}

#[test]
fn two_copies_count_once_and_damage_is_named() {
    let (folder, story) = (tempdir().unwrap(), Story::new(4, "s", NIGHT).prompt("a").answer("b"));
    let call = ["cost", folder.path().to_str().unwrap(), "--json"];
    let mut damaged = story.bytes(Encoding::Plain);
    damaged.extend(b"garbage\n");
    std::fs::write(folder.path().join("a.log"), story.bytes(Encoding::Zstd)).unwrap();
    std::fs::write(folder.path().join("b.log"), damaged).unwrap();
    let run = dsh_log(Path::new("no home"), &call);
    assert_eq!((run.code, &run.json()["total"]["cost"]), (1, &json!(1.44)));
    assert!(run.err.contains("b.log") && run.err.contains("stops being JSON"), "{}", run.err);
}
