use std::fs;
use std::io::Write;
use std::path::Path;

use bridle_spend::{Entry, Event, Hold, Instant, Journal, Meter, Usage, Wait};
use chrono::TimeDelta;
use serde_json::json;

use crate::{beijing, local, meter, money, night, spend};

fn task(id: &str, session: &str, time: Instant) -> Entry {
    let (task, label) = (id.into(), format!("Do {id}"));
    Entry::Task { task, session: session.into(), resent: None, label, time }
}

fn reopen(folder: &Path, now: Instant) -> (Meter, usize) {
    let reading = Journal::new(folder, "later").read_new(now).unwrap();
    let mut meter = meter(json!({ "dayBudget": 1 }));
    meter.load(&reading.entries);
    (meter, reading.unreadable)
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
    let (folder, start) = (tempfile::tempdir().unwrap(), local("2026-12-28T17:00:00"));
    let (mut journal, mut meter) = (Journal::new(folder.path(), "one"), meter(json!({})));
    for minute in 0..120 {
        let time = start + TimeDelta::minutes(minute);
        match minute {
            0 => meter.handle("s", Event::prompt("p1", "Do p1"), time),
            20 => meter.handle("s", Event::prompt("p2", "Do p2"), time),
            40 | 119 => meter.handle("s", Event::Waiting(Wait::Hours), time),
            41..60 => {}
            _ => spend(&mut meter, "s", time, Usage::new(1000, 50_000, 200)),
        }
        while let Some(entry) = meter.next_unsaved() {
            journal.append(entry, time.to_utc()).unwrap();
            meter.mark_saved();
        }
    }
    let start = start.to_utc();
    let file = folder.path().join("2026-12-28.jsonl");
    fs::File::options()
        .append(true)
        .open(&file)
        .unwrap()
        .write_all(b"{\"v\":2,\"kind\":\"new\"}\n")
        .unwrap();
    let totals = |it: &Meter| {
        let (task, prices) = (it.ledger().task_of("s").unwrap(), &it.config().prices);
        (it.ledger().day(start.date_naive(), prices), task.total(prices), task.waits.clone())
    };
    assert!(totals(&meter).0.saved > money("0"));

    for (days, most_lines) in [(2, 11), (5, 8)] {
        let now = start + TimeDelta::days(days);
        journal.compact(meter.ledger(), now).unwrap();
        let (reopened, unreadable) = reopen(folder.path(), now);
        assert_eq!((totals(&reopened), unreadable), (totals(&meter), 1));
        assert!(fs::read_to_string(&file).unwrap().lines().count() <= most_lines);
        assert!(journal.read_new(now).unwrap().entries.is_empty());
    }
    journal.compact(meter.ledger(), start + TimeDelta::days(36)).unwrap();
    assert!(!file.exists());
}

#[test]
fn the_stored_sample_opens_whole() {
    let (sample, now) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/e2e/stored/spend"), night());
    let (meter, unreadable) = reopen(sample.as_ref(), now.to_utc());
    let (config, ledger, hold) = (meter.config(), meter.ledger(), meter.hold("edited", now));
    assert_eq!((hold, unreadable), (Some(Hold::Task { spent: money("5"), cap: money("5") }), 0));
    let saved = ledger.day(now.date_naive(), &config.prices).saved;
    assert_eq!(
        (saved, config.day_cap(ledger, now.date_naive())),
        (money("5"), Some(money("20.5")))
    );
}
