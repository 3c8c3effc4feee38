//! Every sentence that a person reads, in English and Chinese.

use bridle_config::Text;
use chrono::{Datelike, NaiveDate};
use serde::Deserialize;

use super::{CalendarSource, HeldTask, Question, Status};
use crate::{Download, Instant, Reason, StoreError, SyncError, Zone};

const HOLIDAYS: [(&str, &str); 9] = [
    ("元旦", "New Year's Day"),
    ("春节", "Spring Festival"),
    ("除夕", "Spring Festival"),
    ("初", "Spring Festival"),
    ("清明", "Qingming Festival"),
    ("劳动", "Labour Day"),
    ("端午", "Dragon Boat Festival"),
    ("中秋", "Mid-Autumn Festival"),
    ("国庆", "National Day"),
];

/// The language of sentences for people.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Simplified Chinese.
    #[serde(rename = "zh")]
    Chinese,
}

/// Formats one of two strings, English first.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            Language::English => format!($english),
            Language::Chinese => format!($chinese),
        }
    };
}

impl Language {
    /// Says that the holidays of `year` could not be downloaded.
    pub fn sync_failure(self, year: i32, cause: &SyncError) -> String {
        say!(
            self,
            "The holidays of {year} were not updated: {cause}.",
            "{year} 年的节假日未能更新：{cause}。"
        )
    }

    /// Says what a failure of the list of held sessions means for the person.
    pub fn held_list_failure(self, cause: &StoreError) -> String {
        say!(
            self,
            "After a restart, a held session may need opening before it goes on: {cause}.",
            "重启后，等待中的会话可能要先打开才会继续：{cause}。"
        )
    }

    /// Says that another process has held sessions, which this one leaves alone.
    pub fn held_elsewhere(self, count: usize) -> String {
        say!(
            self,
            "Another DSH on this home has {count} held, and wakes them. This one takes over if that one closes.",
            "另一个使用同一数据目录的 DSH 有 {count} 个等待中的会话，由它负责继续；它关闭后由本 DSH 接手。"
        )
    }

    /// The words of `text` in this language.
    pub fn pick(self, text: &Text) -> &str {
        match self {
            Self::English => &text.en,
            Self::Chinese => &text.zh,
        }
    }

    pub(super) fn date(self, date: NaiveDate) -> String {
        let (weekday, month, day) = (date.weekday(), date.month(), date.day());
        let numeral =
            ['一', '二', '三', '四', '五', '六', '日'][weekday.num_days_from_monday() as usize];
        say!(self, "{weekday} {month:02}-{day:02}", "{month}月{day}日 周{numeral}")
    }

    pub(super) fn holiday(self, name: &str) -> String {
        let english = |part| {
            HOLIDAYS
                .iter()
                .find(|(start, _)| str::starts_with(part, start))
                .map_or(part, |known| known.1)
        };
        match self {
            _ if name.is_empty() => say!(self, "Public holiday", "节假日"),
            Self::English => name.split('、').map(english).collect::<Vec<_>>().join(", "),
            Self::Chinese => name.to_owned(),
        }
    }

    pub(super) fn summary(
        self,
        reason: Reason<'_>,
        next: Option<&str>,
        zone: Zone,
        providers: Option<&[String]>,
    ) -> String {
        let state = match reason {
            Reason::InWindow(window) => {
                say!(self, "Paused for the window {window}. ", "处于暂停时段 {window}。")
            }
            Reason::OutsideWindows => say!(self, "Working. ", "工作中。"),
            Reason::RestDay | Reason::ExtraDayOff => {
                say!(self, "Working: a day off has no pause. ", "工作中：休息日不暂停。")
            }
            Reason::Holiday(name) => {
                let name = self.holiday(name);
                say!(self, "Working: no pause on {name}. ", "工作中：{name}不暂停。")
            }
        };
        let change = match (reason, next) {
            (Reason::InWindow(_), until) => self.wait(until, zone),
            (_, Some(start)) => say!(
                self,
                "The next pause starts at {start} ({zone}).",
                "下次暂停从 {start}（{zone}）开始。"
            ),
            (_, None) => say!(self, "No pause is scheduled.", "没有安排暂停时段。"),
        };
        let scope = providers.map(|ids| ids.join(", ")).map(|ids| {
            say!(self, " Only these providers are held: {ids}.", "仅暂停以下提供方：{ids}。")
        });
        state + &change + &scope.unwrap_or_default()
    }

    pub(super) fn wait(self, until: Option<&str>, zone: Zone) -> String {
        match until {
            Some(until) => {
                say!(self, "Work goes on at {until} ({zone}).", "工作将于 {until}（{zone}）继续。")
            }
            None => say!(self, "The pause window never ends.", "暂停时段没有结束时间。"),
        }
    }

    /// With no zone, the task waits because the config has a mistake.
    pub(super) fn question(
        self,
        until: Option<&str>,
        zone: Option<Zone>,
        timeout_ms: u32,
    ) -> Question {
        Question {
            header: say!(self, "Work window", "工作时段"),
            text: match zone {
                Some(zone) => say!(
                    self,
                    "This is a pause window ({zone}). Run this task now?",
                    "现在是暂停时段（{zone}）。要立即运行此任务吗？"
                ),
                None => say!(
                    self,
                    "The config has a mistake, so the hours are not known. Run this task now?",
                    "配置有误，无法得知暂停时段。要立即运行此任务吗？"
                ),
            },
            wait: match until {
                Some(until) => say!(self, "Wait until {until}", "等到 {until}"),
                None => say!(self, "Wait", "等待"),
            },
            run_now: say!(self, "Run now", "立即运行"),
            timeout_ms,
        }
    }

    pub(super) fn calendar(
        self,
        source: CalendarSource,
        year: i32,
        download: Option<&Download>,
        now: Instant,
    ) -> String {
        match (source, download) {
            (_, Some(Download { source, fetched_at, .. })) => {
                let age = match (now - *fetched_at).num_minutes() {
                    ..1 => say!(self, "just now", "刚刚"),
                    minutes @ ..120 => say!(self, "{minutes} min ago", "{minutes} 分钟前"),
                    minutes => match (minutes / 60, minutes / 1440) {
                        (hours, ..2) => say!(self, "{hours} hours ago", "{hours} 小时前"),
                        (_, days) => say!(self, "{days} days ago", "{days} 天前"),
                    },
                };
                say!(
                    self,
                    "Holidays of {year} from {source}, fetched {age}.",
                    "{year} 年节假日来自 {source}，{age}获取。"
                )
            }
            (CalendarSource::BuiltIn, _) => {
                say!(self, "Holidays of {year} are built in.", "{year} 年节假日来自内置数据。")
            }
            (CalendarSource::Weekdays, _) => say!(
                self,
                "The holidays of {year} are not known, so only the day of the week counts.",
                "尚无 {year} 年的节假日数据，仅按星期判断。"
            ),
            _ => say!(self, "No holiday calendar is used.", "未使用节假日日历。"),
        }
    }

    pub(super) fn wait_for_config(self) -> String {
        say!(
            self,
            "Work waits until the config's mistake is fixed.",
            "配置有误，改正之前工作将一直等待。"
        )
    }

    pub(super) fn no_pause(self) -> String {
        say!(self, "No pause", "不暂停")
    }

    pub(super) fn report(self, status: &Status) -> String {
        let count = status.held_count;
        let mut lines =
            vec![status.summary.clone(), say!(self, "Held: {count}", "等待中：{count}")];
        lines.extend(status.held.iter().flat_map(|task| self.task_lines(task)));
        if !status.coming.is_empty() {
            lines.push(say!(self, "Coming pauses:", "接下来的暂停时段："));
            lines.extend(status.coming.iter().map(|pause| format!("  {}", pause.label)));
        }
        lines.push(status.calendar.summary.clone());
        lines.extend(status.warnings.iter().cloned());
        lines.join("\n")
    }

    fn task_lines(self, task: &HeldTask) -> Vec<String> {
        let paused = if task.also_paused {
            say!(self, " (also paused)", "（同时已暂停）")
        } else {
            String::new()
        };
        let details = (task.problem.clone().into_iter())
            .chain(task.unfinished.then(|| say!(self, "Unfinished task", "未完成的任务")))
            .chain(task.messages.iter().map(|message| message.text.clone()));
        let heading = format!("  {}{paused}", task.title.as_ref().unwrap_or(&task.session_id));
        [heading].into_iter().chain(details.map(|detail| format!("    {detail}"))).collect()
    }
}
