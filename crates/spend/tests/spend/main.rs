//! Worked prices, budgets, and the journal.

mod budgets;
mod config;
mod journal;
mod prices;

use bridle_spend::{Entry, Instant, Ledger, Model, Money, Usage};

fn beijing(time: &str) -> Instant {
    format!("{time}+08:00").parse().unwrap()
}

fn money(amount: &str) -> Money {
    amount.parse().unwrap()
}

fn flash() -> Model {
    Model::new("deepseek-official", "deepseek-flash")
}

fn task(id: &str, session: &str, time: Instant) -> Entry {
    Entry::Task {
        task: id.into(),
        session: session.into(),
        resent: None,
        label: format!("Do {id}"),
        time,
    }
}

/// Applies a request of the session to the ledger, and gives it.
fn spend(ledger: &mut Ledger, session: &str, time: Instant, usage: Usage) -> Entry {
    let entry = Entry::Request(ledger.request(session, (time, time.date_naive()), flash(), usage));
    ledger.apply(&entry);
    entry
}
