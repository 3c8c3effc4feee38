//! The state of the window, ready to show: in fields for programs, and in sentences for people.

mod week;
mod wording;

use chrono::{Datelike, NaiveDateTime, Timelike};
use serde::{Deserialize, Serialize};
pub use week::ScheduledDay;
pub use wording::Language;

use crate::{Config, Instant, Reason, Schedule, clock_time::time_label};

const COMING_PAUSES: usize = 4;

/// The window at one instant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// Whether work is paused.
    pub state: State,
    /// The instant that is described.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub at: Instant,
    /// When `state` next changes.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub next_change_at: Option<Instant>,
    /// The time from `at` until then, for a countdown that does not depend on the reader's clock.
    #[cfg_attr(feature = "ts", ts(type = "number | null"))]
    pub next_change_in_ms: Option<i64>,
    /// The zone of every local time here.
    pub time_zone: String,
    /// The name of the day's public holiday.
    pub holiday: Option<String>,
    /// The state, its reason and its end, in a sentence or two.
    pub summary: String,
    /// How many tasks and messages are held.
    pub held_count: usize,
    /// The sessions that hold them, in the order in which they will wake.
    pub held: Vec<HeldTask>,
    /// The next few pauses.
    pub coming: Vec<ComingPause>,
    /// Where the holidays of this year come from.
    pub calendar: CalendarStatus,
    /// What the person should know has gone wrong.
    pub warnings: Vec<String>,
}

/// Whether work may run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "WindowState"))]
#[serde(rename_all = "camelCase")]
pub enum State {
    /// It may.
    Working,
    /// It waits.
    Paused,
}

/// What one session has waiting.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HeldTask {
    /// The session's id.
    pub session_id: String,
    /// The session's title, if it has one yet.
    pub title: Option<String>,
    /// Whether a task, a goal or a subagent was stopped part of the way.
    pub unfinished: bool,
    /// The person's messages, in the order in which they will run.
    pub messages: Vec<HeldMessage>,
    /// Whether something else holds the session too, so that it will not go on with the window's end alone.
    pub also_paused: bool,
    /// Why the session cannot be loaded, or failed when it was woken.
    pub problem: Option<String>,
}

/// A message that is waiting.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HeldMessage {
    /// The message's id.
    pub id: String,
    /// Its text. A [`Status`] keeps only the start of it, on one line.
    pub text: String,
}

/// A pause that has not started.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ComingPause {
    /// When it starts.
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub start_at: Instant,
    /// When it ends, if it does.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub end_at: Option<Instant>,
    /// Both, in local time.
    pub label: String,
}

/// The source and age of a year's holidays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CalendarStatus {
    /// The kind of source.
    pub source: CalendarSource,
    /// When the year was downloaded.
    #[cfg_attr(feature = "ts", ts(type = "string | null"))]
    pub fetched_at: Option<Instant>,
    /// The source and its age, in a sentence.
    pub summary: String,
}

/// Where a year's holidays come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CalendarSource {
    /// The schedule uses no calendar.
    None,
    /// This release's own dates.
    BuiltIn,
    /// A download.
    Downloaded,
    /// The year is not known, so only the day of the week counts.
    Weekdays,
}

/// The question for a person who sends a task in a window.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Question {
    /// Who is asking.
    pub header: String,
    /// The question itself.
    pub text: String,
    /// The answer that waits.
    pub wait: String,
    /// The answer that runs the task.
    pub run_now: String,
    /// How long the question stays open.
    pub timeout_ms: u32,
}

/// Text that is not an instant that a schedule can judge.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an RFC 3339 time such as 2026-12-28T09:00:00+08:00")]
pub struct InstantError(String);

/// Reads an RFC 3339 time, also one whose `+` a query string has turned into a space.
///
/// # Errors
/// The text is something else, such as a time with no offset.
pub fn parse_instant(text: &str) -> Result<Instant, InstantError> {
    let parse = |text: &str| chrono::DateTime::parse_from_rfc3339(text).ok();
    let with_plus = || {
        text.trim().rsplit_once(' ').and_then(|(time, offset)| parse(&format!("{time}+{offset}")))
    };
    parse(text.trim())
        .or_else(with_plus)
        .map(|time| time.to_utc())
        .ok_or_else(|| InstantError(preview(text)))
}

impl Status {
    /// Describes the window at `at`, with the work that is `held`. The calendar's age is counted up to `now`.
    pub fn new(
        config: &Config,
        at: Instant,
        now: Instant,
        held: Vec<HeldTask>,
        language: Language,
    ) -> Self {
        let schedule = &config.schedule;
        let (reason, next_change) = (schedule.reason_at(at), schedule.next_change(at));
        let today = schedule.zone.wall_clock(at);
        let (held, held_count) = HeldTask::list(held);
        let coming = schedule.pauses_after(at).take(COMING_PAUSES).map(|pause| {
            let start = schedule.zone.wall_clock(pause.start);
            let end = local_label(schedule, pause.end, pause.start, language).unwrap_or_default();
            let label = format!("{} {} – {end}", language.date(start.date()), clock_label(start));
            ComingPause { start_at: pause.start, end_at: pause.end, label }
        });
        let next_label = local_label(schedule, next_change, at, language);
        Self {
            state: if schedule.is_paused(at) { State::Paused } else { State::Working },
            at,
            next_change_at: next_change,
            next_change_in_ms: next_change.map(|change| (change - at).num_milliseconds()),
            time_zone: schedule.zone.to_string(),
            holiday: if let Reason::Holiday(name) = reason {
                Some(language.holiday(name))
            } else {
                None
            },
            summary: if config.is_stand_in {
                language.wait_for_config()
            } else {
                language.summary(
                    reason,
                    next_label.as_deref(),
                    schedule.zone,
                    config.providers.as_deref(),
                )
            },
            held_count,
            held,
            coming: coming.collect(),
            calendar: CalendarStatus::new(schedule, today.year(), now, language),
            warnings: Vec::new(),
        }
    }

    /// The same as plain text.
    pub fn report(&self, language: Language) -> String {
        language.report(self)
    }
}

impl HeldTask {
    /// The tasks as a [`Status`] shows them, and how many tasks and messages that makes.
    pub fn list(mut held: Vec<Self>) -> (Vec<Self>, usize) {
        held.retain(|task| task.count() > 0);
        for message in held.iter_mut().flat_map(|task| &mut task.messages) {
            message.text = preview(&message.text);
        }
        let count = held.iter().map(Self::count).sum();
        (held, count)
    }

    fn count(&self) -> usize {
        let count = self.messages.len() + usize::from(self.unfinished);
        count.max(usize::from(self.problem.is_some()))
    }
}

impl CalendarStatus {
    fn new(schedule: &Schedule, year: i32, now: Instant, language: Language) -> Self {
        let known = schedule.calendar.as_ref().map(|calendar| calendar.year(year));
        let download = known.flatten().and_then(|known| known.download.as_ref());
        let source = match known {
            None => CalendarSource::None,
            Some(None) => CalendarSource::Weekdays,
            Some(Some(_)) if download.is_some() => CalendarSource::Downloaded,
            Some(Some(_)) => CalendarSource::BuiltIn,
        };
        let summary = language.calendar(source, year, download, now);
        Self { source, fetched_at: download.map(|download| download.fetched_at), summary }
    }
}

impl Question {
    /// The question as it stands at `now`.
    pub fn new(config: &Config, now: Instant, language: Language) -> Self {
        let schedule = &config.schedule;
        let until = local_label(schedule, schedule.next_change(now), now, language);
        let timeout_ms = u32::try_from(config.confirm_timeout.as_millis()).unwrap_or(u32::MAX);
        let zone = (!config.is_stand_in).then_some(schedule.zone);
        language.question(until.as_deref(), zone, timeout_ms)
    }
}

impl Config {
    /// Says when work that is held at `now` goes on.
    pub fn describe_wait(&self, now: Instant, language: Language) -> String {
        if self.is_stand_in {
            return language.wait_for_config();
        }
        let schedule = &self.schedule;
        let until = if schedule.is_paused(now) { schedule.next_change(now) } else { Some(now) };
        language.wait(local_label(schedule, until, now, language).as_deref(), schedule.zone)
    }
}

/// The local time of `instant`, with its date unless that is the date of `seen_from`.
fn local_label(
    schedule: &Schedule,
    instant: Option<Instant>,
    seen_from: Instant,
    language: Language,
) -> Option<String> {
    let clock = schedule.zone.wall_clock(instant?);
    let same_day = clock.date() == schedule.zone.wall_clock(seen_from).date();
    Some(if same_day {
        clock_label(clock)
    } else {
        format!("{} {}", language.date(clock.date()), clock_label(clock))
    })
}

fn clock_label(clock: NaiveDateTime) -> String {
    time_label(clock.num_seconds_from_midnight())
}

fn preview(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let mut chars =
        text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let start: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}
