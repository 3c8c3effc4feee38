//! Reads `workdays`.

use bridle_config::{Refusal, items_of, text};
use chrono::{Weekday, WeekdaySet};
use serde_json::Value;

use crate::range::with_plain_dash;

const NAMES: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMERALS: [&str; 7] = ["一1", "二2", "三3", "四4", "五5", "六6", "日天7"];
const GROUPS: [(&[&str], &str); 3] = [
    (&["every day", "everyday", "daily", "all days", "all week", "all", "每天", "每日"], " 1-7 "),
    (&["weekdays", "weekday", "workdays", "工作日", "平日"], " 1-5 "),
    (&["weekends", "weekend", "周末"], " 6-7 "),
];

pub(super) fn read(value: &Value) -> Result<Value, Refusal> {
    let mut days = WeekdaySet::EMPTY;
    for item in items_of(value) {
        let typed = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        days = days.union(days_in(&typed).ok_or_else(|| refusal(&item, &typed))?);
    }
    Ok(days.iter(Weekday::Mon).map(|day| day.to_string().to_lowercase()).collect())
}

fn refusal(item: &Value, typed: &str) -> Refusal {
    let cause = if typed.starts_with('0') {
        text!(
            "0 is Sunday to some and Monday to others. Use names, or 1 for Monday to 7 for Sunday",
            "0 既可能指周日，也可能指周一。请写名称，或用 1 到 7 表示周一到周日"
        )
    } else {
        text!(
            "expected days such as mon, Mon-Fri or daily",
            "应为星期，如 周一、周一至周五 或 每天"
        )
    };
    Refusal::new(item, cause)
}

fn days_in(typed: &str) -> Option<WeekdaySet> {
    let mut text = with_plain_dash(typed);
    for (words, range) in GROUPS {
        text = words.iter().fold(text, |text, word| text.replace(word, range));
    }
    text = ["星期", "礼拜", "禮拜", "周", "週", "每", "和", "/", "&", " and ", "."]
        .iter()
        .fold(text, |text, filler| text.replace(filler, " "));
    // Chinese puts no space between its days, as in 周一三五.
    let apart =
        |it: char| if it.is_ascii() && it != '-' { it.to_string() } else { format!(" {it} ") };
    let text: String = text.chars().map(apart).collect();

    let (mut days, mut words) = (WeekdaySet::EMPTY, text.split_whitespace().peekable());
    while let Some(word) = words.next() {
        let mut day = day_named(word)?;
        let last = if words.next_if_eq(&"-").is_some() { day_named(words.next()?)? } else { day };
        while day != last {
            days.insert(day);
            day = day.succ();
        }
        days.insert(last);
    }
    (!days.is_empty()).then_some(days)
}

fn day_named(word: &str) -> Option<Weekday> {
    let is_start_of = |name: &str| word.len() >= 2 && format!("{name}s").starts_with(word);
    let by_name = NAMES.iter().position(|name| is_start_of(name));
    let by_numeral =
        || NUMERALS.iter().position(|all| all.chars().any(|it| it.to_string() == word));
    Weekday::try_from(u8::try_from(by_name.or_else(by_numeral)?).ok()?).ok()
}
