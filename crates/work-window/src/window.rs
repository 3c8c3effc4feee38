//! A daily span of wall-clock time, read as people type it.

use std::{fmt, str::FromStr};

pub(crate) const SECONDS_PER_DAY: u32 = 86_400;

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
    #[error("a window is two times with a dash between them")]
    NotARange,
    /// One end is not a time of day.
    #[error("{0:?} is not a time from 0:00 to 24:00")]
    NotATime(String),
    /// Equal ends could mean no time or the whole day.
    #[error("its ends are equal; the whole day is 00:00-24:00")]
    EqualEnds,
}

impl PauseWindow {
    pub(crate) const DEEPSEEK_PEAK: [Self; 2] =
        [Self { start: 9 * 3600, end: 12 * 3600 }, Self { start: 14 * 3600, end: 18 * 3600 }];

    /// The window between two times, each `H:MM` or `H:MM:SS`.
    ///
    /// # Errors
    /// An end is not a time, or the ends are equal.
    pub fn between(start: &str, end: &str) -> Result<Self, WindowError> {
        let (start, end) = (parse_time(start)?, parse_time(end)?);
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

    pub(crate) fn edges(self) -> [u32; 2] {
        [self.start, self.end]
    }
}

impl FromStr for PauseWindow {
    type Err = WindowError;

    fn from_str(text: &str) -> Result<Self, WindowError> {
        const DASHES: [char; 10] = ['-', '‐', '–', '—', '−', '~', '〜', '至', '到', '→'];
        let text = half_width(text);
        let (start, end) = text.split_once(DASHES).ok_or(WindowError::NotARange)?;
        // A Chinese keyboard types its dash as two.
        Self::between(start, end.trim_start_matches(DASHES))
    }
}

impl fmt::Display for PauseWindow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", time_label(self.start), time_label(self.end))
    }
}

/// `HH:MM`, with seconds only when there are some.
pub(crate) fn time_label(second_of_day: u32) -> String {
    let (hour, minute) = (second_of_day / 3600, second_of_day / 60 % 60);
    match second_of_day % 60 {
        0 => format!("{hour:02}:{minute:02}"),
        second => format!("{hour:02}:{minute:02}:{second:02}"),
    }
}

/// Turns the full-width digits and punctuation of Chinese input methods into ASCII.
pub(crate) fn half_width(text: &str) -> String {
    let narrow = |wide| match wide {
        '！'..='～' => char::from_u32(u32::from(wide) - 0xFEE0).unwrap_or(wide),
        _ => wide,
    };
    text.chars().map(narrow).collect()
}

fn parse_time(text: &str) -> Result<u32, WindowError> {
    let number = |digits: &str, shortest: usize, limit: u32| {
        let well_formed = (shortest..=2).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse::<u32>().ok().filter(|value| well_formed && *value <= limit)
    };
    let seconds = |hour, minute, second| {
        Some(number(hour, 1, 24)? * 3600 + number(minute, 2, 59)? * 60 + number(second, 2, 59)?)
    };
    let narrow = half_width(text);
    let parsed = match narrow.split(':').map(str::trim).collect::<Vec<_>>()[..] {
        [hour, minute] => seconds(hour, minute, "00"),
        [hour, minute, second] => seconds(hour, minute, second),
        _ => None,
    };
    parsed
        .filter(|time| *time <= SECONDS_PER_DAY)
        .ok_or_else(|| WindowError::NotATime(text.trim().to_owned()))
}
