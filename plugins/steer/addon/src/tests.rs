//! The list, the alerts and the reminders, on sessions that a test moves along.

use bridle_session_log::{Body, Event, Header};
use bridle_steer::{Facts, Need, Session, StoredSession};
use serde_json::{Value, json};

use crate::alerts::AlertState;
use crate::overview::{Overview, STEP_KINDS, Signal};
use crate::reminders::RemindersFile;
use crate::rows;

const LONG_TASK_MS: i64 = 60_000;

fn facts(facts: Value) -> Facts {
    serde_json::from_value(facts).unwrap()
}

fn stored(id: &str, updated_at: i64) -> StoredSession {
    let mut stored = StoredSession::default();
    (stored.session_id, stored.updated_at) = (id.into(), updated_at);
    stored
}

fn open(overview: &mut Overview, id: &str, parent: Option<&str>, running: bool) {
    let mut header = Header::new(4, id, 0);
    header.parent_session = parent.map(Into::into);
    header.origin = parent.map(|_| "subagent".into());
    overview
        .roster
        .open(header)
        .handle_facts(facts(json!({ "running": running, "holders": [] })), 0);
}

fn outline(overview: &Overview) -> Vec<String> {
    let rows = rows::list(overview).into_iter();
    rows.map(|row| format!("{}{}", "-".repeat(row.depth as usize), row.session_id)).collect()
}

#[test]
fn running_sessions_come_first_with_subagents_under_their_parent() {
    let mut overview = Overview::default();
    overview.handle_stored([stored("old", 1), stored("new", 9), stored("running", 2)]);
    open(&mut overview, "blank", None, false);
    open(&mut overview, "delegating", None, false);
    open(&mut overview, "child", Some("delegating"), false);
    open(&mut overview, "grandchild", Some("child"), true);
    open(&mut overview, "running", None, true);
    let expected = ["running", "delegating", "-child", "--grandchild", "new", "old", "blank"];
    assert_eq!(outline(&overview), expected);
}

#[test]
fn an_archived_session_is_hidden_with_its_subagents() {
    let mut overview = Overview::default();
    overview.handle_stored([stored("kept", 1), stored("put away", 2)]);
    open(&mut overview, "parent", None, false);
    open(&mut overview, "child", Some("parent"), true);
    overview.roster.handle_archived(["parent".into(), "put away".into()]);
    assert_eq!(outline(&overview), ["kept"]);
    assert_eq!(overview.signal(), Signal::Idle);
}

#[test]
fn every_busy_session_is_listed_and_only_the_recent_others() {
    let mut overview = Overview::default();
    overview.handle_stored((0..1000).map(|number| stored(&number.to_string(), number)));
    for number in 0..25 {
        open(&mut overview, &number.to_string(), None, true);
    }
    let rows = outline(&overview);
    assert_eq!((rows.len(), &*rows[25], &*rows[44]), (45, "999", "980"));
}

#[test]
fn waiting_for_a_person_outranks_working() {
    let mut overview = Overview::default();
    open(&mut overview, "a", None, true);
    open(&mut overview, "b", None, true);
    assert_eq!(overview.signal(), Signal::Working);
    let asking = facts(json!({ "running": true, "holders": [], "asking": "approval" }));
    overview.roster.session("b").unwrap().handle_facts(asking, 0);
    assert_eq!(overview.signal(), Signal::Waiting);
    overview.close("a");
    overview.close("b");
    assert_eq!(overview.signal(), Signal::Idle);
}

/// Logs an event in a session, at `time`, and says whether it then runs.
fn step(
    overview: &mut Overview,
    id: &str,
    time: i64,
    kind: &str,
    running: bool,
) -> Vec<AlertState> {
    let (kind, data) = match kind {
        "start" => ("turn/start", json!({ "turn": 1 })),
        _ => ("turn/end", json!({ "turn": 1, "reason": { "kind": kind } })),
    };
    let session = overview.roster.session(id).unwrap();
    session.handle_event(&Event::new(time.unsigned_abs(), time, Body::new(kind, data)));
    session.handle_facts(facts(json!({ "running": running, "holders": [] })), time);
    news(overview, time)
}

fn news(overview: &mut Overview, now: i64) -> Vec<AlertState> {
    overview.poll(LONG_TASK_MS, now).news.iter().map(|alert| alert.state).collect()
}

#[test]
fn a_long_task_is_news_once_when_its_rounds_and_subagents_have_all_ended() {
    let mut overview = Overview::default();
    open(&mut overview, "a", None, false);
    step(&mut overview, "a", 0, "start", true);
    step(&mut overview, "a", 70_000, "completed", false);
    assert_eq!(step(&mut overview, "a", 70_010, "start", true), []);
    open(&mut overview, "child", Some("a"), true);
    step(&mut overview, "a", 80_000, "completed", false);
    assert_eq!(news(&mut overview, 90_000), []);
    step(&mut overview, "child", 91_000, "completed", false);
    assert_eq!(overview.poll(LONG_TASK_MS, 91_500).deadline, Some(92_000));
    assert_eq!(news(&mut overview, 92_000), [AlertState::Finished]);
    assert_eq!(overview.poll(LONG_TASK_MS, 93_000), Default::default());
    assert_eq!(overview.alerts().len(), 1);
    overview.handle_seen("a");
    assert_eq!(overview.alerts(), []);

    for (start, end, ending) in [(100_000, 110_000, "completed"), (200_000, 300_000, "aborted")] {
        step(&mut overview, "a", start, "start", true);
        step(&mut overview, "a", end, ending, false);
        assert_eq!(news(&mut overview, end + 1000), []);
    }
}

#[test]
fn the_steps_of_a_session_that_is_only_working_change_nothing_that_a_poll_gives() {
    let mut overview = Overview::default();
    for id in ["asking", "held", "idle", "working"] {
        open(&mut overview, id, None, false);
        step(&mut overview, id, 0, "start", id != "idle");
    }
    let asking = facts(json!({ "running": true, "holders": [], "asking": "approval" }));
    overview.roster.session("asking").unwrap().handle_facts(asking, 0);
    let held = facts(json!({ "running": true, "holders": ["pause"] }));
    overview.roster.session("held").unwrap().handle_facts(held, 0);
    overview.poll(LONG_TASK_MS, 0);
    let look = |it: &mut Overview| (it.poll(LONG_TASK_MS, 1), it.signal(), it.needing());
    let before = look(&mut overview);
    assert_eq!(before.0.only_working, ["working"]);

    let result = json!({ "id": "r", "role": "user", "content": [], "source": { "kind": "tool" } });
    let data = json!({
        "turn": 1, "step": 1, "callId": "c", "name": "bash", "arguments": "{}", "message": result,
    });
    for (seq, kind) in (1..).zip(STEP_KINDS) {
        assert!(Session::EVENT_KINDS.contains(&kind), "the host half would not pass on {kind}");
        let session = overview.roster.session("working").unwrap();
        session.handle_event(&Event::new(seq, 1, Body::new(kind, data.clone())));
        assert_eq!(look(&mut overview), before, "{kind}");
    }
}

#[test]
fn an_old_failure_is_counted_and_is_no_news() {
    let mut overview = Overview::default();
    let session = overview.roster.open(Header::new(4, "a", 0));
    let failed = json!({ "turn": 1, "reason": { "kind": "error" } });
    session.handle_event(&Event::new(0, 0, Body::new("turn/start", json!({ "turn": 1 }))));
    session.handle_event(&Event::new(1, 0, Body::new("turn/end", failed)));
    session.handle_facts(Default::default(), 0);
    assert_eq!([news(&mut overview, 0), news(&mut overview, 1000)].concat(), []);
    assert_eq!((overview.needing(), overview.alerts().len()), (1, 1));
    step(&mut overview, "a", 2000, "start", true);
    step(&mut overview, "a", 3000, "error", false);
    assert_eq!(news(&mut overview, 4000), [AlertState::Needs(Need::Failed)]);
}

#[test]
fn each_process_stores_its_own_reminders_and_a_restart_lists_them_first() {
    let folder = tempfile::tempdir().unwrap();
    let file = RemindersFile::in_folder(folder.path());
    let none = Default::default();
    let [.., mended] = ["old", "deleted", "mended"].map(|id| {
        let mut overview = Overview::default();
        open(&mut overview, id, None, true);
        step(&mut overview, id, 1, "error", false);
        file.save(&none, overview.reminders()).unwrap();
        overview
    });
    file.save(mended.reminders(), &none).unwrap();

    let mut overview = Overview::default();
    overview.handle_reminders(file.read().unwrap());
    let newer = (10..40).map(|number| stored(&number.to_string(), number));
    overview.handle_stored(newer.chain([stored("old", 1), stored("mended", 2)]));
    open(&mut overview, "running", None, true);
    assert_eq!(outline(&overview)[..3], ["old", "running", "39"]);
    assert_eq!((overview.signal(), overview.needing()), (Signal::Waiting, 1));
}

#[test]
fn work_is_stored_as_interrupted_until_it_ends_if_a_restart_would_offer_it() {
    let mut overview = Overview::default();
    let mut stored_need = |running: bool, holders: &[&str], hold: Value| {
        open(&mut overview, "a", None, false);
        let now = facts(json!({ "running": running, "holders": holders, "hold": hold }));
        overview.roster.session("a").unwrap().handle_facts(now, 0);
        overview.poll(LONG_TASK_MS, 0);
        assert_eq!(overview.needing(), 0);
        overview.reminders().get("a").and_then(|standing| standing.needs)
    };
    let kept = || json!({ "keepsInterrupted": true });
    assert_eq!(stored_need(true, &[], kept()), Some(Need::Interrupted));
    assert_eq!(stored_need(false, &[], kept()), None);
    assert_eq!(stored_need(true, &["work-window"], kept()), None);
    assert_eq!(stored_need(true, &[], json!({})), None);
    assert_eq!(stored_need(true, &[], kept()), Some(Need::Interrupted));

    let mut second = Overview::default();
    second.handle_reminders(overview.reminders().clone());
    second.handle_stored([stored("a", 1)]);
    assert_eq!(second.needing(), 1);
    assert_eq!(second.forget_interrupted(), ["a"]);
    assert_eq!(second.needing(), 0);

    assert!(overview.forget_interrupted().is_empty());
    overview.close("a");
    assert_eq!(overview.needing(), 0);
}
