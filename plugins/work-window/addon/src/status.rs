//! The state of the window and the costs, ready to show: in fields for programs, and in sentences for people.

use bridle_kit::{Addon, Failure};
use bridle_work_window::{Config, Instant, Language, Reason, parse_instant};
use chrono::Datelike;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::budgets::{self, BudgetNotice};
use crate::costs::Costs;
use crate::held::{self, HeldTask};
use crate::remembered::Reader;
use crate::spending::Spending;
use crate::window::{Troubles, Window};
use crate::wire::Now;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("status", status);
    addon.quick("report", report);
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct StatusQuery {
    at: Option<String>,
    reader: Reader,
    /// The session whose task and budget to give.
    session_id: Option<String>,
    now: Now,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ReportQuery {
    session_id: String,
    held: Vec<HeldTask>,
    now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Status {
    state: WindowState,
    /// The instant that is described.
    #[ts(type = "string")]
    at: Instant,
    /// When `state` next changes.
    #[ts(type = "string | null")]
    next_change_at: Option<Instant>,
    /// The time from `at` until then, for a countdown that does not depend on the reader's clock.
    next_change_in_ms: Option<i64>,
    /// The schedule's time zone.
    time_zone: String,
    /// The name of the day's public holiday.
    holiday: Option<String>,
    /// A few words on the hours, by the reader's clock.
    hours: String,
    /// The state, its reason and its end, in a sentence or two.
    summary: String,
    /// The words for skipping the present window, if that can be done.
    skip: Option<String>,
    is_skipped: bool,
    coming: Vec<ComingPause>,
    calendar: CalendarStatus,
    /// What the person should know has gone wrong.
    warnings: Vec<String>,
    costs: Costs,
    /// What holds the session that was asked about, if a budget does.
    budget: Option<BudgetNotice>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum WindowState {
    Working,
    Paused,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ComingPause {
    #[ts(type = "string")]
    start_at: Instant,
    #[ts(type = "string | null")]
    end_at: Option<Instant>,
    /// Its start and end in the schedule's zone, and in the reader's if that differs.
    label: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct CalendarStatus {
    source: CalendarSource,
    #[ts(type = "string | null")]
    fetched_at: Option<Instant>,
    summary: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum CalendarSource {
    None,
    BuiltIn,
    Downloaded,
    /// The year is not known, so only the day of the week counts.
    Weekdays,
}

fn status(it: &Window, query: StatusQuery) -> Result<Status, Failure> {
    let StatusQuery { at, reader, session_id, now } = query;
    let (now, language): (Instant, _) = (now.into(), reader.language);
    let at = at.map_or(Ok(now), |text| parse_instant(&text));
    let at = at.map_err(|error| Failure::new("invalid-time", format!("at: {error}")))?;
    let (gate, spending) = (it.gate.lock()?, it.spending.lock()?);
    let (config, schedule) = (gate.config(), &gate.config().schedule);
    let plain = bridle_work_window::Status::new(config, at, now, Vec::new(), language);
    let coming = plain.coming.iter().map(|(pause, label)| {
        let own =
            reader.other_zone(schedule.zone, pause.start).map(|zone| pause.label(zone, language));
        let label = own.map_or(label.clone(), |own| {
            say!(language, "{label} ({own} your time)", "{label}（当地时间 {own}）")
        });
        ComingPause { start_at: pause.start, end_at: pause.end, label }
    });
    let year = schedule.calendar.as_ref().map(|it| it.year(schedule.zone.wall_clock(at).year()));
    let download = year.flatten().and_then(|year| year.download.as_ref());
    let source = match year {
        None => CalendarSource::None,
        Some(None) => CalendarSource::Weekdays,
        Some(Some(_)) if download.is_some() => CalendarSource::Downloaded,
        Some(Some(_)) => CalendarSource::BuiltIn,
    };
    let reason = schedule.reason_at(at);
    Ok(Status {
        state: if plain.is_paused { WindowState::Paused } else { WindowState::Working },
        at,
        next_change_at: plain.next_change_at,
        next_change_in_ms: plain.next_change_at.map(|change| (change - at).num_milliseconds()),
        time_zone: schedule.zone.to_string(),
        holiday: if let Reason::Holiday(name) = reason {
            Some(language.holiday(name))
        } else {
            None
        },
        hours: hours(config, &spending, &reader, at),
        summary: summary(config, &reader, at),
        skip: skip_label(config, &reader, at),
        is_skipped: reason == Reason::Skipped,
        coming: coming.collect(),
        calendar: CalendarStatus {
            source,
            fetched_at: download.map(|it| it.fetched_at),
            summary: plain.calendar.clone(),
        },
        warnings: warnings(&*it.troubles.lock()?, &spending, language),
        costs: Costs::new(&spending, &gate, session_id.as_deref(), now),
        budget: session_id.and_then(|session| budgets::notice(&spending, &session, now, language)),
    })
}

fn report(
    it: &Window,
    ReportQuery { session_id, held, now }: ReportQuery,
) -> Result<String, Failure> {
    let reader = it.remembered.get()?.reader;
    let language = reader.language;
    let status = status(it, StatusQuery { at: None, reader, session_id: None, now })?;
    let mut lines = [vec![status.summary], held::report(&held, language)].concat();
    if !status.coming.is_empty() {
        lines.push(say!(language, "Coming pauses:", "接下来的暂停时段："));
        lines.extend(status.coming.iter().map(|pause| format!("  {}", pause.label)));
    }
    lines.extend([
        status.calendar.summary,
        budgets::standing(&*it.spending.lock()?, &session_id, now.into(), language),
    ]);
    Ok([lines, status.warnings].concat().join("\n"))
}

/// The time by the reader's own clock.
pub(crate) fn own_time(config: &Config, reader: &Reader, instant: Instant, at: Instant) -> String {
    let zone = config.schedule.zone;
    reader.language.time(reader.other_zone(zone, instant).unwrap_or(zone), instant, Some(at))
}

pub(crate) fn skip_label(config: &Config, reader: &Reader, at: Instant) -> Option<String> {
    let end = config.schedule.next_change(at).filter(|_| config.schedule.is_paused(at))?;
    let end = own_time(config, reader, end, at);
    Some(say!(reader.language, "Skip until {end}", "跳过，直到 {end}"))
}

/// The chip's few words. They never say "working" or "paused", which would read as the state of the
/// agent.
fn hours(config: &Config, spending: &Spending, reader: &Reader, at: Instant) -> String {
    let (schedule, language) = (&config.schedule, reader.language);
    let (is_paused, change) = (schedule.is_paused(at), schedule.next_change(at));
    let Some(change) = change else {
        return if is_paused {
            say!(language, "Pause hours", "暂停时段")
        } else {
            say!(language, "No pause hours", "无暂停时段")
        };
    };
    let until = own_time(config, reader, change, at);
    let is_by_price = [at, change]
        .iter()
        .all(|it| spending.meter.config().prices.is_peak_time(*it) == schedule.is_paused(*it));
    match (is_paused, is_by_price) {
        _ if schedule.reason_at(at) == Reason::Skipped => {
            say!(language, "Pause skipped", "已跳过暂停")
        }
        (true, true) => say!(language, "Peak until {until}", "高峰至 {until}"),
        (false, true) => say!(language, "Off-peak until {until}", "非高峰至 {until}"),
        (true, false) => say!(language, "Pause hours until {until}", "暂停时段至 {until}"),
        (false, false) => say!(language, "Work hours until {until}", "工作时段至 {until}"),
    }
}

pub(crate) fn summary(config: &Config, reader: &Reader, at: Instant) -> String {
    let language = reader.language;
    if config.is_stand_in {
        return say!(
            language,
            "Work waits until the config's mistake is fixed.",
            "配置有误，改正之前工作将一直等待。"
        );
    }
    let plain = bridle_work_window::Status::new(config, at, at, Vec::new(), language);
    let differs = |change: &Instant| reader.other_zone(config.schedule.zone, *change).is_some();
    let own =
        plain.next_change_at.filter(differs).map(|change| own_time(config, reader, change, at));
    let local = match own {
        Some(own) if plain.is_paused => say!(
            language,
            " This pause ends at {own} your time.",
            "按当地时间，本次暂停于 {own} 结束。"
        ),
        Some(own) => say!(
            language,
            " The pause starts at {own} your time.",
            "按当地时间，暂停从 {own} 开始。"
        ),
        None => String::new(),
    };
    plain.summary + &local
}

fn warnings(troubles: &Troubles, spending: &Spending, language: Language) -> Vec<String> {
    let mut lines = Vec::from_iter(troubles.held_list.iter().map(|cause| {
        say!(
            language,
            "After a restart, a held session may need opening before it goes on: {cause}.",
            "重启后，等待中的会话可能要先打开才会继续：{cause}。"
        )
    }));
    if let count @ 1.. = troubles.held_elsewhere {
        lines.push(say!(
            language,
            "Another DSH on this home has {count} held, and wakes them. This one takes over if that one closes.",
            "另一个使用同一数据目录的 DSH 有 {count} 个等待中的会话，由它负责继续；它关闭后由本 DSH 接手。"
        ));
    }
    lines.extend(troubles.caches.values().map(ToString::to_string));
    lines.extend(troubles.downloads.iter().map(|(year, cause)| {
        say!(
            language,
            "The holidays of {year} were not updated: {cause}.",
            "{year} 年的节假日未能更新：{cause}。"
        )
    }));
    lines.extend(spending.read_failure.iter().map(|cause| {
        say!(
            language,
            "Earlier costs cannot be read, and are not counted: {cause}.",
            "无法读取此前的费用，未计入：{cause}。"
        )
    }));
    if let count @ 1.. = spending.unreadable_lines {
        lines.push(say!(
            language,
            "The record of costs has lines that cannot be read ({count}), so totals may be too low.",
            "费用记录中有 {count} 行无法读取，合计可能偏低。"
        ));
    }
    lines
}
