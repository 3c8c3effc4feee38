//! The settings: their keys, defaults and limits.

mod values;

use std::{path::PathBuf, time::Duration};

use serde_json::Value;
pub use values::ConfigError;
use values::Keys;

use crate::{Calendar, MakeUpDays, PauseWindow, Schedule, Zone, policy};

const DEFAULT_HOLIDAY_URL: &str = "https://timor.tech/api/holiday/year/{year}";
/// "The pause has ended, and queued work goes on now. Keep to the conversation's language."
const DEFAULT_WAKE_NOTICE: &str =
    "暂停时段已结束，现在继续排队中的工作。请沿用此前对话所用的语言。";
/// An API key, a signed-in account, and DeepSeek added as a custom provider.
const DEEPSEEK_PROVIDERS: [&str; 3] = ["deepseek-official", "deepseek-account", "deepseek"];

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
    /// What the model is told when its work goes on after a window.
    pub wake_notice: String,
    /// What the system prompt says of the schedule. It does not depend on the time, and may be empty.
    pub policy_text: String,
    /// Keys that mean nothing. They are ignored, but are worth showing, since most are typing mistakes.
    pub unknown_keys: Vec<String>,
}

impl Config {
    /// Reads settings. Null, whether for a key or for the whole, means the default.
    ///
    /// # Errors
    /// A value is not allowed. The error names the key, the value and what is allowed.
    pub fn from_json(json: &Value) -> Result<Self, ConfigError> {
        let mut keys = Keys::of(json)?;
        let deepseek_peak = keys.choice("preset", &[("deepseek-peak", ())])?.is_some();
        let schedule = read_schedule(&mut keys, deepseek_peak)?;
        let providers = keys
            .providers("providers")?
            .or_else(|| deepseek_peak.then(|| DEEPSEEK_PROVIDERS.map(str::to_owned).to_vec()));
        let milliseconds = |value: f64| Duration::from_secs_f64(value / 1000.0);
        Ok(Self {
            holiday_sync: keys.flag("holidaySync")?.unwrap_or(true),
            holiday_api_url: keys.url("holidayApiUrl")?.unwrap_or(DEFAULT_HOLIDAY_URL).to_owned(),
            cache_ttl: Duration::from_secs_f64(
                keys.number("cacheTtlHours", 1, 720)?.unwrap_or(12.0) * 3600.0,
            ),
            holiday_timeout: milliseconds(
                keys.number("holidayTimeoutMs", 1000, 120_000)?.unwrap_or(15_000.0),
            ),
            holiday_retries: keys.number("holidayRetries", 0, 10)?.unwrap_or(2.0) as u32,
            cache_dir: keys.filled_text("cacheDir")?.map(PathBuf::from),
            confirm_during_pause: keys.flag("confirmDuringPause")?.unwrap_or(true),
            confirm_timeout: milliseconds(
                keys.number("confirmTimeoutMs", 1000, 86_400_000)?.unwrap_or(600_000.0),
            ),
            wake_notice: keys.filled_text("wakeNotice")?.unwrap_or(DEFAULT_WAKE_NOTICE).to_owned(),
            policy_text: keys
                .text("policyText")?
                .map_or_else(|| policy::describe(&schedule, providers.as_deref()), str::to_owned),
            unknown_keys: keys.unread(),
            schedule,
            providers,
        })
    }
}

fn read_schedule(keys: &mut Keys<'_>, deepseek_peak: bool) -> Result<Schedule, ConfigError> {
    let zone = keys.zone("timeZone")?.unwrap_or(if deepseek_peak {
        Zone::BEIJING
    } else {
        Zone::HONG_KONG
    });
    let windows = keys.windows("pauseWindows")?.unwrap_or(PauseWindow::DEEPSEEK_PEAK.to_vec());
    let mut schedule = Schedule::new(zone, windows);
    if deepseek_peak {
        schedule.make_up_days = MakeUpDays::Weekends;
    }
    schedule.workdays = keys.weekdays("workdays")?.unwrap_or(schedule.workdays);
    schedule.calendar = keys
        .choice("calendar", &[("china", true), ("none", false)])?
        .unwrap_or(true)
        .then(Calendar::china);
    schedule.extra_days_off = keys.dates("extraDaysOff")?.unwrap_or_default();
    schedule.extra_workdays = keys.dates("extraWorkdays")?.unwrap_or_default();
    match schedule.extra_workdays.intersection(&schedule.extra_days_off).next() {
        Some(date) => Err(ConfigError::new(
            "extraWorkdays",
            &date.to_string().into(),
            "dates that are not in extraDaysOff too",
        )),
        None => Ok(schedule),
    }
}
