//! What a person can set about outages.

use bridle_config::{Key, Kind, Mistake, Table};
use serde_json::Value;

const HOUR_MS: u64 = 3_600_000;

/// Whether failed requests are held, and for how long they are tried again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// Whether an [`Outage`](crate::Outage) holds its session, and an interrupted task is offered.
    pub hold_failures: bool,
    /// For how many hours an outage that may pass is tried again.
    pub retry_hours: u64,
}

impl Config {
    /// For when the person's wish is unknown: it loses no task, and spends nothing by itself.
    pub const CAUTIOUS: Self = Self { hold_failures: true, retry_hours: 0 };

    /// The keys, with their kinds, defaults and help.
    pub fn table() -> Table {
        Table::new([
            Key::new("holdFailures", Kind::Flag)
                .default(true)
                .label("Pause on a failure", "失败时暂停")
                .help(
                    "A task outlasts an outage, an empty balance or a crash. When this is off, it ends there.",
                    "服务中断、余额不足或崩溃之后，任务还能继续。关闭后任务会就此结束。",
                ),
            Key::new("retryHours", Kind::whole(0, Some(168)))
                .default(12)
                .label("Hours to keep trying", "自动重试时长（小时）")
                .help(
                    "After that the task waits for Resume. With 0 it always does.",
                    "超时后任务等你点“继续”。设为 0 则从不自动重试。",
                ),
        ])
    }

    /// Reads a config. Null means the default.
    ///
    /// # Errors
    ///
    /// A key is unknown, or a value is not allowed.
    pub fn from_json(config: &Value) -> Result<Self, Mistake> {
        let values = Self::table().read(config)?.all;
        Ok(Self {
            hold_failures: values["holdFailures"] == true,
            retry_hours: values["retryHours"].as_u64().unwrap_or_default(),
        })
    }

    /// The time limit for [`Retries`](crate::Retries).
    pub fn limit_ms(self) -> u64 {
        if self.hold_failures { self.retry_hours * HOUR_MS } else { 0 }
    }
}
