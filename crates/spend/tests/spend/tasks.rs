//! Where a task begins and ends.

use bridle_spend::Event::{self, StepBegan, TurnEnded, Unloaded};
use bridle_spend::Outcome::{self, Done, Failed, Stopped};
use serde_json::json;

use crate::{idle, meter, night};

/// The label and the outcome of each task that the events leave, in order of their labels.
fn tasks(events: impl IntoIterator<Item = Event>) -> Vec<(String, Option<Outcome>)> {
    let mut meter = meter(json!({}));
    events.into_iter().for_each(|event| meter.handle("s", event, night()));
    let mut tasks = Vec::from_iter(meter.ledger().tasks().map(|it| (it.label.clone(), it.outcome)));
    tasks.sort_by(|one, other| one.0.cmp(&other.0));
    tasks
}

fn prompt(id: &str) -> Event {
    Event::prompt(id, id)
}

fn prompt_with(id: &str, is_goal_round: bool, has_earlier_work: bool) -> Event {
    let (message_id, label) = (id.into(), id.into());
    Event::Prompt { message_id, label, is_goal_round, has_earlier_work, queued: Vec::new() }
}

fn idle_with(has_parked_task: bool, goal_goes_on: bool, queued: &[&str]) -> Event {
    let queued = queued.iter().map(ToString::to_string).collect();
    Event::Idle { has_parked_task, goal_goes_on, queued }
}

#[test]
fn a_task_ends_as_its_last_turn_did_when_the_session_is_idle_or_takes_the_next_prompt() {
    for outcome in [Done, Failed, Stopped] {
        let turn = [prompt("a"), StepBegan, TurnEnded(outcome)];
        let then = |next| tasks(turn.iter().cloned().chain(next));
        assert_eq!(then(None), [("a".into(), None)]);
        assert_eq!(then(Some(idle())), [("a".into(), Some(outcome))]);
        assert_eq!(then(Some(prompt("b"))), [("a".into(), Some(outcome)), ("b".into(), None)]);
    }
}

#[test]
fn a_message_that_steers_a_turn_or_meets_parked_work_begins_no_task() {
    assert_eq!(tasks([prompt("a"), StepBegan, prompt("b")]), [("a".into(), None)]);
    let parked = [prompt("a"), StepBegan, TurnEnded(Stopped), prompt_with("b", false, true)];
    assert_eq!(tasks(parked), [("a".into(), None)]);
}

#[test]
fn a_goals_rounds_are_one_task_and_a_goal_that_starts_later_is_another() {
    let round = |id| prompt_with(id, true, false);
    let rounds = [round("a"), StepBegan, TurnEnded(Done), idle_with(false, true, &[]), round("b")];
    assert_eq!(tasks(rounds), [("a".into(), None)]);
    let later = [prompt("a"), StepBegan, TurnEnded(Done), idle(), round("b")];
    assert_eq!(tasks(later), [("a".into(), Some(Done)), ("b".into(), None)]);
}

#[test]
fn a_task_that_is_parked_or_whose_prompt_was_put_back_has_not_ended() {
    for waiting in [idle_with(true, false, &[]), idle_with(false, false, &["a"])] {
        assert_eq!(tasks([prompt("a"), TurnEnded(Stopped), waiting]), [("a".into(), None)]);
    }
    assert_eq!(tasks([prompt("a"), TurnEnded(Stopped), prompt("a")]), [("a".into(), None)]);
}

#[test]
fn a_step_with_no_prompt_opens_the_last_task_again_or_gets_one_of_its_own() {
    let step = || Event::StepProposed { agent: "s".into(), model: None };
    assert_eq!(tasks([prompt("a"), TurnEnded(Done), idle(), step()]), [("a".into(), None)]);
    assert_eq!(tasks([step()]), [(String::new(), None)]);
}

#[test]
fn a_task_that_was_cut_off_counts_as_stopped_and_frees_its_session() {
    let events = [prompt("a"), TurnEnded(Done), prompt("b"), StepBegan, Unloaded, prompt("c")];
    assert_eq!(tasks(events)[1..], [("b".into(), Some(Stopped)), ("c".into(), None)]);
}
