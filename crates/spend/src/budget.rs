//! Whether a session's work must wait for the sake of a budget.

use chrono::NaiveDate;
use serde::Serialize;

use crate::{Config, Ledger, LocalTime, Model, Money, Task};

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
    /// The day has reached its cap.
    Day {
        /// What it has cost.
        spent: Money,
        /// Its cap.
        cap: Money,
    },
    /// The next request would use a model with no price, and nobody has
    /// [allowed](crate::Meter::allow_unpriced) that.
    Unpriced {
        /// The model that has no price.
        model: Model,
    },
}

impl Hold {
    /// Whether only a person can end it. A day's hold ends by itself, at midnight.
    pub fn needs_person(&self) -> bool {
        !matches!(self, Self::Day { .. })
    }
}

impl Config {
    /// The task's own cap if it has one, or else the budget for every task.
    pub fn task_cap(&self, task: Option<&Task>) -> Option<Money> {
        task.and_then(|task| task.cap).unwrap_or(self.task_budget)
    }

    /// The budget for a day, or the higher cap that this day has been given.
    pub fn day_cap(&self, ledger: &Ledger, day: NaiveDate) -> Option<Money> {
        self.day_budget
            .map(|budget| ledger.day_caps.get(&day).map_or(budget, |raised| budget.max(*raised)))
    }

    /// Why `task` may make no more requests. `models` are those that it is about to use.
    pub(crate) fn hold<'a>(
        &self,
        ledger: &Ledger,
        task: &Task,
        now: LocalTime,
        mut models: impl Iterator<Item = &'a Model>,
    ) -> Option<Hold> {
        let (today, now) = (now.date_naive(), now.to_utc());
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
