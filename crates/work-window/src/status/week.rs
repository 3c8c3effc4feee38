//! The coming week, day by day, for a person who is choosing a schedule.

use serde::Serialize;

use super::Language;
use crate::clock_time::{SECONDS_PER_DAY, time_label};
use crate::{Instant, Reason, Schedule};

/// One day of a schedule, by its zone's wall clock.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ScheduledDay {
    /// Its weekday and date.
    pub date: String,
    /// Its pauses in order, each from one second of the day to another.
    pub pauses: Vec<(u32, u32)>,
    /// The same in words, or why it has none.
    pub summary: String,
}

impl Schedule {
    /// Seven days, from the one that `now` is in.
    pub fn week_from(&self, now: Instant, language: Language) -> Vec<ScheduledDay> {
        let day = |date| {
            let day_off = self.day_off(date);
            let pauses = if day_off.is_some() { Vec::new() } else { self.pauses_of_a_workday() };
            let spans = pauses
                .iter()
                .map(|(start, end)| format!("{}–{}", time_label(*start), time_label(*end)));
            let summary = match day_off {
                Some(Reason::Holiday(name)) => language.holiday(name),
                _ if pauses.is_empty() => language.no_pause(),
                _ => spans.collect::<Vec<_>>().join(", "),
            };
            ScheduledDay { date: language.date(date), pauses, summary }
        };
        self.zone.wall_clock(now).date().iter_days().take(7).map(day).collect()
    }

    fn pauses_of_a_workday(&self) -> Vec<(u32, u32)> {
        let within_the_day = |[start, end]: [u32; 2]| {
            if start < end { vec![(start, end)] } else { vec![(0, end), (start, SECONDS_PER_DAY)] }
        };
        let mut spans: Vec<_> =
            self.windows.iter().flat_map(|it| within_the_day(it.edges())).collect();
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
}
