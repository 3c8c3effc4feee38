//! Worked prices, tasks, budgets, and the journal.

mod budgets;
mod config;
mod journal;
mod prices;
mod tasks;

use bridle_spend::{Config, Event, Instant, LocalTime, Meter, Model, Money, Usage};

/// One yuan off-peak.
const YUAN: Usage = Usage {
    input_tokens: 1_000_000,
    cache_read_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: 0,
};

fn local(time: &str) -> LocalTime {
    format!("{time}+08:00").parse().unwrap()
}

fn beijing(time: &str) -> Instant {
    local(time).to_utc()
}

fn night() -> LocalTime {
    local("2026-12-28T22:00:00")
}

fn money(amount: &str) -> Money {
    amount.parse().unwrap()
}

fn flash() -> Model {
    Model::new("deepseek-official", "deepseek-flash")
}

fn meter(config: serde_json::Value) -> Meter {
    Meter::new(Config::from_json(&config, []).unwrap())
}

fn spend(meter: &mut Meter, session: &str, sent_at: LocalTime, usage: Usage) {
    meter.handle(session, Event::Used { sent_at, model: flash(), usage, is_aside: false }, sent_at);
}

/// A session that has nothing left to do.
fn idle() -> Event {
    Event::Idle { has_parked_task: false, goal_goes_on: false, queued: Vec::new() }
}
