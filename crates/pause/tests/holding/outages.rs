//! A hold whose request fails, or whose host goes down in the middle of a task.

use bridle_pause::{Cause, Input, OUTAGE, PauseState, Phase};
use bridle_session_log::InboxTarget::NextTurn;

use crate::host::{Host, Stage, outage, subagent};
use crate::scenarios::working;

const RESTARTS: [Option<bool>; 3] = [None, Some(true), Some(false)];

/// The request of that step is in flight, and a follow-up is queued.
fn at_step(step: usize) -> Host {
    let mut host = working();
    host.send(NextTurn, "next");
    while host.steps.len() < step {
        host.tick();
    }
    host
}

fn replies(host: &Host) -> usize {
    host.log.iter().filter(|event| event.kind() == "assistant/message").count()
}

fn assert_task_then_queue(mut host: Host) {
    host.run();
    assert_eq!(host.delivered(), ["task!", "next"]);
    assert_eq!(replies(&host), 4);
    assert_eq!(host.steps.last().unwrap(), &["next"]);
    assert_eq!((host.view(), host.hold.is_marked()), (Default::default(), false));
}

#[test]
fn a_failure_at_any_step_goes_on_with_no_message_added() {
    for (step, status) in (1..=3).flat_map(|step| [(step, 402), (step, 503)]) {
        for restart in RESTARTS {
            let mut host = at_step(step);
            host.outage(status);
            restart.into_iter().for_each(|clean| host.restart(clean));
            let view = host.view();
            assert_eq!((view.phase, view.outage), (Phase::Held, Some(outage(status))));
            assert_eq!((view.waiting, view.interrupted), (vec!["next".into()], false));
            host.try_again();
            assert_task_then_queue(host);
        }
    }
}

#[test]
fn tries_add_no_turn_until_a_person_is_needed() {
    let mut host = at_step(2);
    for _ in 0..3 {
        host.try_again();
        host.stir();
        host.outage(429);
        assert_eq!(host.stage, Stage::Retrying);
    }
    assert!(host.log.iter().all(|event| event.kind() != "turn/end"));
    host.input(Input::StopWaiting);
    host.stir();
    assert_eq!(host.stage, Stage::Idle);
    assert_eq!(host.view().outage.map(|it| it.cause), Some(Cause::RateLimit));
    host.resume();
    assert_task_then_queue(host);
}

#[test]
fn an_outage_that_gets_no_try_parks_at_once() {
    let mut host = at_step(2);
    host.input(Input::Failed { outage: outage(503) });
    host.input(Input::StopWaiting);
    host.retry();
    assert_eq!((host.stage, host.view().outage), (Stage::Idle, Some(outage(503))));
}

#[test]
fn stop_ends_an_outage_and_leaves_the_queue_waiting() {
    for (status, restart) in RESTARTS.into_iter().flat_map(|it| [(402, it), (503, it)]) {
        let mut host = at_step(2);
        host.outage(status);
        if host.stage == Stage::Idle {
            host.input(Input::DropTask)
        } else {
            host.stop()
        }
        restart.into_iter().for_each(|clean| host.restart(clean));
        host.try_again();
        let view = host.view();
        assert_eq!((host.stage, view.outage, view.interrupted), (Stage::Idle, None, false));
        assert_eq!(view.waiting, ["next"]);
    }
}

#[test]
fn a_try_lifts_no_other_hold() {
    let mut host = at_step(2);
    host.outage(503);
    host.set_window(true);
    host.pause();
    host.try_again();
    host.run();
    assert_eq!(PauseState::of(&host.view()), PauseState::Paused);
    host.resume();
    assert_eq!((host.stage, replies(&host)), (Stage::Idle, 1));
    host.set_window(false);
    assert_task_then_queue(host);
}

#[test]
fn an_outage_whose_plugin_is_gone_starts_nothing() {
    let mut host = at_step(2);
    host.outage(503);
    host.around.installed.remove(OUTAGE);
    host.restart(false);
    assert_eq!((host.stage, host.view().outage), (Stage::Idle, None));
}

#[test]
fn a_task_that_a_restart_cut_off_waits_for_resume() {
    for (step, clean) in (1..=3).flat_map(|step| [(step, true), (step, false)]) {
        let mut host = at_step(step);
        for _ in 0..2 {
            host.restart(clean);
            assert!(host.view().interrupted && host.stage == Stage::Idle);
        }
        host.resume();
        assert_task_then_queue(host);
    }
}

#[test]
fn a_new_prompt_follows_an_interrupted_task_that_has_a_queue_and_replaces_one_that_has_none() {
    let mut host = at_step(2);
    host.restart(false);
    host.send(NextTurn, "new");
    host.run();
    assert_eq!(host.steps[2..], [vec![], vec![], vec!["next"], vec!["new"]]);

    let mut host = working();
    host.restart(false);
    host.send(NextTurn, "new");
    host.run();
    assert_eq!((&host.steps[1][..], host.view().interrupted), (&["new".into()][..], false));
}

#[test]
fn an_interrupted_task_that_was_given_up_is_not_offered_again() {
    let mut host = working();
    host.restart(false);
    host.input(Input::DropTask);
    host.restart(false);
    assert_eq!(PauseState::of(&host.view()), PauseState::Off);
}

#[test]
fn resume_restarts_the_goal_and_the_subagents_that_a_crash_cut_off() {
    let mut host = Host::new();
    host.around.goal_armed = true;
    while host.stage != Stage::Requesting {
        host.tick();
    }
    host.around.subagents.push(subagent("child", false, false));
    host.input(Input::Changed);
    host.restart(false);
    assert!(host.view().interrupted && host.revived.is_empty());
    host.resume();
    host.run();
    assert_eq!((host.around.goal_armed, host.revived), (true, vec!["child".into()]));
}
