use bridle_session_log::Header;
use bridle_steer::{Error, Mode, Request, Roster, Session};
use serde_json::json;

use crate::activity::facts;

fn open(roster: &mut Roster, id: &str, parent: Option<&str>, running: bool) {
    let mut header = Header::new(4, id, 0);
    header.parent_session = parent.map(Into::into);
    header.origin = parent.map(|_| "subagent".into());
    roster.open(header).handle_facts(facts(json!({ "running": running, "holders": [] })), 0);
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
fn an_archived_session_and_a_subagent_at_rest_refuse_input() {
    let mut roster = Roster::default();
    open(&mut roster, "parent", None, false);
    open(&mut roster, "child", Some("parent"), false);
    open(&mut roster, "grandchild", Some("child"), true);
    assert_eq!(roster.check_writable("child"), Err(Error::ReadOnly("child".into())));
    assert_eq!(roster.check_writable("grandchild"), Ok(()));
    assert_eq!(roster.check_writable("not loaded"), Ok(()));

    let gone = roster.close("grandchild");
    roster.handle_stored(gone);
    assert_eq!(roster.check_openable("grandchild"), Err(Error::ReadOnly("grandchild".into())));
    roster.handle_archived(["parent".into()]);
    assert_eq!(roster.check_writable("parent"), Err(Error::Archived("parent".into())));
    assert_eq!(roster.live().count(), 0);
}
