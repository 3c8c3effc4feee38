use bridle_pause::{
    Activity, CloseRisk, Command, Input, Job, PAUSE, PauseAll, PauseState, Phase, is_notice,
};
use bridle_session_log::InboxTarget::{NextStep, NextTurn};
use serde_json::json;

use crate::host::{Host, Stage, WINDOW, subagent};

/// The first request of a three-step task is in flight.
pub(crate) fn working() -> Host {
    let mut host = Host::new();
    host.send(NextTurn, "task!");
    (0..3).for_each(|_| host.tick());
    host
}

fn paused() -> Host {
    let mut host = working();
    host.pause();
    host.run();
    host
}

/// One turn is done, and the window holds.
fn idle_in_window() -> Host {
    let mut host = Host::new();
    host.send(NextTurn, "first");
    host.run();
    host.steps.clear();
    host.set_window(true);
    host
}

fn state(host: &Host) -> PauseState {
    PauseState::of(&host.view())
}

fn risks(host: &Host) -> Vec<CloseRisk> {
    let mut activity = Activity::default();
    activity.busy = true;
    CloseRisk::all(&host.view(), &activity)
}

#[test]
fn the_mark_has_a_versioned_format() {
    let host = paused();
    let notices = host
        .log
        .iter()
        .filter_map(|event| event.body.data()["inserted"][0]["id"].as_str().map(String::from));
    let ids: Vec<_> = notices.filter(|id| is_notice(id)).collect();
    insta::assert_snapshot!(ids.last().unwrap(), @r#"dsh-bridle-hold:{"v":1,"n":2,"session":"session","holders":["dsh-bridle-pause"],"latches":{"dsh-bridle-pause":"closed"},"owed":"reply","goal":false,"subagents":[]}"#);
}

#[test]
fn pausing_an_idle_session_lets_one_step_through() {
    let mut host = Host::new();
    host.pause();
    host.restart(true);
    assert_eq!(state(&host), PauseState::Armed);
    host.send(NextTurn, "task!");
    host.run();
    assert_eq!((host.steps.len(), state(&host)), (1, PauseState::Paused));
}

#[test]
fn a_pause_that_catches_nothing_stays_armed() {
    let mut host = Host::new();
    host.send(NextTurn, "question");
    host.tick();
    host.pause();
    host.run();
    assert_eq!((host.steps.len(), state(&host)), (1, PauseState::Armed));
}

#[test]
fn stop_leaves_the_request_armed_and_the_task_over() {
    let mut host = working();
    host.pause();
    host.stop();
    assert_eq!(state(&host), PauseState::Armed);
    host.resume();
    assert_eq!(host.stage, Stage::Idle);
}

#[test]
fn a_restart_while_draining_leaves_the_session_paused() {
    let mut host = working();
    host.send(NextTurn, "queued");
    host.pause();
    host.restart(true);
    assert_eq!((state(&host), host.view().waiting), (PauseState::Paused, vec!["queued".into()]));
}

#[test]
fn held_messages_keep_the_order_that_they_would_have_had() {
    for (first, second, steps) in [
        (NextTurn, NextStep, vec![vec!["a", "b"]]),
        (NextStep, NextTurn, vec![vec!["a"], vec!["b"]]),
    ] {
        let mut host = idle_in_window();
        host.send(first, "a");
        host.send(second, "b");
        host.restart(true);
        assert_eq!(host.view().waiting, ["a", "b"]);
        host.set_window(false);
        host.run();
        assert_eq!(host.steps, steps);
    }
}

#[test]
fn a_held_queue_outlives_a_step_that_fails_or_is_stopped() {
    for end_step in [Host::fail, Host::stop] {
        let mut host = working();
        host.set_window(true);
        host.send(NextTurn, "queued");
        end_step(&mut host);
        host.restart(true);
        assert_eq!(host.view().waiting, ["queued"]);
        host.set_window(false);
        host.run();
        assert_eq!(host.steps, [["task!"], ["queued"]]);
    }
}

#[test]
fn a_window_writes_nothing_into_a_session_with_no_work() {
    let mut host = idle_in_window();
    assert_eq!((host.view().phase, host.hold.is_marked()), (Phase::Held, false));
    host.send(NextTurn, "a");
    host.remove("a");
    host.set_window(false);
    assert_eq!((host.stage, host.pending().len()), (Stage::Idle, 0));
}

#[test]
fn work_moves_only_when_no_holder_remains() {
    let mut host = paused();
    host.set_window(true);
    host.resume();
    assert_eq!((host.stage, host.view().holders), (Stage::Idle, [WINDOW.into()].into()));
    host.set_window(false);
    host.run();
    assert_eq!(host.steps.len(), 3);
}

#[test]
fn an_absent_holder_lets_nothing_start_by_itself_but_blocks_no_prompt() {
    let mut host = paused();
    host.around.installed.remove(PAUSE);
    host.restart(false);
    assert_eq!((host.stage, host.view().phase), (Stage::Idle, Phase::Free));
    host.send(NextTurn, "next");
    host.run();
    host.around.installed.insert(PAUSE.into());
    assert_eq!((host.steps.concat().len(), state(&host)), (2, PauseState::Off));
}

#[test]
fn dropping_the_task_keeps_the_queue_and_the_pause() {
    let mut host = working();
    host.send(NextTurn, "queued");
    host.pause();
    host.input(Input::DropTask);
    host.stop();
    assert_eq!((state(&host), host.view().parked_task), (PauseState::Paused, false));
    host.resume();
    host.run();
    assert_eq!(host.steps, [["task!"], ["queued"]]);
}

#[test]
fn a_fork_is_not_paused_until_it_inherits_the_latch() {
    let parent = paused();
    let mut fork = Host::with_log("fork", parent.log.clone());
    assert_eq!(state(&fork), PauseState::Off);
    fork.input(Input::Inherit { armed: parent.view().armed, latched: parent.view().latched });
    fork.send(NextTurn, "edited");
    assert_eq!((state(&fork), fork.view().parked_task), (PauseState::Paused, false));
}

#[test]
fn a_retired_or_archived_session_never_wakes() {
    let mut retired = paused();
    retired.input(Input::Retire);
    retired.restart(true);
    assert_eq!((retired.stage, state(&retired)), (Stage::Idle, PauseState::Off));

    let mut archived = paused();
    archived.around.archived = true;
    archived.resume();
    assert_eq!(archived.stage, Stage::Idle);
}

#[test]
fn a_message_that_reaches_an_archived_session_in_a_hold_starts_nothing_later() {
    let mut host = idle_in_window();
    host.around.archived = true;
    host.send(NextTurn, "report");
    host.run();
    host.set_window(false);
    host.around.archived = false;
    host.input(Input::Changed);
    host.run();
    assert!(host.steps.is_empty());
    assert!(host.pending().contains(&"report".into()));
}

#[test]
fn held_work_is_not_parked_while_its_session_is_archived() {
    let mut host = idle_in_window();
    host.send(NextTurn, "queued");
    host.run();
    host.around.archived = true;
    assert!(!host.view().parked);
    host.around.archived = false;
    assert!(host.view().parked);
}

#[test]
fn a_goal_is_disarmed_only_while_parked_and_outlives_a_restart() {
    let mut host = working();
    host.around.goal_armed = true;
    host.pause();
    assert!(host.around.goal_armed);
    host.run();
    assert!(!host.around.goal_armed);
    host.restart(false);
    host.resume();
    host.run();
    assert!(host.around.goal_armed);
}

#[test]
fn a_parent_drains_until_its_subagents_wait_and_revives_them_after_a_restart() {
    let mut host = Host::new();
    host.around.subagents = vec![subagent("child", false, false), subagent("done", false, false)];
    host.pause();
    assert_eq!(risks(&host), [CloseRisk::Draining]);
    host.around.subagents = vec![subagent("child", true, false)];
    host.input(Input::SubagentFinished { id: "done".into() });
    assert_eq!(risks(&host), []);
    host.restart(true);
    host.resume();
    assert_eq!(host.revived, ["child"]);
}

#[test]
fn a_foreground_subagent_pauses_its_parent_but_makes_closing_unsafe() {
    let mut host = working();
    host.tick();
    host.around.subagents = vec![subagent("child", true, true)];
    host.pause();
    assert_eq!(state(&host), PauseState::Paused);
    assert_eq!(risks(&host), [CloseRisk::FragileSubagents]);
}

#[test]
fn a_session_paused_by_dsh_session_pause_resumes() {
    let mut old = working();
    old.append("step/end", json!({ "turn": 1, "step": 1 }));
    old.append("turn/end", json!({ "turn": 1, "reason": { "kind": "paused" } }));
    let mut host = Host::with_log("session", old.log);
    assert_eq!(state(&host), PauseState::Paused);
    host.resume();
    host.run();
    assert_eq!(host.steps, [Vec::<String>::new()]);
    assert!(!host.pending().iter().any(|id| is_notice(id)));
}

#[test]
fn pause_all_resumes_only_what_it_stopped() {
    let mut all = PauseAll::default();
    all.start();
    let mut busy = working();
    busy.around.holding.insert(PAUSE.into());
    assert!(all.catch("busy", &busy.view()));
    assert!(!all.catch("paused", &paused().view()));
    assert!(!all.catch("idle", &idle_in_window().view()));
    all.free("one");
    assert!(all.holds("new") && !all.holds("one"));
    all.end();
    assert!(!all.holds("new"));
    assert_eq!(Vec::from_iter(all.caught()), ["busy"]);
}

#[test]
fn pause_all_leaves_a_sessions_own_pause_and_follows_a_conversation() {
    let mut all = PauseAll::default();
    all.start();
    let mut armed = idle_in_window();
    armed.pause();
    armed.send(NextTurn, "next");
    assert!(all.catch("armed", &armed.view()) && !all.owns_latch("armed"));
    let mut busy = working();
    busy.set_window(true);
    all.catch("busy", &busy.view());
    all.free("freed");
    all.carry("busy", "edited");
    all.carry("freed", "edited too");
    assert!(all.owns_latch("edited") && !all.holds("edited too"));
}

#[test]
fn a_hold_stops_a_retry_and_the_request_is_made_when_it_ends() {
    let mut host = working();
    assert!(host.retry());
    host.pause();
    assert!(!host.retry());
    assert_eq!((state(&host), host.view().parked_task), (PauseState::Paused, true));
    host.resume();
    host.run();
    assert_eq!(host.steps[..2], [vec!["task!"], vec![]]);
}

#[test]
fn the_model_is_told_once_of_a_command_that_a_restart_killed() {
    let job = |id: &str, running| {
        let mut job = Job::default();
        (job.id, job.label, job.running) = (id.into(), format!("make {id}"), running);
        job
    };
    let mut host = working();
    host.around.jobs = vec![job("all", true), job("clean", true)];
    host.pause();
    host.run();
    host.around.jobs[1].running = false;
    host.input(Input::Changed);
    host.restart(false);
    host.restart(true);
    assert_eq!(host.lost_jobs, ["make all"]);
}

#[test]
fn each_reason_not_to_close_is_named() {
    let mut draining = working();
    draining.pause();
    let mut activity = Activity::default();
    (activity.busy, activity.asks_question) = (true, true);
    assert_eq!(CloseRisk::all(&draining.view(), &activity), [CloseRisk::Question]);

    let mut activity = Activity::default();
    (activity.commands, activity.unsaved) = (vec!["make".into()], true);
    let expected = [CloseRisk::Command("make".into()), CloseRisk::Unsaved];
    assert_eq!(CloseRisk::all(&paused().view(), &activity), expected);
}

#[test]
fn commands_say_when_they_have_nothing_to_do() {
    use PauseState::{Armed, Draining, Off, Paused, Waiting};
    let mut refusals = String::new();
    for command in [Command::Pause, Command::PauseCancel, Command::Resume] {
        for state in [Off, Waiting, Armed, Draining, Paused] {
            if let Err(refusal) = command.check(state) {
                refusals +=
                    &format!("{command:?} when {state:?}: {refusal} ({})\n", refusal.code());
            }
        }
    }
    insta::assert_snapshot!(refusals, @r"
    Pause when Armed: a pause has already been asked for (already-requested)
    Pause when Draining: a pause has already been asked for (already-requested)
    Pause when Paused: the session is already paused (already-paused)
    PauseCancel when Off: no pause has been asked for (not-requested)
    PauseCancel when Waiting: no pause has been asked for (not-requested)
    PauseCancel when Paused: the session is already paused (already-paused)
    Resume when Off: the session is not paused (not-paused)
    ");
}

#[test]
fn an_agent_that_cannot_start_yet_is_woken_once() {
    let mut host = paused();
    host.set_compacting(true);
    host.resume();
    assert_eq!(host.hold.handle(Input::Changed, &host.around), []);
    host.set_compacting(false);
    host.run();
    assert_eq!(host.steps.len(), 3);
}
