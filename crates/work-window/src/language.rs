//! Names times, holidays and the state of a schedule, in English or Chinese.

use chrono::{Datelike, NaiveDate, Timelike};
use serde::{Deserialize, Serialize};

use crate::clock_time::time_label;
use crate::{Instant, Reason, Zone};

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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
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

pub(crate) use say;

impl Language {
    /// What a clock in `zone` reads at `instant`, with the date unless that is the date of `seen_from`.
    pub fn time(self, zone: Zone, instant: Instant, seen_from: Option<Instant>) -> String {
        let clock = zone.wall_clock(instant);
        let time = time_label(clock.num_seconds_from_midnight());
        let is_same_day = seen_from.is_some_and(|it| zone.wall_clock(it).date() == clock.date());
        if is_same_day { time } else { format!("{} {time}", self.date(clock.date())) }
    }

    /// A date with its weekday.
    pub fn date(self, date: NaiveDate) -> String {
        let (weekday, month, day) = (date.weekday(), date.month(), date.day());
        let numeral =
            ['一', '二', '三', '四', '五', '六', '日'][weekday.num_days_from_monday() as usize];
        say!(self, "{weekday} {month:02}-{day:02}", "{month}月{day}日 周{numeral}")
    }

    /// A calendar's name for a holiday.
    pub fn holiday(self, name: &str) -> String {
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

    pub(crate) fn summary(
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
            Reason::OutsideWindows => say!(self, "Outside the pause hours. ", "不在暂停时段。"),
            Reason::Skipped => say!(self, "This window is skipped. ", "已跳过本次暂停时段。"),
            Reason::RestDay | Reason::ExtraDayOff => {
                say!(self, "A day off has no pause. ", "休息日不暂停。")
            }
            Reason::Holiday(name) => {
                let name = self.holiday(name);
                say!(self, "There is no pause on {name}. ", "{name}不暂停。")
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

    fn wait(self, until: Option<&str>, zone: Zone) -> String {
        match until {
            Some(until) => {
                say!(self, "Work goes on at {until} ({zone}).", "工作将于 {until}（{zone}）继续。")
            }
            None => say!(self, "The pause window never ends.", "暂停时段没有结束时间。"),
        }
    }
}
