use bridle_spend::{Event, Hold, Model, Usage, Wait};
use chrono::TimeDelta;
use serde_json::json;

use crate::{YUAN, idle, local, meter, money, night, spend};

#[test]
fn a_task_is_held_at_its_cap_until_that_is_raised_and_an_edit_keeps_its_count() {
    let mut meter = meter(json!({ "taskBudget": 2 }));
    meter.handle("s", Event::prompt("p1", "Do it"), night());
    spend(&mut meter, "s", night(), YUAN);
    assert_eq!(meter.hold("s", night()), None);
    spend(&mut meter, "s", night(), YUAN);
    meter.handle("edited", Event::Copied { from: "s".into(), resent: Some("p2".into()) }, night());
    meter.handle("edited", Event::prompt("p2", "Do it better"), night());
    assert_eq!(
        [meter.hold("s", night()), meter.hold("edited", night())],
        [None, Some(Hold::Task { spent: money("2"), cap: money("2") })]
    );

    meter.set_task_cap("edited", Some(money("3")));
    assert_eq!(meter.hold("edited", night()), None);
    spend(&mut meter, "edited", night(), YUAN);
    assert!(meter.hold("edited", night()).unwrap().needs_person());
    meter.handle("edited", idle(), night());
    assert_eq!(meter.hold("edited", night()), None);
}

#[test]
fn a_cap_that_is_set_between_tasks_is_for_the_next_one_alone() {
    let mut meter = meter(json!({}));
    meter.set_task_cap("s", Some(money("1")));
    let is_held = ["p1", "p2"].map(|prompt| {
        meter.handle("s", Event::prompt(prompt, "Do it"), night());
        spend(&mut meter, "s", night(), YUAN);
        meter.hold("s", night()).is_some()
    });
    assert_eq!(is_held, [true, false]);
}

#[test]
fn a_day_holds_every_task_until_local_midnight_or_until_it_is_raised() {
    let mut meter = meter(json!({ "dayBudget": 1 }));
    spend(&mut meter, "with no task", night(), YUAN);
    meter.handle("s", Event::prompt("p1", "Do it"), night());
    let hold = meter.hold("s", local("2026-12-28T23:59:59")).unwrap();
    assert!(matches!(hold, Hold::Day { .. }) && !hold.needs_person());
    assert_eq!(meter.hold("s", local("2026-12-29T00:00:00")), None);
    meter.raise_day_cap(night().date_naive(), money("2"));
    assert_eq!(meter.hold("s", night()), None);
}

#[test]
fn an_unpriced_model_is_asked_about_once_and_only_under_a_budget() {
    let (mut meter, model) = (meter(json!({})), Model::new("any", "new"));
    meter.handle("s", Event::prompt("p1", "Do it"), night());
    meter.handle(
        "s",
        Event::StepProposed { agent: "s".into(), model: Some(model.clone()) },
        night(),
    );
    assert_eq!(meter.hold("s", night()), None);
    meter.config_mut().day_budget = Some(money("1"));
    meter.handle("s", Event::Unloaded, night());
    let hold = meter.hold("s", night()).unwrap();
    assert!(hold == Hold::Unpriced { model: model.clone() } && hold.needs_person());
    meter.allow_unpriced(model);
    assert_eq!(meter.hold("s", night()), None);
}

#[test]
fn what_waiting_saved_counts_only_peak_hours_and_charges_for_a_lost_cache() {
    let saved = |has_cache: bool| {
        let (mut meter, held) = (meter(json!({})), local("2026-12-28T17:30:00"));
        meter.handle("s", Event::prompt("p1", "Do it"), held);
        if has_cache {
            spend(&mut meter, "s", held - TimeDelta::minutes(1), Usage::default());
        }
        meter.handle("s", Event::Waiting(Wait::Hours), held);
        // Even with no wait, the last of these would have been made after the peak.
        for time in ["18:00:00", "18:20:00", "18:40:00"] {
            spend(&mut meter, "s", local(&format!("2026-12-28T{time}")), YUAN);
        }
        meter.ledger().task_of("s").unwrap().total(&meter.config().prices).saved
    };
    // With a warm cache, the first request would have cost 0.04 at the peak, and not 1.
    assert_eq!([saved(false), saved(true)], [money("2"), money("0.04")]);
}
