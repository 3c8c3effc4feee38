//! A time of day, read as people type it.

use bridle_config::half_width;

pub(crate) const SECONDS_PER_DAY: u32 = 86_400;
pub(crate) const HALF_A_DAY: u32 = SECONDS_PER_DAY / 2;

/// The words for parts of the day, each with the first of the twelve hours that it can mean. So
/// 晚上1点 is 25:00, which is 01:00.
const PARTS_OF_THE_DAY: [(&str, u32); 17] = [
    ("am", 0),
    ("a.m.", 0),
    ("pm", 12),
    ("p.m.", 12),
    ("凌晨", 0),
    ("早上", 1),
    ("早晨", 1),
    ("上午", 1),
    ("早", 1),
    ("中午", 10),
    ("下午", 12),
    ("傍晚", 12),
    ("晚上", 17),
    ("夜里", 18),
    ("夜间", 18),
    ("半夜", 18),
    ("晚", 17),
];

#[derive(Debug, Clone, Copy)]
pub(crate) struct ClockTime {
    /// From midnight, as a 24-hour clock would have it.
    pub(crate) second: u32,
    pub(crate) form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// A word such as `pm` says which half of the day it is in.
    Worded,
    /// Only a 24-hour clock shows it: `14`, `09:00` or `0:30`.
    Plain,
    /// Either clock could show it: `9:00`.
    Either,
    /// Either clock could show it, and it has no minutes, which is rare for a 24-hour clock: `9`.
    BareHour,
}

impl ClockTime {
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let text = half_width(typed).to_lowercase();
        let text = text.trim().trim_start_matches("次日").trim_start_matches("第二天").trim();
        let text = match text {
            "noon" | "12 noon" | "中午" => "12pm",
            "midnight" | "12 midnight" | "午夜" => "12am",
            other => other,
        };
        let worded = PARTS_OF_THE_DAY.iter().find_map(|&(word, first)| {
            Some((text.strip_prefix(word).or(text.strip_suffix(word))?, Some(first)))
        });
        let (digits, first_hour) = worded.unwrap_or((text, None));
        let (hour, rest) = numbers(digits.trim())?;
        let (hour, form) = match (first_hour, hour) {
            (Some(first), hour) => {
                let meant = (first..first + 12).find(|it| it % 12 == hour % 12)?;
                // 14pm is clear enough, and 14am is not.
                if hour > 12 && meant != hour {
                    return None;
                }
                (meant % 24, Form::Worded)
            }
            (None, 1..=12) if digits.starts_with('0') => (hour, Form::Plain),
            (None, 1..=12) if rest.is_none() => (hour, Form::BareHour),
            (None, 1..=12) => (hour, Form::Either),
            (None, _) => (hour, Form::Plain),
        };
        let second = hour * 3600 + rest.unwrap_or(0);
        (second <= SECONDS_PER_DAY).then_some(Self { second, form })
    }

    pub(crate) fn has_no_half(self) -> bool {
        matches!(self.form, Form::Either | Form::BareHour)
    }
}

/// The hour, and the seconds past it if any minutes were typed.
fn numbers(text: &str) -> Option<(u32, Option<u32>)> {
    let number = |digits: &str, shortest: usize, most: u32| {
        let is_digits =
            (shortest..=2).contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_digit());
        digits.parse::<u32>().ok().filter(|value| is_digits && *value <= most)
    };
    let text = text.replace('半', "30");
    let text = text.trim_end_matches(['h', '点', '點', '时', '時', '分', '整', ' ']);
    let mut parts: Vec<_> =
        text.split([':', '.', 'h', '点', '點', '时', '時']).map(str::trim).collect();
    if let [all] = parts[..]
        && all.len() == 4
    {
        parts = <[&str; 2]>::from(all.split_at_checked(2)?).into();
    }
    let rest = match parts[1..] {
        [] => None,
        [minute] => Some(number(minute, 2, 59)? * 60),
        [minute, second] => Some(number(minute, 2, 59)? * 60 + number(second, 2, 59)?),
        _ => return None,
    };
    Some((number(parts[0], 1, 24)?, rest))
}

/// `HH:MM`, with seconds only when there are some.
pub(crate) fn time_label(second_of_day: u32) -> String {
    let (hour, minute) = (second_of_day / 3600, second_of_day / 60 % 60);
    match second_of_day % 60 {
        0 => format!("{hour:02}:{minute:02}"),
        second => format!("{hour:02}:{minute:02}:{second:02}"),
    }
}
