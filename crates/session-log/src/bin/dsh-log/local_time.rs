//! Times as people read and type them, in the system's zone.

use std::sync::LazyLock;

use bridle_config::half_width;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use regex::Regex;

pub(crate) static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);

pub(crate) fn show(milliseconds: i64) -> String {
    format(milliseconds, &ZONE, "%F %R %Z")
}

pub(crate) fn format(milliseconds: i64, zone: &TimeZone, pattern: &str) -> String {
    let time =
        Timestamp::from_millisecond(milliseconds).map(|time| time.to_zoned_datetime(zone.clone()));
    time.map_or_else(|_| "unknown".into(), |time| time.strftime(pattern).to_string())
}

/// The first millisecond of what was typed.
pub(crate) fn start_of(typed: &str) -> Result<i64, String> {
    read(typed, 0)
}

/// The first millisecond after what was typed, so that a day is included whole.
pub(crate) fn end_of(typed: &str) -> Result<i64, String> {
    read(typed, 1)
}

fn read(typed: &str, days_after_date: i64) -> Result<i64, String> {
    let (text, now) =
        (half_width(typed).trim().to_lowercase(), Timestamp::now().to_zoned_datetime(ZONE.clone()));
    let start_of_day = |date: Date| {
        date.checked_add(Span::new().try_days(days_after_date)?)?.to_zoned_datetime(ZONE.clone())
    };
    let time = match &*text {
        "today" | "今天" => start_of_day(now.date()).ok(),
        "yesterday" | "昨天" => now.date().yesterday().and_then(start_of_day).ok(),
        _ if let Ok(exact) = text.parse::<Timestamp>() => return Ok(exact.as_millisecond()),
        _ => match date_and_time(&text) {
            Some((date, None)) => start_of_day(date).ok(),
            Some((date, Some(time))) => {
                DateTime::from_parts(date, time).to_zoned_datetime(ZONE.clone()).ok()
            }
            None => ago(&text, &now),
        },
    };
    time.map(|time| time.timestamp().as_millisecond()).ok_or_else(|| {
        "expected a date such as 2026-12-28, a time such as \"2026-12-28 14:00\", today, \
        yesterday, or an age such as 7d or 12h"
            .into()
    })
}

/// The year comes first, since 01/02 is two different days to two people.
fn date_and_time(text: &str) -> Option<(Date, Option<Time>)> {
    let pattern = r"^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[t ]+(\d\d?):(\d\d)(?::(\d\d))?)?$";
    let parts = Regex::new(pattern).ok()?.captures(text)?;
    let part = |index| parts.get(index).and_then(|it| it.as_str().parse::<i8>().ok());
    let date = Date::new(parts[1].parse().ok()?, part(2)?, part(3)?).ok()?;
    let time =
        part(4).zip(part(5)).map(|(hour, minute)| Time::new(hour, minute, part(6).unwrap_or(0), 0));
    Some((date, time.transpose().ok()?))
}

fn ago(text: &str, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    // `1m` could be a minute or a month, and `14:00` is no age.
    let is_clear = !text.ends_with('m') && !text.contains(':');
    let span: Span = text.parse().ok().filter(|_| is_clear)?;
    now.checked_sub(span.abs()).ok()
}
