//! Whether a session's work must wait for the sake of a budget.

use chrono::NaiveDate;
use serde::Serialize;

use crate::{Config, Instant, Ledger, Model, Money, Task};

/// Why a task may make no more requests for now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "BudgetHold"))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Hold {
    /// The task has reached its cap.
    Task {
        /// What it has cost.
        spent: Money,
        /// Its cap.
        cap: Money,
    },
    /// The day has.
    Day {
        /// What it has cost.
        spent: Money,
        /// Its cap.
        cap: Money,
    },
    /// Its next request could not be counted, and nobody has [allowed](crate::Entry::Allow) that.
    Unpriced {
        /// The model that has no price.
        model: Model,
    },
}

impl Config {
    /// A task's own cap, or else the budget.
    pub fn task_cap(&self, task: Option<&Task>) -> Option<Money> {
        task.and_then(|task| task.cap).unwrap_or(self.task_budget)
    }

    /// The budget, or what it has been raised to for that day.
    pub fn day_cap(&self, ledger: &Ledger, day: NaiveDate) -> Option<Money> {
        self.day_budget
            .map(|budget| ledger.day_caps.get(&day).map_or(budget, |raised| budget.max(*raised)))
    }

    /// Ask before each request. `models` are those that the task is about to use.
    /// A task that has ended is not held, so that its session is free for the next.
    pub fn hold<'a>(
        &self,
        ledger: &Ledger,
        session: &str,
        (now, today): (Instant, NaiveDate),
        mut models: impl Iterator<Item = &'a Model>,
    ) -> Option<Hold> {
        let task = ledger.task_of(session).filter(|task| task.outcome.is_none())?;
        let (task_cap, day_cap) = (self.task_cap(Some(task)), self.day_cap(ledger, today));
        let reached = |cap: Option<Money>, spent: &dyn Fn() -> Money| {
            cap.map(|cap| (spent(), cap)).filter(|(spent, cap)| spent >= cap)
        };
        if let Some((spent, cap)) = reached(task_cap, &|| task.total(&self.prices).cost) {
            return Some(Hold::Task { spent, cap });
        }
        if let Some((spent, cap)) = reached(day_cap, &|| ledger.day(today, &self.prices).cost) {
            return Some(Hold::Day { spent, cap });
        }
        task_cap.or(day_cap)?;
        let is_uncounted =
            |it: &&Model| self.prices.price(it, now).is_none() && !ledger.allowed.contains(it);
        models.find(is_uncounted).map(|model| Hold::Unpriced { model: model.clone() })
    }
}
