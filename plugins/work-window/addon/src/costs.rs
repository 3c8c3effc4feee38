//! The costs that the status route gives.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bridle_spend::{Currency, Instant, Money, Outcome, Task, Total};
use bridle_work_window::Gate;
use chrono::{Days, TimeDelta};
use serde::Serialize;
use ts_rs::TS;

use crate::spending::Spending;

const DAYS: u64 = 30;
const MOST_TASKS: usize = 30;
/// Far enough back to find the last window before a long weekend.
const LOOK_BACK: TimeDelta = TimeDelta::days(4);

/// What work has cost. Every figure is an estimate.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Costs {
    currency: Currency,
    /// The latest task of the session that was asked about.
    task: Option<Spent>,
    today: Spent,
    /// The last thirty days, oldest first.
    days: Vec<DayCost>,
    /// The sum over those days.
    total: Amount,
    /// What waiting for cheaper hours saved on those days.
    saved: Amount,
    /// The models that were used on those days and have no price.
    unpriced: Vec<String>,
    /// The tasks that have been active since the last window ended, or for a day if there was none.
    /// Newest first.
    tasks: Vec<TaskCost>,
    is_since_window: bool,
}

#[derive(Serialize, TS)]
struct Amount {
    /// The exact amount.
    cost: Money,
    /// The amount rounded, with its currency's sign.
    shown: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Spent {
    #[serde(flatten)]
    amount: Amount,
    cap: Option<Amount>,
    /// Whether it leaves out an unpriced model.
    is_partial: bool,
}

#[derive(Serialize, TS)]
struct DayCost {
    day: String,
    #[serde(flatten)]
    amount: Amount,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct TaskCost {
    id: String,
    session_id: String,
    label: String,
    /// How it ended. It has none while it runs or waits.
    outcome: Option<Outcome>,
    is_running: bool,
    #[serde(flatten)]
    spent: Spent,
}

impl Costs {
    pub(crate) fn new(
        spending: &Spending,
        gate: &Gate,
        session: Option<&str>,
        now: Instant,
    ) -> Self {
        let (config, ledger) = (spending.meter.config(), spending.meter.ledger());
        let (prices, today) = (&config.prices, spending.day_of(now));
        let amount = |cost| Amount { cost, shown: prices.currency().show(cost) };
        let spent = |total: Total, cap: Option<Money>| Spent {
            amount: amount(total.cost),
            cap: cap.map(amount),
            is_partial: !total.unpriced.is_empty(),
        };
        let of_task = |task: &Task| spent(task.total(prices), config.task_cap(Some(task)));
        let days = Vec::from_iter(
            (0..DAYS)
                .rev()
                .map(|ago| today - Days::new(ago))
                .map(|day| (day, ledger.day(day, prices))),
        );

        let ends = (gate.config().schedule)
            .pauses_after(now - LOOK_BACK)
            .map_while(|pause| pause.end.filter(|end| *end <= now));
        let last_window = ends.last();
        // A session that woke and then did nothing leaves a task with no prompt and no request,
        // which is not worth listing.
        let is_real = |task: &Task| !task.label.is_empty() || task.total(prices).usage.tokens() > 0;
        let since = last_window.unwrap_or(now - TimeDelta::days(1));
        let mut tasks = Vec::from_iter(
            ledger.tasks().filter(|task| task.last_active >= since && is_real(task)),
        );
        tasks.sort_by_key(|task| (Reverse(task.last_active), &task.id));
        let row = |task: &&Task| TaskCost {
            id: task.id.clone(),
            session_id: task.session.clone(),
            label: task.label.clone(),
            outcome: task.outcome,
            is_running: task.outcome.is_none() && gate.is_running(&task.session),
            spent: of_task(task),
        };
        Self {
            currency: prices.currency(),
            task: session.and_then(|id| ledger.task_of(id)).map(of_task),
            today: spent(ledger.day(today, prices), config.day_cap(ledger, today)),
            total: amount(days.iter().map(|(_, total)| total.cost).sum()),
            saved: amount(days.iter().map(|(_, total)| total.saved).sum()),
            unpriced: BTreeSet::from_iter(days.iter().flat_map(|(_, it)| &it.unpriced))
                .iter()
                .map(ToString::to_string)
                .collect(),
            days: days
                .iter()
                .map(|(day, total)| DayCost { day: day.to_string(), amount: amount(total.cost) })
                .collect(),
            tasks: tasks.iter().take(MOST_TASKS).map(row).collect(),
            is_since_window: last_window.is_some(),
        }
    }
}
