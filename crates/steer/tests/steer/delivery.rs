use bridle_steer::Mode::{Interrupt, Queue, Steer};
use bridle_steer::{Activity, Cause, Error, Mode, Request, Status};
use serde_json::json;

use crate::host::Host;

fn failed(cause: Cause) -> Status {
    Status::Failed { cause, detail: None }
}

#[test]
fn a_steer_is_read_at_the_next_step_and_a_queued_message_in_a_later_turn() {
    let mut host = Host::working();
    host.send(Queue, "Q");
    host.send(Steer, "S");
    assert_eq!(host.status("Q"), Status::Pending { on: Activity::Thinking, ahead: 1 });
    assert_eq!(host.status("S"), Status::Pending { on: Activity::Thinking, ahead: 0 });
    host.run_until_idle();
    assert_eq!(host.status("S"), Status::Read { turn: 1, step: 2 });
    assert_eq!(host.status("Q"), Status::Read { turn: 2, step: 1 });
}

#[test]
fn an_interrupt_runs_ahead_of_the_queue_whether_or_not_the_agent_runs() {
    for stopped in [false, true] {
        let mut host = Host::working();
        host.type_in("Q1");
        host.send(Queue, "Q2");
        if stopped {
            host.cancel();
            host.run_until_idle();
        }
        host.send(Interrupt, "X");
        host.run_until_idle();
        assert_eq!(host.read, ["task", "X", "Q1", "Q2"]);
        assert_eq!(host.status("X"), Status::Read { turn: 2, step: 1 });
    }
}

#[test]
fn a_steer_that_the_turn_cannot_take_is_queued_and_says_so() {
    let (mut stopping, mut refusing) = (Host::working(), Host::working());
    stopping.cancel();
    refusing.refuses_steering = true;
    for mut host in [stopping, refusing] {
        host.send(Steer, "S");
        assert!(host.session.receipt("S").unwrap().fell_back);
        host.run_until_idle();
        assert_eq!(host.status("S"), Status::Read { turn: 2, step: 1 });
    }
}

#[test]
fn cancel_puts_back_what_was_claimed_and_not_read() {
    let mut host = Host::idle();
    host.type_in("task");
    host.send(Queue, "Q");
    host.cancel();
    host.run_until_idle();
    assert_eq!(host.unread(), ["task", "Q"]);
    assert_eq!(host.status("Q"), Status::Pending { on: Activity::Idle, ahead: 1 });
    host.try_to(|session| session.resend("Q")).unwrap();
    host.run_until_idle();
    assert_eq!(host.read, ["task", "Q"]);
}

#[test]
fn a_claimed_message_that_the_host_loses_fails_with_the_cause() {
    let error = Status::Failed { cause: Cause::Error, detail: Some("no key".into()) };
    for (reason, status) in [
        (json!({ "kind": "aborted", "reason": { "kind": "user" } }), failed(Cause::Stopped)),
        (json!({ "kind": "blocked" }), failed(Cause::Blocked)),
        (json!({ "kind": "interrupted" }), failed(Cause::Restart)),
        (json!({ "kind": "error", "error": { "message": "no key" } }), error),
    ] {
        let mut host = Host::idle();
        host.send(Steer, "S");
        host.end_turn(reason, false);
        assert_eq!(host.status("S"), status);
    }
}

#[test]
fn an_edit_keeps_its_place_until_the_agent_takes_the_message() {
    let mut host = Host::working();
    host.send(Steer, "A");
    host.send(Steer, "B");
    host.try_to(|session| session.edit("A", "better")).unwrap();
    assert_eq!(host.session.edit("A", " "), Err(Error::BlankText));
    host.advance(false);
    assert_eq!(host.session.edit("B", "late"), Err(Error::TooLate("B".into())));
    assert_eq!(host.session.withdraw("B"), Err(Error::TooLate("B".into())));
    host.run_until_idle();
    assert_eq!(host.read, ["task", "better", "B"]);
    assert_eq!(host.session.receipt("A").unwrap().text, "better");
}

#[test]
fn a_shutdown_fails_what_it_cleared_but_not_what_was_withdrawn_just_before() {
    let mut host = Host::working();
    host.send(Steer, "kept");
    host.send(Queue, "withdrawn");
    host.try_to(|session| session.withdraw("withdrawn")).unwrap();
    host.restart(true);
    assert_eq!(host.status("kept"), failed(Cause::Restart));
    assert_eq!(host.status("withdrawn"), Status::Withdrawn);
    for _ in 0..2 {
        host.try_to(|session| session.resend("kept")).unwrap();
    }
    host.run_until_idle();
    assert_eq!(host.read, ["task", "kept"]);
}

#[test]
fn a_repeat_gets_the_first_receipt_and_another_text_is_refused() {
    let mut host = Host::working();
    host.send(Steer, "S");
    let first = host.session.acknowledge("S");
    host.run_until_idle();
    host.send(Steer, "S");
    assert_eq!(host.session.acknowledge("S"), first);
    assert_eq!(host.unread(), [""; 0]);
    let other = Request::new("S", Steer, "something else").unwrap();
    assert_eq!(host.session.send(&other), Err(Error::RequestIdReused("S".into())));
}

#[test]
fn old_receipts_leave_the_view_unless_they_still_need_a_person() {
    let mut host = Host::working();
    host.send(Queue, "lost");
    host.restart(true);
    for number in 0..30 {
        host.send(Queue, &number.to_string());
    }
    host.run_until_idle();
    let ids: Vec<_> = host.session.receipts().into_iter().map(|receipt| receipt.id).collect();
    assert_eq!(ids.len(), 21);
    assert_eq!(ids[..2], ["lost", "10"]);
}

#[test]
fn refusals_name_their_cause() {
    let errors = [
        Request::new("id", Steer, "\u{feff} \u{3000}\r\n").unwrap_err(),
        Request::new("", Steer, "text").unwrap_err(),
        Request::new("长".repeat(201), Steer, "text").unwrap_err(),
        "shout".parse::<Mode>().unwrap_err(),
        Host::idle().session.withdraw("nope").unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| format!("{}: {error}", error.code())).join("\n"), @r#"
    blank-text: the text is blank
    bad-request-id: a request id has 1 to 200 characters, not 0
    bad-request-id: a request id has 1 to 200 characters, not 201
    unknown-mode: unknown mode "shout": use steer, queue or interrupt
    unknown-message: this session has no message "nope"
    "#);
}

#[test]
fn the_shapes_that_logs_and_scripts_keep_are_pinned() {
    let mut host = Host::working();
    let request = Request::new("a:1", Steer, "Use tabs.").unwrap();
    insta::assert_snapshot!(serde_json::to_string(&host.session.send(&request).unwrap()).unwrap(), @r#"[{"type":"send","target":"next-step","fallback":"next-turn","message":{"id":"dsh-bridle-steer:steer:a:1","role":"user","content":[{"type":"text","text":"Use tabs."}],"source":{"kind":"user"}}}]"#);
    host.try_to(|session| session.send(&request)).unwrap();
    insta::assert_snapshot!(serde_json::to_string(&host.session.receipts()).unwrap(), @r#"[{"id":"a:1","mode":"steer","fellBack":false,"text":"Use tabs.","sentAt":5,"state":"pending","on":{"kind":"thinking"},"ahead":0}]"#);
    let withdrawal = json!(host.session.withdraw("a:1").unwrap());
    assert_eq!(withdrawal[1]["message"]["id"], "dsh-bridle-steer:withdrawn:a:1");
}

#[test]
fn a_fork_does_not_offer_again_what_its_parent_had_yet_to_read() {
    let mut host = Host::working();
    host.send(Steer, "read");
    host.run_until_idle();
    host.send(Queue, "unread");
    host.restart(true);
    assert_eq!(host.status("unread"), failed(Cause::Restart));

    host.log("session/end-seed", json!({ "inherited": true }));
    assert_eq!(host.session.resend("unread"), Err(Error::UnknownMessage("unread".into())));
    assert_eq!(host.status("read"), Status::Read { turn: 1, step: 2 });
}
