use bridle_session_log::Header;
use bridle_steer::{Error, Roster, Signal, StoredSession};
use serde_json::json;

use crate::activity::facts;

pub(crate) fn stored(id: &str, updated_at: i64) -> StoredSession {
    let mut stored = StoredSession::default();
    (stored.session_id, stored.updated_at) = (id.into(), updated_at);
    stored
}

pub(crate) fn open(roster: &mut Roster, id: &str, parent: Option<&str>, running: bool) {
    let mut header = Header::new(4, id, 0);
    header.parent_session = parent.map(Into::into);
    header.origin = parent.map(|_| "subagent".into());
    roster.open(header).handle_facts(facts(json!({ "running": running, "holders": [] })), 0);
}

pub(crate) fn outline(roster: &Roster) -> Vec<String> {
    let rows = roster.rows().into_iter();
    rows.map(|row| format!("{}{}", "-".repeat(row.depth as usize), row.session_id)).collect()
}

#[test]
fn running_sessions_come_first_with_subagents_under_their_parent() {
    let mut roster = Roster::default();
    roster.handle_stored([stored("old", 1), stored("new", 9), stored("running", 2)]);
    open(&mut roster, "blank", None, false);
    open(&mut roster, "delegating", None, false);
    open(&mut roster, "child", Some("delegating"), false);
    open(&mut roster, "grandchild", Some("child"), true);
    open(&mut roster, "running", None, true);
    let expected = ["running", "delegating", "-child", "--grandchild", "new", "old", "blank"];
    assert_eq!(outline(&roster), expected);
    assert_eq!(roster.check_writable("child"), Err(Error::ReadOnly("child".into())));
    assert_eq!(roster.check_writable("grandchild"), Ok(()));
    assert_eq!(roster.check_writable("old"), Ok(()));
}

#[test]
fn an_archived_session_is_hidden_with_its_subagents_and_refuses_input() {
    let mut roster = Roster::default();
    roster.handle_stored([stored("kept", 1), stored("put away", 2)]);
    open(&mut roster, "parent", None, false);
    open(&mut roster, "child", Some("parent"), true);
    roster.handle_archived(["parent".into(), "put away".into()]);
    assert_eq!(outline(&roster), ["kept"]);
    assert_eq!(roster.signal(), Signal::Idle);
    assert_eq!(roster.check_writable("parent"), Err(Error::Archived("parent".into())));
}

#[test]
fn every_busy_session_is_listed_and_only_the_recent_others() {
    let mut roster = Roster::default();
    roster.handle_stored((0..1000).map(|number| stored(&number.to_string(), number)));
    for number in 0..25 {
        open(&mut roster, &number.to_string(), None, true);
    }
    let rows = outline(&roster);
    assert_eq!((rows.len(), &*rows[25], &*rows[44]), (45, "999", "980"));
}

#[test]
fn waiting_for_a_person_outranks_working() {
    let mut roster = Roster::default();
    open(&mut roster, "a", None, true);
    open(&mut roster, "b", None, true);
    assert_eq!(roster.signal(), Signal::Working);
    let asking = facts(json!({ "running": true, "holders": [], "asking": "approval" }));
    roster.session("b").unwrap().handle_facts(asking, 0);
    assert_eq!(roster.signal(), Signal::Waiting);
    roster.close("a");
    roster.close("b");
    assert_eq!(roster.signal(), Signal::Idle);
}
