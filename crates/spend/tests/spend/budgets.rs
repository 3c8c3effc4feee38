use bridle_spend::{Config, Entry, Hold, Instant, Ledger, Model, Outcome, Usage, Wait};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::{beijing, flash, money, spend, task};

/// One yuan off-peak.
const YUAN: Usage = Usage {
    input_tokens: 1_000_000,
    cache_read_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: 0,
};

fn night() -> Instant {
    beijing("2026-12-28T22:00:00")
}

fn hold(
    config: &Value,
    ledger: &Ledger,
    session: &str,
    now: Instant,
    model: &Model,
) -> Option<Hold> {
    Config::from_json(config, []).unwrap().hold(
        ledger,
        session,
        (now, now.date_naive()),
        [model].into_iter(),
    )
}

#[test]
fn a_task_is_held_at_its_cap_until_that_is_raised_and_an_edit_keeps_its_count() {
    let (config, mut ledger) = (json!({ "taskBudget": 2 }), Ledger::default());
    let held = |ledger: &Ledger, session| hold(&config, ledger, session, night(), &flash());
    ledger.apply(&task("p1", "s", night()));
    spend(&mut ledger, "s", night(), YUAN);
    assert_eq!(held(&ledger, "s"), None);
    spend(&mut ledger, "s", night(), YUAN);
    ledger.apply(&task("p1", "edited", night()));
    assert_eq!(
        [held(&ledger, "s"), held(&ledger, "edited")],
        [None, Some(Hold::Task { spent: money("2"), cap: money("2") })]
    );

    ledger.apply(&Entry::TaskCap { task: "p1".into(), cap: Some(money("3")) });
    assert_eq!(held(&ledger, "edited"), None);
    spend(&mut ledger, "edited", night(), YUAN);
    assert!(held(&ledger, "edited").is_some());
    ledger.apply(&Entry::State {
        task: "p1".into(),
        outcome: Some(Outcome::Stopped),
        time: night(),
    });
    assert_eq!(held(&ledger, "edited"), None);
}

#[test]
fn a_day_holds_every_task_until_the_next_or_until_it_is_raised() {
    let (config, mut ledger) = (json!({ "dayBudget": 1 }), Ledger::default());
    spend(&mut ledger, "with no task", night(), YUAN);
    ledger.apply(&task("p1", "s", night()));
    assert!(matches!(hold(&config, &ledger, "s", night(), &flash()), Some(Hold::Day { .. })));
    assert_eq!(hold(&config, &ledger, "s", night() + TimeDelta::days(1), &flash()), None);
    ledger.apply(&Entry::DayCap { day: night().date_naive(), cap: money("2") });
    assert_eq!(hold(&config, &ledger, "s", night(), &flash()), None);
}

#[test]
fn an_unpriced_model_is_asked_about_once_and_only_under_a_budget() {
    let (config, model, mut ledger) =
        (json!({ "dayBudget": 1 }), Model::new("any", "new"), Ledger::default());
    ledger.apply(&task("p1", "s", night()));
    assert_eq!(hold(&json!({}), &ledger, "s", night(), &model), None);
    assert_eq!(
        hold(&config, &ledger, "s", night(), &model),
        Some(Hold::Unpriced { model: model.clone() })
    );
    ledger.apply(&Entry::Allow { model: model.clone() });
    assert_eq!(hold(&config, &ledger, "s", night(), &model), None);
}

#[test]
fn what_waiting_saved_counts_only_peak_hours_and_charges_for_a_lost_cache() {
    let prices = Config::from_json(&json!({}), []).unwrap().prices;
    let saved = |has_cache: bool| {
        let (mut ledger, held) = (Ledger::default(), beijing("2026-12-28T17:30:00"));
        ledger.apply(&task("p1", "s", held));
        if has_cache {
            spend(&mut ledger, "s", held - TimeDelta::minutes(1), Usage::default());
        }
        ledger.apply(&Entry::Wait { task: "p1".into(), wait: Wait::Hours, time: held });
        // Unheld, the last of these would have been made after the peak all the same.
        for time in ["18:00:00", "18:20:00", "18:40:00"] {
            spend(&mut ledger, "s", beijing(&format!("2026-12-28T{time}")), YUAN);
        }
        ledger.task_of("s").unwrap().total(&prices).saved
    };
    // With a warm cache, the first request would have cost 0.04 at the peak, and not 1.
    assert_eq!([saved(false), saved(true)], [money("2"), money("0.04")]);
}
