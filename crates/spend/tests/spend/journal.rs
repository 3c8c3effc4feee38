use std::fs;
use std::io::Write;
use std::path::Path;

use bridle_spend::{Config, Currency, Entry, Hold, Instant, Journal, Ledger, Prices, Usage, Wait};
use chrono::TimeDelta;

use crate::{beijing, money, spend, task};

fn reopen(folder: &Path, now: Instant) -> (Ledger, usize) {
    let (reading, mut ledger) =
        (Journal::new(folder, "later").read_new(now).unwrap(), Ledger::default());
    reading.entries.iter().for_each(|entry| ledger.apply(entry));
    (ledger, reading.unreadable)
}

#[test]
fn each_process_reads_the_others_entries_once_and_a_torn_line_costs_no_other() {
    let (folder, now) = (tempfile::tempdir().unwrap(), beijing("2026-12-28T22:00:00"));
    let [mut one, mut other] = ["one", "other"].map(|name| Journal::new(folder.path(), name));
    one.append(&task("p1", "s", now), now).unwrap();
    let mut file =
        fs::File::options().append(true).open(folder.path().join("2026-12-28.jsonl")).unwrap();
    file.write_all(br#"{"v":1,"kind":"requ"#).unwrap();
    assert_eq!(other.read_new(now).unwrap().entries, [task("p1", "s", now)]);

    other.append(&task("p2", "s", now), now).unwrap();
    let reading = one.read_new(now).unwrap();
    assert_eq!((reading.entries, reading.unreadable), (vec![task("p2", "s", now)], 1));
    assert!(
        one.read_new(now).unwrap().entries.is_empty()
            && other.read_new(now).unwrap().entries.is_empty()
    );
}

#[test]
fn compacting_changes_no_total_and_keeps_each_sessions_task() {
    let (folder, start) = (tempfile::tempdir().unwrap(), beijing("2026-12-28T17:00:00"));
    let (mut journal, mut ledger, prices) =
        (Journal::new(folder.path(), "one"), Ledger::default(), Prices::new(Currency::Cny, []));
    let wait = |time| Entry::Wait { task: "p2".into(), wait: Wait::Hours, time };
    for minute in 0..120 {
        let time = start + TimeDelta::minutes(minute);
        let entry = match minute {
            0 => task("p1", "s", time),
            20 => task("p2", "s", time),
            40 | 119 => wait(time),
            41..60 => continue,
            _ => spend(&mut ledger.clone(), "s", time, Usage::new(1000, 50_000, 200)),
        };
        ledger.apply(&entry);
        journal.append(&entry, time).unwrap();
    }
    let file = folder.path().join("2026-12-28.jsonl");
    fs::File::options()
        .append(true)
        .open(&file)
        .unwrap()
        .write_all(b"{\"v\":2,\"kind\":\"new\"}\n")
        .unwrap();
    let totals = |it: &Ledger| {
        let task = it.task_of("s").unwrap();
        (it.day(start.date_naive(), &prices), task.total(&prices), task.waits.clone())
    };
    assert!(totals(&ledger).0.saved > money("0"));

    for (days, most_lines) in [(2, 10), (5, 8)] {
        let now = start + TimeDelta::days(days);
        journal.compact(&ledger, now).unwrap();
        let (reopened, unreadable) = reopen(folder.path(), now);
        assert_eq!((totals(&reopened), unreadable), (totals(&ledger), 1));
        assert!(fs::read_to_string(&file).unwrap().lines().count() <= most_lines);
        assert!(journal.read_new(now).unwrap().entries.is_empty());
    }
    journal.compact(&ledger, start + TimeDelta::days(36)).unwrap();
    assert!(!file.exists());
}

#[test]
fn the_stored_sample_opens_whole() {
    let (sample, now) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/e2e/stored/spend"),
        beijing("2026-12-28T22:00:00"),
    );
    let (ledger, unreadable) = reopen(sample.as_ref(), now);
    let config = Config::from_json(&serde_json::json!({ "dayBudget": 1 }), []).unwrap();
    let hold = config.hold(&ledger, "edited", (now, now.date_naive()), [].iter());
    assert_eq!((hold, unreadable), (Some(Hold::Task { spent: money("5"), cap: money("5") }), 0));
    let saved = ledger.day(now.date_naive(), &config.prices).saved;
    assert_eq!(
        (saved, config.day_cap(&ledger, now.date_naive())),
        (money("5"), Some(money("20.5")))
    );
}
