//! Describes a schedule at one instant, in plain text.

use chrono::Datelike;

use crate::language::say;
use crate::{Config, Download, HeldSession, Instant, Language, Pause, Schedule};

const COMING_PAUSES: usize = 4;

/// The window at one instant, for a terminal or a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// Whether work is paused.
    pub is_paused: bool,
    /// When that next changes.
    pub next_change_at: Option<Instant>,
    /// Whether work is paused, why, and until when, in a sentence or two.
    pub summary: String,
    /// The sessions that wait.
    pub held: Vec<HeldSession>,
    /// The next few pauses, each with its times in the schedule's zone.
    pub coming: Vec<(Pause, String)>,
    /// Where the holidays of the year come from, in a sentence.
    pub calendar: String,
}

impl Status {
    /// Describes the window at `at`, with the sessions that are `held`. The calendar's age is counted up to `now`.
    pub fn new(
        config: &Config,
        at: Instant,
        now: Instant,
        held: Vec<HeldSession>,
        language: Language,
    ) -> Self {
        let (schedule, zone) = (&config.schedule, config.schedule.zone);
        let next_change_at = schedule.next_change(at);
        let next = next_change_at.map(|change| language.time(zone, change, Some(at)));
        let coming = schedule
            .pauses_after(at)
            .take(COMING_PAUSES)
            .map(|pause| (pause, pause.label(zone, language)));
        Self {
            is_paused: schedule.is_paused(at),
            next_change_at,
            summary: language.summary(
                schedule.reason_at(at),
                next.as_deref(),
                zone,
                config.providers.as_deref(),
            ),
            held,
            coming: coming.collect(),
            calendar: describe_calendar(schedule, zone.wall_clock(at).year(), now, language),
        }
    }

    /// The whole status as lines of plain text.
    pub fn report(&self, language: Language) -> String {
        let mut lines = vec![self.summary.clone()];
        let held = self.held.iter().map(|it| &it.session_id);
        lines.extend(held.map(|id| say!(language, "Held: {id}", "等待中：{id}")));
        if !self.coming.is_empty() {
            lines.push(say!(language, "Coming pauses:", "接下来的暂停时段："));
            lines.extend(self.coming.iter().map(|(_, label)| format!("  {label}")));
        }
        lines.push(self.calendar.clone());
        lines.join("\n")
    }
}

impl Pause {
    /// Its start and its end, by the clocks of `zone`.
    pub fn label(&self, zone: crate::Zone, language: Language) -> String {
        let end = self.end.map(|end| language.time(zone, end, Some(self.start)));
        format!("{} – {}", language.time(zone, self.start, None), end.unwrap_or_default())
    }
}

fn describe_calendar(schedule: &Schedule, year: i32, now: Instant, language: Language) -> String {
    let Some(calendar) = &schedule.calendar else {
        return say!(language, "No holiday calendar is used.", "未使用节假日日历。");
    };
    let Some(known) = calendar.year(year) else {
        return say!(
            language,
            "The holidays of {year} are not known, so only the day of the week counts.",
            "尚无 {year} 年的节假日数据，仅按星期判断。"
        );
    };
    let Some(Download { source, fetched_at, .. }) = &known.download else {
        return say!(language, "Holidays of {year} are built in.", "{year} 年节假日来自内置数据。");
    };
    let minutes = (now - *fetched_at).num_minutes();
    let age = match (minutes, minutes / 60, minutes / 1440) {
        (..1, ..) => say!(language, "just now", "刚刚"),
        (..120, ..) => say!(language, "{minutes} min ago", "{minutes} 分钟前"),
        (_, hours, ..2) => say!(language, "{hours} hours ago", "{hours} 小时前"),
        (.., days) => say!(language, "{days} days ago", "{days} 天前"),
    };
    say!(
        language,
        "Holidays of {year} from {source}, fetched {age}.",
        "{year} 年节假日来自 {source}，{age}获取。"
    )
}
