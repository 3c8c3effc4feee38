use bridle_steer::{Activity, Mode, Need, Request};
use serde_json::{Value, json};

use crate::activity::facts;
use crate::host::Host;

fn fail(host: &mut Host) {
    host.end_turn(json!({ "kind": "error", "error": { "message": "No balance" } }), false);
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
