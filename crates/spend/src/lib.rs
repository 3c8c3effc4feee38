//! Price requests to DeepSeek's models, add them up, and say when a budget is spent.
//!
//! Arithmetic is exact, in decimals. The figures are still estimates, since only the provider knows
//! what it bills. This crate reads no clock: time is an argument.
//!
//! - [`Prices`] gives the cost of a request at its own time. An unknown model has none: it is not free.
//! - [`Ledger`] folds [`Entry`]s into totals for each [`Task`] and day, and [`Journal`] keeps them on disk.
//! - [`Config`] reads the currency, a person's own prices and the budgets, and says what [`Hold`]s a task.
//!
//! ```
//! use bridle_spend::{Currency, Model, Prices, Usage};
//!
//! let prices = Prices::new(Currency::Cny, []);
//! let (model, usage) = (Model::new("deepseek", "deepseek-flash"), Usage::new(2_000, 100_000, 500));
//!
//! let at_night = prices.cost(&model, "2026-12-28T22:00:00+08:00".parse()?, usage);
//! let at_peak = prices.cost(&model, "2026-12-28T10:00:00+08:00".parse()?, usage);
//! assert_eq!((at_night, at_peak), (Some("0.006".parse()?), Some("0.012".parse()?)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod built_in;
mod config;
mod entry;
mod journal;
mod ledger;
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
pub use money::{Currency, Money, MoneyError};
pub use prices::{Price, Prices};
pub use tally::Total;
pub use usage::{Model, Usage};

/// A point in time.
pub type Instant = chrono::DateTime<chrono::Utc>;
