use bridle_pause::{Input, PauseState, is_notice};
use bridle_session_log::InboxTarget::{NextStep, NextTurn};
use bridle_session_log::Message;
use serde_json::json;

use crate::host::{Host, Stage};
use crate::scenarios::working;

fn waiting(host: &Host) -> (PauseState, Vec<String>) {
    (PauseState::of(&host.view()), host.view().waiting)
}

#[test]
fn a_queue_waits_after_a_shutdown_and_goes_on_with_resume() {
    let ends: [fn(&mut Host); 3] = [|_| {}, Host::stop, Host::fail];
    // A task that the shutdown interrupted goes on first, and reads its steer.
    for (end, order) in ends.into_iter().zip([["b", "a"], ["a", "b"], ["a", "b"]]) {
        let mut host = working();
        host.send(NextTurn, "a");
        host.send(NextStep, "b");
        end(&mut host);
        host.restart(true);
        host.restart(true);
        assert_eq!(waiting(&host), (PauseState::Waiting, order.map(String::from).into()));
        assert_eq!(host.stage, Stage::Idle);
        host.resume();
        host.run();
        assert_eq!(host.delivered(), ["task!", order[0], order[1]]);
        assert_eq!(host.pending(), Vec::<String>::new());
    }
}

#[test]
fn a_queue_outlives_a_shutdown_that_empties_the_inbox_twice() {
    for has_steer in [false, true] {
        let mut host = working();
        (host.refills, host.around.goal_armed) = (true, true);
        let sent = [(NextStep, "steer"), (NextTurn, "a"), (NextTurn, "b")];
        let sent = &sent[usize::from(!has_steer)..];
        sent.iter().for_each(|(target, id)| host.send(*target, id));
        host.restart(true);
        assert_eq!(host.view().waiting, Vec::from_iter(sent.iter().map(|(_, id)| *id)));

        sent.iter().for_each(|(_, id)| host.remove(id));
        host.restart(true);
        assert_eq!(host.pending(), Vec::<String>::new());
    }
}

#[test]
fn a_message_that_the_person_removed_stays_removed() {
    for is_at_rest in [false, true] {
        let mut host = working();
        host.send(NextTurn, "unwanted");
        if is_at_rest {
            host.stop();
        }
        host.remove("unwanted");
        host.restart(true);
        let state = if is_at_rest { PauseState::Off } else { PauseState::Waiting };
        assert_eq!((waiting(&host), host.pending()), ((state, vec![]), vec![]));
    }
}

#[test]
fn a_plugin_that_does_not_keep_all_keeps_its_own() {
    for (id, kept) in [("typed", 0), ("dsh-bridle-steer:queue:1", 1)] {
        let mut host = working();
        host.around.keeps_all = false;
        host.send(NextTurn, id);
        host.restart(true);
        assert_eq!(host.view().waiting.len(), kept);
    }
}

#[test]
fn stop_takes_back_a_prompt_that_was_just_typed_but_not_one_that_was_held() {
    let mut host = Host::new();
    host.send(NextTurn, "typed");
    host.stop();
    assert_eq!(host.pending(), Vec::<String>::new());

    host.set_window(true);
    host.send(NextTurn, "held");
    host.set_window(false);
    assert_eq!(host.stage, Stage::Proposing);
    host.stop();
    assert_eq!(waiting(&host), (PauseState::Waiting, vec!["held".into()]));
}

#[test]
fn work_that_fails_as_it_is_woken_waits_with_the_cause() {
    let mut host = working();
    host.send(NextTurn, "queued");
    host.pause();
    host.run();
    host.resume();
    host.fail();
    host.restart(true);
    let view = host.view();
    assert_eq!((view.parked_task, view.failure.as_deref()), (true, Some("it broke")));
    assert_eq!(host.stage, Stage::Idle);
    host.resume();
    host.run();
    assert_eq!(host.steps, [vec!["task!"], vec![], vec!["queued"]]);
}

#[test]
fn a_retired_session_does_not_get_back_what_was_carried_away() {
    let mut host = working();
    host.send(NextTurn, "carried");
    host.stop();
    host.input(Input::Retire);
    host.remove("carried");
    host.restart(false);
    assert_eq!(host.pending(), Vec::<String>::new());
}

#[test]
fn a_queue_that_the_first_release_held_comes_back() {
    let mark = r#"dsh-bridle-hold:{"v":1,"n":1,"session":"session","holders":["dsh-bridle-pause"],"latches":{"dsh-bridle-pause":"closed"},"owed":"wake","goal":false,"subagents":[],"guard":true}"#;
    let mut old = Host::new();
    let added =
        [(NextTurn, Message::user("held", "held")), (NextStep, Message::notice(4, "p", mark, ""))];
    for (target, message) in added {
        old.append(
            "agent/inbox/spliced",
            json!({ "target": target, "start": 0, "inserted": [message] }),
        );
    }
    let crashed = old.log.clone();
    for target in [NextStep, NextTurn] {
        let sweep = json!({ "target": target, "start": 0, "removedCount": 1, "inserted": [], "outcome": "canceled" });
        old.append("agent/inbox/spliced", sweep);
    }
    for log in [crashed, old.log] {
        let mut host = Host::with_log("session", log);
        assert_eq!(waiting(&host), (PauseState::Paused, vec!["held".into()]));
        host.resume();
        host.run();
        assert_eq!(host.delivered(), ["held"]);
        assert!(!host.pending().iter().any(|id| is_notice(id)));
    }
}

#[test]
fn a_steer_that_the_host_returns_to_the_queue_still_steers_and_keeps_its_place() {
    let ends: [fn(&mut Host); 3] = [Host::stop, Host::fail, |host| host.restart(false)];
    for end in ends {
        let mut host = working();
        host.returns_claims = true;
        host.send(NextTurn, "queued");
        host.send(NextStep, "first");
        host.send(NextStep, "second");
        while host.stage != Stage::Proposing {
            host.tick();
        }
        end(&mut host);
        host.send(NextStep, "third");
        host.run();
        let mut steers = host.steps[1].clone();
        steers.retain(|id| id != "queued");
        assert_eq!(steers, ["first", "second", "third"]);
    }
}
