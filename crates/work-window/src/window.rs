//! A daily span of wall-clock time, read as people type it.

use std::{fmt, str::FromStr};

use crate::clock_time::{ClockTime, Form, HALF_A_DAY, SECONDS_PER_DAY, time_label};
use crate::range::with_plain_dash;

const MAX_SHOWN_CHARS: usize = 40;

/// A span of each workday in which work is paused. It includes its start and not its end, and may cross midnight.
///
/// ```
/// use bridle_work_window::PauseWindow;
///
/// let typed: PauseWindow = "9：00 ~ 24:00".parse()?;
/// assert_eq!(typed.to_string(), "09:00-24:00");
/// # Ok::<(), bridle_work_window::WindowError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PauseWindow {
    start: u32,
    end: u32,
}

/// Why text is not a [`PauseWindow`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// The text is not two times with a dash between them.
    #[error("a window is two times with a dash between them, such as 09:00-12:00")]
    NotARange,
    /// One end is not a time of day.
    #[error("{0:?} is not a time from 0:00 to 24:00")]
    NotATime(String),
    /// Equal ends could mean no time or the whole day.
    #[error("its ends are equal; the whole day is 00:00-24:00")]
    EqualEnds,
    /// Bare hours such as `9-5` or `2-6` read differently on a 12-hour and a 24-hour clock.
    #[error("its hours could be before or after noon; write it as 14:00-18:00 or 2pm-6pm")]
    WhichHalf,
}

impl PauseWindow {
    pub(crate) const ALL_DAY: Self = Self { start: 0, end: SECONDS_PER_DAY };

    /// The window between two times, such as `9:00`, `22.30`, `7`, `9am` or `下午2点半`.
    ///
    /// # Errors
    /// An end is not a time, the ends are equal, or they could be in either half of the day.
    pub fn between(start: &str, end: &str) -> Result<Self, WindowError> {
        let parse = |text: &str| {
            let shown = || text.trim().chars().take(MAX_SHOWN_CHARS).collect();
            ClockTime::parse(text).ok_or_else(|| WindowError::NotATime(shown()))
        };
        let (start, end) = seconds_of(parse(start)?, parse(end)?)?;
        if start == end || start % SECONDS_PER_DAY == end {
            return Err(WindowError::EqualEnds);
        }
        Ok(Self { start: start % SECONDS_PER_DAY, end })
    }

    pub(crate) fn contains(self, second_of_day: u32) -> bool {
        if self.start < self.end {
            (self.start..self.end).contains(&second_of_day)
        } else {
            second_of_day >= self.start || second_of_day < self.end
        }
    }

    /// Its start and its end, in seconds from midnight. If it crosses midnight, the end is the smaller.
    pub fn edges(self) -> [u32; 2] {
        [self.start, self.end]
    }
}

impl FromStr for PauseWindow {
    type Err = WindowError;

    fn from_str(text: &str) -> Result<Self, WindowError> {
        let text = with_plain_dash(text);
        if ["all day", "全天"].contains(&&*text) {
            return Ok(Self::ALL_DAY);
        }
        let (start, end) = text.split_once('-').ok_or(WindowError::NotARange)?;
        Self::between(start, end)
    }
}

impl fmt::Display for PauseWindow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", time_label(self.start), time_label(self.end))
    }
}

/// Where only one end says which half of the day it is in, as in `2-6pm`, the shorter window is meant.
fn seconds_of(start: ClockTime, end: ClockTime) -> Result<(u32, u32), WindowError> {
    let (from, to) = (start.second, end.second);
    let is_long = (to + 2 * SECONDS_PER_DAY - from - 1) % SECONDS_PER_DAY >= HALF_A_DAY;
    let other_half = |second| (second + HALF_A_DAY) % SECONDS_PER_DAY;
    match (start.form, end.form) {
        (Form::Worded, _) if end.has_no_half() && is_long => Ok((from, other_half(to))),
        (_, Form::Worded) if start.has_no_half() && is_long => Ok((other_half(from), to)),
        // Few people pause from 2 to 6 at night, or from 9 round to 5.
        (Form::BareHour, Form::BareHour) if to < from || to <= 7 * 3600 => {
            Err(WindowError::WhichHalf)
        }
        _ => Ok((from, to)),
    }
}
