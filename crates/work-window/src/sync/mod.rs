//! Keeps a calendar current: what to fetch, what a reply means, and when to try again.

mod cache;

use std::{path::PathBuf, time::Duration};

use chrono::{Datelike, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::{Calendar, Config, Download, HolidayYear, Instant, ReplyError, StoreError, Zone};

/// A year of dates is a few kilobytes.
const MAX_REPLY_BYTES: u32 = 256 * 1024;
/// A download dated further ahead than this was made under a wrong clock.
const CLOCK_TOLERANCE: TimeDelta = TimeDelta::minutes(5);

/// Plans holiday downloads and caches their results. The caller makes the requests.
///
/// Call [`Self::load_cache`] once. Then, every [`Self::CHECK_EVERY`], make the requests that are [`Self::due`]
/// and pass each reply to [`Request::read`]. Put a good year in the calendar and in [`Self::save`]; after a
/// failure, ask [`Self::retry`]. A failure changes neither the calendar nor the cache.
#[derive(Debug, Clone)]
pub struct HolidaySync {
    /// Absent when syncing is switched off.
    url: Option<String>,
    zone: Zone,
    fresh_for: Duration,
    timeout: Duration,
    retries: u32,
    folder: PathBuf,
}

/// An HTTP GET for one year.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Request {
    /// The year that is wanted.
    pub year: i32,
    /// The address to ask.
    pub url: String,
    /// How many tries came before this one.
    pub earlier_tries: u32,
    /// How long to wait before asking.
    pub delay_ms: u32,
    /// How long the whole exchange may take.
    pub timeout_ms: u32,
    /// The size at which to stop reading.
    pub max_bytes: u32,
}

/// How a [`Request`] ended.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Reply {
    /// The server answered.
    Answered {
        /// The HTTP status.
        status: u16,
        /// The body.
        body: String,
    },
    /// The body was over `max_bytes`.
    TooLarge,
    /// It took longer than `timeout_ms`.
    TimedOut,
    /// The server could not be reached.
    Unreachable {
        /// What the HTTP client said.
        cause: String,
    },
}

/// Why a download gave no year.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// The body holds no usable year.
    #[error(transparent)]
    Reply(#[from] ReplyError),
    /// The status is not 200.
    #[error("the server answered HTTP {0}")]
    Status(u16),
    /// See [`Reply::TooLarge`].
    #[error("the reply is over {} KiB", MAX_REPLY_BYTES / 1024)]
    TooLarge,
    /// See [`Reply::TimedOut`].
    #[error("the server did not answer in time")]
    TimedOut,
    /// See [`Reply::Unreachable`].
    #[error("the server could not be reached: {0}")]
    Unreachable(String),
}

impl HolidaySync {
    /// How often to ask what is due.
    pub const CHECK_EVERY: Duration = Duration::from_hours(6);

    /// Follows `config`, and caches in `default_folder` unless that names another.
    pub fn new(config: &Config, default_folder: impl Into<PathBuf>) -> Self {
        let wanted = config.holiday_sync && config.schedule.calendar.is_some();
        Self {
            url: wanted.then(|| config.holiday_api_url.clone()),
            zone: config.schedule.zone,
            fresh_for: config.cache_ttl,
            timeout: config.holiday_timeout,
            retries: config.holiday_retries,
            folder: config.cache_dir.clone().unwrap_or_else(|| default_folder.into()),
        }
    }

    /// Whether anything can ever be due.
    pub fn is_on(&self) -> bool {
        self.url.is_some()
    }

    /// Puts every cached year in `calendar`, however old, and returns the years whose files could not be used.
    /// It waits for no lock.
    pub fn load_cache(&self, calendar: &mut Calendar) -> Vec<(i32, StoreError)> {
        let mut unusable = Vec::new();
        for year in cache::years(&self.folder) {
            match cache::read(&self.folder, year) {
                Ok(Some(cached)) => calendar.insert(cached),
                Ok(None) => {}
                Err(error) => unusable.push((year, error)),
            }
        }
        unusable
    }

    /// Requests for this year and, from November, the next, unless `calendar` has a fresh download of them.
    pub fn due(&self, calendar: &Calendar, now: Instant) -> Vec<Request> {
        let Some(template) = &self.url else { return Vec::new() };
        let today = self.zone.wall_clock(now).date();
        let years = match fixed_year(template) {
            Some(year) => year..=year,
            None => today.year()..=today.year() + i32::from(today.month() >= 11),
        };
        let is_fresh = |download: &Download| {
            let age = now - download.fetched_at;
            age >= -CLOCK_TOLERANCE && age.to_std().unwrap_or_default() < self.fresh_for
        };
        years
            .filter(|year| {
                !calendar
                    .year(*year)
                    .and_then(|known| known.download.as_ref())
                    .is_some_and(is_fresh)
            })
            .map(|year| Request {
                year,
                url: url_for(template, year),
                earlier_tries: 0,
                delay_ms: 0,
                timeout_ms: u32::try_from(self.timeout.as_millis()).unwrap_or(u32::MAX),
                max_bytes: MAX_REPLY_BYTES,
            })
            .collect()
    }

    /// The next try after `failed`, if tries remain and asking again soon could help.
    pub fn retry(&self, failed: &Request, error: &SyncError) -> Option<Request> {
        let may_pass = match error {
            SyncError::TimedOut | SyncError::Unreachable(_) | SyncError::Status(408 | 500..) => {
                true
            }
            SyncError::Reply(ReplyError::Service(code)) => *code != 429,
            _ => false,
        };
        (may_pass && failed.earlier_tries < self.retries).then(|| Request {
            earlier_tries: failed.earlier_tries + 1,
            delay_ms: 500 << failed.earlier_tries.min(6),
            ..failed.clone()
        })
    }

    /// Caches a downloaded year. A damaged file in its place is first copied to `<name>.damaged-<number>`.
    ///
    /// # Errors
    /// The file cannot be written, stays locked, or is from a later release.
    pub fn save(&self, year: &HolidayYear) -> Result<(), StoreError> {
        year.download.as_ref().map_or(Ok(()), |download| cache::write(&self.folder, year, download))
    }
}

impl Request {
    /// The year in `reply`, dated `now`.
    ///
    /// # Errors
    /// The exchange failed, or the body holds no usable year.
    pub fn read(&self, reply: Reply, now: Instant) -> Result<HolidayYear, SyncError> {
        let body = match reply {
            Reply::Answered { status: 200, body } => body,
            // This is how a folder of files says that a year is not there yet.
            Reply::Answered { status: 404, .. } if self.url.ends_with(".json") => {
                Err(ReplyError::Unpublished)?
            }
            Reply::Answered { status, .. } => return Err(SyncError::Status(status)),
            Reply::TooLarge => return Err(SyncError::TooLarge),
            Reply::TimedOut => return Err(SyncError::TimedOut),
            Reply::Unreachable { cause } => return Err(SyncError::Unreachable(cause)),
        };
        let source = self.url.split(['/', '?', '#']).nth(2).unwrap_or_default().to_owned();
        let download = Download { source, url: self.url.clone(), fetched_at: now };
        Ok(HolidayYear { download: Some(download), ..HolidayYear::parse(self.year, &body)? })
    }
}

fn url_for(template: &str, year: i32) -> String {
    if template.contains("{year}") || fixed_year(template).is_some() {
        return template.replace("{year}", &year.to_string());
    }
    let (path, query) = split_query(template);
    format!("{path}/year/{year}{query}")
}

/// The year of an address that ends in one. Such an address can tell of no other year.
fn fixed_year(template: &str) -> Option<i32> {
    let (_, last) = split_query(template).0.rsplit_once('/')?;
    let name = last.strip_suffix(".json").unwrap_or(last);
    name.parse().ok().filter(|year| (1000..=9999).contains(year) && !template.contains("{year}"))
}

fn split_query(url: &str) -> (&str, &str) {
    let (path, query) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    (path.trim_end_matches('/'), query)
}
