//! The config, read by its table of keys.

mod dates;
mod days;
mod hours;
mod keys;
mod providers;
mod zones;

use std::{path::PathBuf, str::FromStr, time::Duration};

use bridle_config::{Map, Mistake, Table};
use chrono::WeekdaySet;
use serde_json::Value;

use crate::{Calendar, MakeUpDays, PauseWindow, Schedule, Zone, policy};

/// Checked settings, with their defaults filled in. Each field names its JSON key where that differs.
///
/// ```
/// use bridle_work_window::Config;
///
/// let config = Config::from_json(&serde_json::json!({ "preset": "deepseek-peak" }))?;
/// let make_up_saturday = "2026-10-10T10:00:00+08:00".parse()?;
/// assert!(!config.schedule.is_paused(make_up_saturday));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// From `preset`, `timeZone`, `pauseWindows`, `workdays`, `calendar`, `extraDaysOff` and `extraWorkdays`.
    pub schedule: Schedule,
    /// The model providers whose agents are held; all of them if absent.
    pub providers: Option<Vec<String>>,
    /// Whether holidays are downloaded.
    pub holiday_sync: bool,
    /// Where holidays are downloaded from.
    pub holiday_api_url: String,
    /// `cacheTtlHours`: how long a download stays fresh.
    pub cache_ttl: Duration,
    /// `holidayTimeoutMs`: how long one try may take.
    pub holiday_timeout: Duration,
    /// How many more tries follow a failure that may pass.
    pub holiday_retries: u32,
    /// Where downloads are cached, if not in the caller's default place.
    pub cache_dir: Option<PathBuf>,
    /// Whether a task that is sent in a window asks to run anyway.
    pub confirm_during_pause: bool,
    /// `confirmTimeoutMs`: how long that question stays open.
    pub confirm_timeout: Duration,
    /// What the model is told when its work goes on after a window, if not the caller's own words.
    pub wake_notice: Option<String>,
    /// Whether held tasks that have not started take turns in each workspace.
    pub one_at_a_time: bool,
    /// What the system prompt says of the schedule. It does not depend on the time, and may be empty.
    pub policy_text: String,
    /// Whether this is [`Config::stand_in`].
    pub is_stand_in: bool,
}

impl Config {
    /// The keys, with their kinds, defaults and help.
    pub fn table() -> Table {
        keys::table()
    }

    /// Reads a config. Null, whether for a key or for the whole, means the default.
    ///
    /// # Errors
    /// A key is unknown, or a value is not allowed or could mean two things.
    pub fn from_json(json: &Value) -> Result<Self, Mistake> {
        Ok(Self::from_values(&Self::table().read(json)?.all))
    }

    /// What to follow when a config has a mistake and there is no earlier one: all work waits, and nothing is downloaded.
    pub fn stand_in() -> Self {
        let mut schedule = Schedule::new(Zone::UTC, [PauseWindow::ALL_DAY]);
        schedule.workdays = WeekdaySet::ALL;
        let defaults = Self::from_values(&Self::table().read_leniently(&Value::Null).0.all);
        Self {
            schedule,
            holiday_sync: false,
            policy_text: String::new(),
            is_stand_in: true,
            ..defaults
        }
    }

    /// Checks that a host has the providers that are listed. A misspelt id would let its sessions run.
    ///
    /// # Errors
    /// An id is neither among `of_host` nor one of DeepSeek's.
    pub fn check_providers(&self, of_host: &[String]) -> Result<(), Mistake> {
        providers::check(self.providers.as_deref().unwrap_or_default(), of_host)
    }

    pub(crate) fn holds_provider(&self, provider: &str) -> bool {
        self.providers
            .as_ref()
            .is_none_or(|held| held.iter().any(|id| id.eq_ignore_ascii_case(provider)))
    }

    /// The table has already checked and normalised each value.
    fn from_values(values: &Map) -> Self {
        let text = |key: &str| values[key].as_str().map(str::to_owned);
        let number = |key: &str| values[key].as_f64().unwrap_or_default();
        let schedule = schedule_of(values);
        let listed: Vec<String> = parsed(&values["providers"]).collect();
        let providers: Option<Vec<_>> = (!listed.is_empty())
            .then(|| listed.iter().flat_map(|id| providers::meant_by(id)).collect());
        Self {
            holiday_sync: values["holidaySync"] == true,
            holiday_api_url: text("holidayApiUrl").unwrap_or_default(),
            cache_ttl: Duration::from_secs_f64(number("cacheTtlHours") * 3600.0),
            holiday_timeout: Duration::from_secs_f64(number("holidayTimeoutMs") / 1000.0),
            holiday_retries: number("holidayRetries") as u32,
            cache_dir: text("cacheDir").map(PathBuf::from),
            confirm_during_pause: values["confirmDuringPause"] == true,
            confirm_timeout: Duration::from_secs_f64(number("confirmTimeoutMs") / 1000.0),
            wake_notice: text("wakeNotice"),
            one_at_a_time: values["oneAtATime"] == true,
            policy_text: text("policyText")
                .unwrap_or_else(|| policy::describe(&schedule, providers.as_deref())),
            is_stand_in: false,
            schedule,
            providers,
        }
    }
}

fn schedule_of(values: &Map) -> Schedule {
    let zone = values["timeZone"].as_str().and_then(|name| name.parse().ok());
    let mut schedule =
        Schedule::new(zone.expect("the table gives a zone"), parsed(&values["pauseWindows"]));
    if values["preset"] == "deepseek-peak" {
        schedule.make_up_days = MakeUpDays::Weekends;
    }
    schedule.workdays = parsed::<chrono::Weekday>(&values["workdays"]).collect();
    schedule.calendar = (values["calendar"] == "china").then(Calendar::china);
    schedule.extra_days_off = dates::all(&values["extraDaysOff"]);
    schedule.extra_workdays = dates::all(&values["extraWorkdays"]);
    schedule
}

fn parsed<T: FromStr>(list: &Value) -> impl Iterator<Item = T> {
    let parse = |item: &Value| item.as_str()?.parse().ok();
    list.as_array()
        .into_iter()
        .flatten()
        .map(move |item| parse(item).expect("a clean spelling parses"))
}
