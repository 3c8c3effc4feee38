//! The coming week, day by day, for a person who is choosing a schedule.

use bridle_config::Map;
use bridle_kit::{Addon, Failure};
use bridle_work_window::{Instant, Language, Reason, Schedule};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::config;
use crate::holidays::open_sync;
use crate::window::Window;
use crate::wire::Now;

const SECONDS_PER_DAY: u32 = 86_400;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("week", week);
}

#[derive(Deserialize, TS)]
struct WeekQuery {
    /// The config to preview, which need not be the one in use.
    config: Map,
    providers: Option<Vec<String>>,
    language: Language,
    now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Week {
    time_zone: String,
    days: Vec<ScheduledDay>,
    mistake: Option<String>,
}

#[derive(Serialize, TS)]
struct ScheduledDay {
    /// Its weekday and date.
    date: String,
    /// The paused spans in order, each from one second of the day to another.
    pauses: Vec<(u32, u32)>,
    /// Those spans in words, or why the day has none.
    summary: String,
}

fn week(
    it: &Window,
    WeekQuery { config, providers, language, now }: WeekQuery,
) -> Result<Week, Failure> {
    let (mut config, _) = config::read(Some(config))?;
    open_sync(&mut config, &it.cache_folder);
    let mistake = config::fit_to_host(&mut config, providers);
    Ok(Week {
        time_zone: config.schedule.zone.to_string(),
        days: days_from(&config.schedule, now.into(), language),
        mistake: mistake.map(|text| if language == Language::Chinese { text.zh } else { text.en }),
    })
}

fn days_from(schedule: &Schedule, now: Instant, language: Language) -> Vec<ScheduledDay> {
    let clock = |second: u32| format!("{:02}:{:02}", second / 3600, second / 60 % 60);
    let day = |date| {
        let day_off = schedule.day_off(date);
        let pauses = if day_off.is_some() { Vec::new() } else { paused_spans(schedule) };
        let spans = pauses.iter().map(|(start, end)| format!("{}–{}", clock(*start), clock(*end)));
        let summary = match day_off {
            Some(Reason::Holiday(name)) => language.holiday(name),
            _ if pauses.is_empty() => say!(language, "No pause", "不暂停"),
            _ => spans.collect::<Vec<_>>().join(", "),
        };
        ScheduledDay { date: language.date(date), pauses, summary }
    };
    schedule.zone.wall_clock(now).date().iter_days().take(7).map(day).collect()
}

/// The windows of a workday in order, cut at midnight and merged where they touch.
fn paused_spans(schedule: &Schedule) -> Vec<(u32, u32)> {
    let within_the_day = |[start, end]: [u32; 2]| {
        if start < end { vec![(start, end)] } else { vec![(0, end), (start, SECONDS_PER_DAY)] }
    };
    let mut spans =
        Vec::from_iter(schedule.windows.iter().flat_map(|it| within_the_day(it.edges())));
    spans.retain(|(start, end)| start < end);
    spans.sort_unstable();
    spans.dedup_by(|next, merged| {
        let touches = next.0 <= merged.1;
        if touches {
            merged.1 = merged.1.max(next.1);
        }
        touches
    });
    spans
}

#[test]
fn the_week_shows_each_days_pauses_or_why_it_has_none() {
    let config = serde_json::json!({ "pauseWindows": "22-7, 06:00-08:00" });
    let schedule = bridle_work_window::Config::from_json(&config).unwrap().schedule;
    let week =
        days_from(&schedule, "2026-12-31T23:59:00+08:00".parse().unwrap(), Language::English);
    let days = Vec::from_iter(week.iter().map(|day| format!("{}: {}", day.date, day.summary)));
    assert_eq!(days[..2], ["Thu 12-31: 00:00–08:00, 22:00–24:00", "Fri 01-01: New Year's Day"]);
    assert_eq!((week.len(), &week[0].pauses[..]), (7, &[(0, 28_800), (79_200, 86_400)][..]));
}
