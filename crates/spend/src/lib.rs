#![doc = include_str!("../README.md")]

mod budget;
mod built_in;
mod config;
mod entry;
mod journal;
mod ledger;
mod meter;
mod money;
mod own_prices;
mod prices;
mod tally;
mod usage;

pub use budget::Hold;
pub use config::Config;
pub use entry::{Entry, Outcome, Request, Wait};
pub use journal::{Journal, Reading};
pub use ledger::{Ledger, Task};
pub use meter::{Event, Meter};
pub use money::{Currency, Money, MoneyError};
pub use prices::{Price, Prices};
pub use tally::Total;
pub use usage::{Model, Usage};

/// A point in time.
pub type Instant = chrono::DateTime<chrono::Utc>;

/// A point in time, with the offset of the zone whose midnight ends a day's budget.
pub type LocalTime = chrono::DateTime<chrono::FixedOffset>;
