use std::time::Duration;

use bridle_work_window::{
    Action::{self, *},
    Event, Gate, Instant, Sender,
};
use serde_json::{Value, json};

use crate::{beijing, config};

/// A gate on a Monday, with the default windows and a clock that the test sets.
struct Monday {
    gate: Gate,
    now: Instant,
}

impl Monday {
    fn at(time: &str, settings: Value) -> Self {
        Self { gate: Gate::new(config(settings)), now: beijing(&format!("2026-12-28 {time}")) }
    }

    fn set_clock(&mut self, time: &str) -> Vec<(String, Action)> {
        self.now = beijing(&format!("2026-12-28 {time}"));
        self.gate.poll(self.now)
    }

    fn tell(&mut self, session: &str, event: Event) -> Vec<Action> {
        self.gate.handle(session, event, self.now);
        self.gate.poll(self.now).into_iter().map(|(_, action)| action).collect()
    }

    fn send(&mut self, id: &str, steers: bool) {
        self.tell("a", Event::Queued { message_id: id.into(), sender: Sender::Person, steers });
    }

    fn claim(&mut self, id: &str, sender: Sender) {
        self.tell("a", Event::Claimed { message_id: id.into(), sender });
    }

    fn use_provider(&mut self, provider: &str, subagent: bool) -> Vec<Action> {
        self.tell("a", Event::Provider { provider: provider.into(), subagent })
    }

    fn holds(&self) -> bool {
        self.gate.holds("a", self.now)
    }

    /// Session `a` runs `task` in the morning's window, after a "Run now".
    fn running_now() -> Self {
        let mut monday = Self::at("10:00:00", json!(null));
        monday.send("task", false);
        assert_eq!(monday.tell("a", Event::Held), [Remember, Ask]);
        assert_eq!(monday.tell("a", Event::RunNow { message_ids: vec!["task".into()] }), [Wake]);
        monday.tell("a", Event::Loaded);
        monday.claim("task", Sender::Person);
        assert!(!monday.holds());
        monday
    }
}

#[test]
fn held_work_wakes_at_the_boundary_and_leaves_no_timer() {
    let mut monday = Monday::at("11:59:59.750", json!(null));
    assert_eq!(monday.gate.timeout(monday.now), None);
    monday.tell("a", Event::Held);
    assert_eq!(monday.gate.timeout(monday.now), Some(Duration::from_millis(250)));
    assert_eq!(monday.set_clock("12:00:00"), [("a".into(), Wake)]);
    assert!(monday.gate.tells_of_wake(monday.now));
    monday.tell("a", Event::Loaded);
    assert_eq!(monday.tell("a", Event::Idle { goal_goes_on: false }), [Forget]);
    assert_eq!(monday.gate.timeout(monday.now), None);
}

#[test]
fn sleeping_into_the_next_window_keeps_the_hold() {
    let mut monday = Monday::at("10:00:00", json!(null));
    monday.tell("a", Event::Held);
    assert_eq!(monday.gate.timeout(monday.now), Some(Duration::from_secs(1)));
    assert_eq!(monday.set_clock("15:00:00"), []);
    assert_eq!(monday.set_clock("08:00:00"), [("a".into(), Wake)]);
}

#[test]
fn a_hundred_sessions_wake_in_order_four_at_a_time() {
    let mut monday = Monday::at("10:00:00", json!(null));
    let sessions: Vec<_> = (0..100).rev().map(|number| number.to_string()).collect();
    for session in &sessions {
        monday.tell(session, Event::Held);
    }
    for (second, expected) in sessions.chunks(4).enumerate() {
        let actions = monday.set_clock(&format!("12:00:{second:02}"));
        let woken: Vec<_> =
            actions.into_iter().filter(|(_, action)| *action == Wake).map(|(id, _)| id).collect();
        assert_eq!(woken, expected);
        assert_eq!(monday.gate.holds("0", monday.now), second < 24);
        for session in woken {
            assert_eq!(monday.tell(&session, Event::Loaded), []);
        }
    }
}

#[test]
fn a_restored_session_is_loaded_without_being_asked_about_again() {
    let mut monday = Monday::at("10:00:00", json!(null));
    monday.gate.restore("a".into());
    assert_eq!(monday.set_clock("10:00:00"), [("a".into(), Load)]);
    monday.send("old", false);
    assert_eq!(monday.tell("a", Event::Held), []);
    monday.send("new", false);
    assert_eq!(monday.tell("a", Event::Held), [Ask]);
}

#[test]
fn a_session_that_does_not_load_is_shown_and_tried_again() {
    let mut monday = Monday::at("13:00:00", json!({ "oneAtATime": false }));
    monday.gate.restore("a".into());
    assert_eq!(monday.set_clock("13:00:00"), [("a".into(), Wake)]);
    assert_eq!(monday.tell("a", Event::LoadFailed { cause: "locked".into() }), []);
    assert_eq!(Vec::from_iter(monday.gate.held()), [("a", Some("locked"))]);
    assert_eq!(monday.set_clock("13:00:30"), [("a".into(), Wake)]);
}

#[test]
fn only_a_task_sent_in_a_window_is_asked_about() {
    let mut monday = Monday::at("08:59:00", json!(null));
    monday.send("early", false);
    monday.set_clock("09:00:00");
    monday.claim("early", Sender::Person);
    monday.send("early", false);
    assert_eq!(monday.tell("a", Event::Held), [Remember]);

    let mut monday = Monday::at("10:00:00", json!({ "confirmDuringPause": false }));
    monday.send("task", false);
    assert_eq!(monday.tell("a", Event::Held), [Remember]);
}

#[test]
fn run_now_covers_the_task_its_steers_and_its_goal() {
    let mut monday = Monday::running_now();
    monday.send("steer", true);
    monday.claim("steer", Sender::Person);
    monday.tell("a", Event::Idle { goal_goes_on: true });
    monday.claim("round", Sender::Goal);
    assert!(!monday.holds());
    assert!(monday.gate.holds("another", monday.now));
    assert!(!monday.gate.tells_of_wake(monday.now));
}

#[test]
fn run_now_covers_no_later_task_and_no_later_window() {
    for sender in [Sender::Person, Sender::Schedule, Sender::Goal] {
        let mut monday = Monday::running_now();
        monday.tell("a", Event::Idle { goal_goes_on: false });
        monday.claim("later", sender);
        assert!(monday.holds(), "{sender:?}");
    }
    let mut monday = Monday::running_now();
    monday.set_clock("14:00:00");
    assert!(monday.holds());
}

#[test]
fn only_the_listed_providers_are_held() {
    let mut monday = Monday::at("10:00:00", json!({ "preset": "deepseek-peak" }));
    assert!(monday.holds(), "an unknown provider waits");
    monday.use_provider("deepseek-official", false);
    monday.tell("a", Event::Held);
    assert_eq!(monday.use_provider("local", false), [Wake]);
    assert!(!monday.holds());
    monday.use_provider("local", true);
    assert!(!monday.holds());
    monday.use_provider("deepseek-official", true);
    assert!(monday.holds(), "a subagent on a held provider waits");
}

fn running(agent: &str, running: bool) -> Event {
    Event::Running { agent: agent.into(), running }
}

#[test]
fn a_window_that_begins_during_a_step_holds_it_at_once() {
    let mut day = Monday::at("08:59:00", json!({}));
    assert_eq!(day.tell("a", running("its subagent", true)), []);
    assert_eq!(day.gate.timeout(day.now), Some(Duration::from_secs(1)));
    assert_eq!(day.set_clock("09:00:00"), [("a".to_owned(), Hold)]);
    assert_eq!(day.set_clock("09:00:01"), []);
    day.tell("a", running("its subagent", false));
    assert_eq!(day.gate.timeout(day.now), None);
}

#[test]
fn work_that_fails_when_it_is_woken_stays_listed_and_is_not_woken_again() {
    let stalled = || Event::Stalled { cause: "no folder".into() };
    let mut day = Monday::at("11:00:00", json!({}));
    assert_eq!(day.tell("never held", stalled()), []);
    day.tell("a", Event::Held);
    day.set_clock("12:00:00");
    day.tell("a", running("a", true));
    day.tell("a", Event::Loaded);
    assert_eq!(day.set_clock("12:00:05"), [("a".to_owned(), Forget)]);
    assert_eq!(day.tell("a", stalled()), [Remember]);
    assert_eq!(Vec::from_iter(day.gate.held()), [("a", Some("no folder"))]);
    assert!(!day.holds() && day.set_clock("13:00:00").is_empty());
    assert_eq!(day.tell("a", Event::Recovered), [Forget]);
}

#[test]
fn a_new_config_keeps_a_run_now_until_its_own_window_ends() {
    let mut monday = Monday::running_now();
    monday
        .gate
        .reconfigure(config(json!({ "pauseWindows": "9:00-13:00, 14:00-18:00" })), monday.now);
    monday.set_clock("12:30:00");
    assert!(!monday.holds());
    monday.set_clock("14:00:00");
    assert!(monday.holds());
}

#[test]
fn a_new_config_holds_a_provider_that_was_free() {
    let mut monday = Monday::at("10:00:00", json!({ "providers": "deepseek" }));
    monday.use_provider("local", false);
    assert!(!monday.holds());
    monday.gate.reconfigure(bridle_work_window::Config::stand_in(), monday.now);
    assert!(monday.holds());
    monday.set_clock("23:00:00");
    assert!(monday.holds());
}

impl Monday {
    /// Holds each of `(session, workspace, has_started)` in the morning's window.
    fn holding(tasks: &[(&str, &str, bool)], settings: Value) -> Self {
        let mut monday = Self::at("10:00:00", settings);
        for &(id, workspace, has_started) in tasks {
            monday.tell(id, Event::Described { workspace: workspace.into(), has_started });
            monday.tell(id, Event::Held);
        }
        monday
    }

    /// The sessions that are woken at `time`, which then run.
    fn woken_at(&mut self, time: &str) -> Vec<String> {
        let woken = self.set_clock(time).into_iter().filter(|(_, action)| *action == Wake);
        let woken = Vec::from_iter(woken.map(|(id, _)| id));
        for (id, event) in
            woken.iter().flat_map(|id| [(id, running(id, true)), (id, Event::Loaded)])
        {
            self.gate.handle(id, event, self.now);
        }
        woken
    }
}

#[test]
fn new_tasks_take_turns_in_each_workspace_in_the_persons_order() {
    let tasks = [
        ("a", "x", false),
        ("b", "x", false),
        ("c", "x", false),
        ("d", "y", false),
        ("half", "x", true),
    ];
    let mut day = Monday::holding(&tasks, json!(null));
    day.tell("c", Event::Moved { before: Some("a".into()) });
    assert_eq!(day.woken_at("12:00:00"), ["d", "half"]);
    day.tell("half", running("half", false));
    assert!(day.woken_at("12:00:00.900").is_empty(), "a short rest is not the end");
    assert_eq!(day.woken_at("12:00:01"), ["c"]);
    assert!(day.woken_at("12:30:00").is_empty() && day.holds());
    day.gate.handle("c", Event::NeedsPerson { waits: true }, day.now);
    assert_eq!(day.woken_at("12:30:00"), ["a"]);
    assert_eq!(day.tell("b", Event::RunNow { message_ids: Vec::new() }), [Wake]);

    let mut day = Monday::holding(&tasks[..3], json!({ "oneAtATime": false }));
    assert_eq!(day.woken_at("12:00:00"), ["a", "b", "c"]);
}

#[test]
fn after_a_restart_no_new_task_starts_before_the_rest_are_known() {
    let mut day = Monday::at("13:00:00", json!(null));
    ["a", "b"].into_iter().for_each(|id| day.gate.restore(id.into()));
    assert_eq!(day.set_clock("13:00:00"), [("a".into(), Load), ("b".into(), Load)]);
    day.tell("b", Event::Described { workspace: "x".into(), has_started: false });
    assert_eq!(day.tell("b", Event::Held), []);
    day.tell("a", Event::Described { workspace: "x".into(), has_started: false });
    day.gate.handle("a", Event::Held, day.now);
    assert_eq!(day.woken_at("13:00:00"), ["a"]);
}

#[test]
fn a_blocked_session_is_woken_by_nothing_and_keeps_no_other_waiting() {
    let mut day = Monday::holding(&[("a", "x", true), ("b", "x", false)], json!(null));
    day.tell("a", Event::Blocked { blocked: true });
    assert_eq!(day.tell("a", Event::RunNow { message_ids: Vec::new() }), []);
    assert_eq!(day.woken_at("12:00:00"), ["b"]);
    assert_eq!(day.tell("a", Event::Blocked { blocked: false }), [Wake]);
}

#[test]
fn a_skip_lifts_one_window_outlasts_a_new_config_and_can_be_taken_back() {
    let mut day = Monday::holding(&[("a", "x", true)], json!(null));
    assert_eq!(day.gate.skip(day.now).unwrap().end, beijing("2026-12-28 12:00:00"));
    day.gate.reconfigure(config(json!({ "pauseWindows": "9:00-13:00" })), day.now);
    assert_eq!(day.woken_at("10:00:01"), ["a"]);
    assert!(!day.gate.tells_of_wake(day.now));
    assert_eq!(
        day.gate.config().schedule.next_change(day.now),
        Some(beijing("2026-12-28 12:00:00"))
    );
    day.gate.set_skipped(None);
    assert!(day.set_clock("10:00:02").contains(&("a".into(), Hold)));
    assert_eq!(day.gate.skip(beijing("2026-12-28 13:30:00")), None);
}
