use bridle_session_log::{Body, Event, Header};
use bridle_steer::{
    Activity, AlertState, Error, Mode, Need, RemindersFile, Request, Roster, Session, Signal,
};
use serde_json::{Value, json};

use crate::activity::facts;
use crate::host::Host;
use crate::roster::{open, outline, stored};

const LONG_TASK_MS: i64 = 60_000;

fn fail(host: &mut Host) {
    host.end_turn(json!({ "kind": "error", "error": { "message": "No balance" } }), false);
}

/// Logs an event in a session of a roster, at `time`, and says whether it then runs.
fn step(roster: &mut Roster, id: &str, time: i64, kind: &str, running: bool) -> Vec<AlertState> {
    let (kind, data) = match kind {
        "start" => ("turn/start", json!({ "turn": 1 })),
        _ => ("turn/end", json!({ "turn": 1, "reason": { "kind": kind } })),
    };
    let session = roster.session(id).unwrap();
    session.handle_event(&Event::new(time.unsigned_abs(), time, Body::new(kind, data)));
    session.handle_facts(facts(json!({ "running": running, "holders": [] })), time);
    news(roster, time)
}

fn news(roster: &mut Roster, now: i64) -> Vec<AlertState> {
    roster.poll(LONG_TASK_MS, now).news.iter().map(|alert| alert.state).collect()
}

#[test]
fn a_failed_turn_needs_a_person_until_it_is_dismissed_and_only_its_last_message_had_no_reply() {
    let mut host = Host::working();
    for text in ["answered", "unanswered"] {
        host.send(Mode::Steer, text);
        host.advance(true);
        host.advance(true);
    }
    fail(&mut host);
    let standing = host.session.standing();
    assert_eq!(standing.activity, Activity::Failed { cause: "No balance".into() });
    assert_eq!(standing.needs, Some(Need::Failed));
    let receipts = host.session.receipts();
    assert_eq!(Vec::from_iter(receipts.iter().map(|it| it.no_reply)), [false, true]);

    host.try_to(|session| Ok(session.dismiss())).unwrap();
    host.restart(true);
    assert_eq!(host.session.standing().needs, None);
    host.type_in("again");
    fail(&mut host);
    assert_eq!(host.session.standing().needs, Some(Need::Failed));
}

#[test]
fn a_hold_shows_only_if_work_waits_and_needs_a_person_only_if_its_holder_says_so() {
    let standing = |hold: Value| {
        let mut session = Host::idle().session;
        session.handle_facts(facts(json!({ "running": false, "holders": ["h"], "hold": hold })), 0);
        let standing = session.standing();
        (json!(standing.activity)["kind"].clone(), standing.needs)
    };
    assert_eq!(standing(json!({ "needsPerson": true })), (json!("idle"), None));
    assert_eq!(standing(json!({ "workWaits": true })), (json!("held"), None));
    assert_eq!(standing(json!({ "failure": "429" })), (json!("held"), None));
    let paused = json!({ "workWaits": true, "needsPerson": true });
    assert_eq!(standing(paused), (json!("held"), Some(Need::Held)));
    let given_up = json!({ "failure": "402", "needsPerson": true });
    assert_eq!(standing(given_up), (json!("failed"), Some(Need::Failed)));
}

#[test]
fn a_message_needs_a_person_once_nothing_will_deliver_it() {
    let mut host = Host::working();
    host.try_to(|it| it.send(&Request::new("Q", Mode::Queue, "长".repeat(1000))?)).unwrap();
    assert_eq!(host.session.standing().needs, None);
    host.cancel();
    host.run_until_idle();
    let standing = host.session.standing();
    assert_eq!(standing.needs, Some(Need::Undelivered));
    assert_eq!(standing.detail, Some("长".repeat(400) + "…"));
    host.try_to(|session| session.withdraw("Q")).unwrap();
    assert_eq!(host.session.standing().needs, None);
}

#[test]
fn a_subagent_takes_only_a_steer_and_only_while_it_runs() {
    let mut roster = Roster::default();
    open(&mut roster, "running", Some("parent"), true);
    open(&mut roster, "resting", Some("parent"), false);
    let mut send = |id, mode| {
        let session: &Session = roster.session(id).unwrap();
        session.send(&Request::new("r", mode, "text").unwrap()).map(|actions| actions.len())
    };
    assert_eq!(send("running", Mode::Steer), Ok(1));
    assert_eq!(send("running", Mode::Interrupt), Err(Error::SteerOnly("running".into())));
    assert_eq!(send("resting", Mode::Steer), Err(Error::ReadOnly("resting".into())));
}

#[test]
fn a_long_task_is_news_once_when_its_rounds_and_subagents_have_all_ended() {
    let mut roster = Roster::default();
    open(&mut roster, "a", None, false);
    step(&mut roster, "a", 0, "start", true);
    step(&mut roster, "a", 70_000, "completed", false);
    assert_eq!(step(&mut roster, "a", 70_010, "start", true), []);
    open(&mut roster, "child", Some("a"), true);
    step(&mut roster, "a", 80_000, "completed", false);
    assert_eq!(news(&mut roster, 90_000), []);
    step(&mut roster, "child", 91_000, "completed", false);
    assert_eq!(roster.poll(LONG_TASK_MS, 91_500).deadline, Some(92_000));
    assert_eq!(news(&mut roster, 92_000), [AlertState::Finished]);
    assert_eq!(roster.poll(LONG_TASK_MS, 93_000), Default::default());
    assert_eq!(roster.alerts().len(), 1);
    roster.handle_seen("a");
    assert_eq!(roster.alerts(), []);

    for (start, end, ending) in [(100_000, 110_000, "completed"), (200_000, 300_000, "aborted")] {
        step(&mut roster, "a", start, "start", true);
        step(&mut roster, "a", end, ending, false);
        assert_eq!(news(&mut roster, end + 1000), []);
    }
}

#[test]
fn an_old_failure_is_counted_and_is_no_news() {
    let mut host = Host::working();
    fail(&mut host);
    let mut roster = Roster::default();
    let session = roster.open(Header::new(4, "a", 0));
    host.log.iter().for_each(|event| session.handle_event(event));
    session.handle_facts(Default::default(), 0);
    assert_eq!([news(&mut roster, 0), news(&mut roster, 1000)].concat(), []);
    assert_eq!((roster.needing(), roster.alerts().len()), (1, 1));
    step(&mut roster, "a", 2000, "start", true);
    step(&mut roster, "a", 3000, "error", false);
    assert_eq!(news(&mut roster, 4000), [AlertState::Needs(Need::Failed)]);
}

#[test]
fn each_process_stores_its_own_reminders_and_a_restart_lists_them_first() {
    let folder = tempfile::tempdir().unwrap();
    let file = RemindersFile::in_folder(folder.path());
    let none = Default::default();
    let [.., mended] = ["old", "deleted", "mended"].map(|id| {
        let mut roster = Roster::default();
        open(&mut roster, id, None, true);
        step(&mut roster, id, 1, "error", false);
        file.save(&none, roster.reminders()).unwrap();
        roster
    });
    file.save(mended.reminders(), &none).unwrap();

    let mut roster = Roster::default();
    roster.handle_reminders(file.read().unwrap());
    let newer = (10..40).map(|number| stored(&number.to_string(), number));
    roster.handle_stored(newer.chain([stored("old", 1), stored("mended", 2)]));
    open(&mut roster, "running", None, true);
    assert_eq!(outline(&roster)[..3], ["old", "running", "39"]);
    assert_eq!((roster.signal(), roster.needing()), (Signal::Waiting, 1));
}
