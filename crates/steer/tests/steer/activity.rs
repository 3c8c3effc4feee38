use bridle_session_log::Message;
use bridle_steer::{Activity, Facts, Mode, Status};
use serde_json::{Value, json};

use crate::host::Host;

pub(crate) fn facts(facts: Value) -> Facts {
    serde_json::from_value(facts).unwrap()
}

fn call(host: &mut Host, id: &str, name: &str) {
    let call = json!({ "turn": 1, "step": 1, "callId": id, "name": name, "arguments": "{}" });
    host.log("tool/call", call);
}

#[test]
fn it_names_the_tool_that_has_run_longest() {
    let mut host = Host::working();
    assert_eq!(host.session.activity(), (Activity::Thinking, 3));
    call(&mut host, "a", "bash");
    call(&mut host, "b", "grep");
    assert_eq!(host.session.activity(), (Activity::Tool { name: "bash".into() }, 5));
    let message = Message::tool_result(4, "result", "a", Vec::new(), false);
    host.log("tool/result", json!({ "turn": 1, "step": 1, "message": message }));
    assert_eq!(host.session.activity(), (Activity::Tool { name: "grep".into() }, 6));
    host.run_until_idle();
    assert_eq!(host.session.activity(), (Activity::Idle, 9));
}

#[test]
fn a_message_waits_on_the_answer_and_not_on_the_tool_that_asked() {
    let mut host = Host::working();
    call(&mut host, "a", "ask_user_question");
    host.send(Mode::Steer, "S");
    for now in [100, 200] {
        let asking = facts(json!({ "running": true, "holders": [], "asking": "answer" }));
        host.session.handle_facts(asking, now);
    }
    assert_eq!(host.session.activity(), (Activity::Answer, 100));
    assert_eq!(host.status("S"), Status::Pending { on: Activity::Answer, ahead: 0 });
}

#[test]
fn a_hold_shows_once_the_step_in_flight_has_ended() {
    let mut host = Host::working();
    host.session.handle_facts(facts(json!({ "running": true, "holders": ["pause"] })), 4);
    assert_eq!(host.session.activity().0, Activity::Thinking);
    host.advance(true);
    assert_eq!(host.session.activity(), (Activity::Held { holders: vec!["pause".into()] }, 5));
}
