//! Real logs, each beside the host's own reading of it. They are not ours to commit.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::run::dsh_log;

#[expect(clippy::print_stderr, reason = "a skipped corpus must be said aloud")]
fn logs_in(folder: &str) -> Option<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus").join(folder);
    let entries =
        std::fs::read_dir(folder).inspect_err(|_| eprintln!("skipped: no corpus")).ok()?;
    let paths = entries.map(|entry| entry.unwrap().path());
    let logs: Vec<_> = paths.filter(|path| path.to_str().unwrap().contains(".jsonl")).collect();
    assert!(!logs.is_empty());
    Some(logs)
}

fn oracle(log: &Path, kind: &str) -> Option<Value> {
    let (stem, _) = log.to_str().unwrap().split_once(".jsonl").unwrap();
    Some(serde_json::from_slice(&std::fs::read(format!("{stem}.{kind}.json")).ok()?).unwrap())
}

/// Blanks what we say in our own words: the closers' results, and the inbox's error.
fn without_wording(value: &mut Value, is_closer: bool) {
    let is_closer = is_closer
        || value["id"].as_str().is_some_and(|id| id.starts_with("interrupted-tool-result"));
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| without_wording(item, is_closer)),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| match key.as_str() {
            "text" if is_closer => *member = Value::Null,
            "error" if member.is_string() => *member = Value::Null,
            _ => without_wording(member, is_closer),
        }),
        _ => {}
    }
}

#[test]
fn every_log_reads_as_the_host_reads_it_and_gets_its_verdict() {
    let home = tempfile::tempdir().unwrap();
    for log in ["logs", "damaged"].into_iter().filter_map(logs_in).flatten() {
        let run = |command| dsh_log(home.path(), &[command, "--json", log.to_str().unwrap()]);
        let (summary, check, show) = (run("summary"), run("check"), run("show"));
        let Some(mut expected) = oracle(&log, "expected") else {
            assert!(oracle(&log, "refused").is_some());
            assert_eq!(check.json()["verdict"], "refused", "{log:?}");
            assert_eq!((summary.code, check.code, show.code), (1, 1, 1), "{log:?}");
            continue;
        };
        assert_ne!(check.json()["verdict"], "refused", "{log:?}: {}", check.out);
        assert_eq!((summary.code, show.code), (0, 0), "{log:?}");
        let mut ours = summary.json();
        without_wording(&mut ours, false);
        without_wording(&mut expected, false);
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&ours[key], value, "{key} of {log:?}");
        }
    }
}

#[test]
fn every_damaged_log_is_mended_or_refused_for_a_cause() {
    let Some(mut logs) = logs_in("damaged") else { return };
    logs.sort();
    let outcomes = logs.iter().map(|path| {
        let (repair, mended) = bridle_session_log::Log::at(path).repaired().unwrap();
        let after = mended.map(|bytes| bridle_session_log::Log::from_bytes(bytes).check().unwrap());
        assert_eq!(after.map(|report| report.faults).unwrap_or_default(), [], "{path:?}");
        let causes: Vec<_> = repair.remaining.iter().map(|fault| fault.kind).collect();
        let name = path.file_name().unwrap().display();
        format!("{name}: {:?}, {:?} {causes:?}\n", repair.before.verdict(), repair.outcome)
    });
    insta::assert_snapshot!(outcomes.collect::<String>());
}
