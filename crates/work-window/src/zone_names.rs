//! The names and offsets by which people mean a time zone.

use bridle_config::half_width;
use chrono::FixedOffset;
use chrono_tz::{TZ_VARIANTS, Tz};

/// What people call a zone, where the zone database has no such name.
const OTHER_NAMES: [(&[&str], Tz); 8] = [
    (
        &["beijing", "peking", "china", "china_standard", "北京", "上海", "中国", "中国标准"],
        Tz::Asia__Shanghai,
    ),
    (&["香港"], Tz::Asia__Hong_Kong),
    (&["台北"], Tz::Asia__Taipei),
    (&["新加坡"], Tz::Asia__Singapore),
    (&["东京"], Tz::Asia__Tokyo),
    (&["柏林"], Tz::Europe__Berlin),
    (&["伦敦"], Tz::Europe__London),
    (&["纽约"], Tz::America__New_York),
];

/// Some zones' names end in these words, which must not be taken for cities.
const NO_CITIES: [&str; 9] =
    ["act", "center", "central", "east", "eastern", "mountain", "north", "south", "west"];

/// A zone's name or its city, in any letter case.
pub(crate) fn named(typed: &str) -> Option<Tz> {
    let text = half_width(typed).to_lowercase();
    // Windows lists a zone as "(UTC+01:00) Amsterdam, Berlin", and the offset is that of winter alone.
    let text = text
        .split_once(')')
        .map_or(&*text, |(_, cities)| cities.split(',').next().unwrap_or(cities));
    let words = text.trim().trim_end_matches("时间").trim_end_matches(" time").split_whitespace();
    let name = words.collect::<Vec<_>>().join("_").replace("_/", "/").replace("/_", "/");
    let find = |fits: &dyn Fn(&str) -> bool| {
        TZ_VARIANTS.iter().copied().find(|zone| fits(&zone.name().to_lowercase()))
    };
    let city = name.strip_prefix("asia/").unwrap_or(&name);
    let by_other_name =
        || OTHER_NAMES.iter().find(|(names, _)| names.contains(&city)).map(|it| it.1);
    // Etc/GMT+8 is eight hours behind, so it must never be taken for GMT+8.
    let is_in_city = |full: &str| !full.starts_with("etc/") && full.ends_with(&format!("/{name}"));
    find(&|full| full == name)
        .or_else(by_other_name)
        .or_else(|| find(&is_in_city).filter(|_| !NO_CITIES.contains(&&*name)))
}

/// `+08:00`, `+0800`, `+8` or `+5.5`, also after `UTC` or `GMT`; or `东八区`.
pub(crate) fn offset(typed: &str) -> Option<FixedOffset> {
    let text =
        half_width(typed).to_lowercase().replace([' ', '(', ')'], "").replace(['−', '–'], "-");
    let text = text.trim().trim_start_matches("utc").trim_start_matches("gmt");
    let (sign, digits) = match text.split_at_checked(text.chars().next()?.len_utf8())? {
        ("+" | "东", digits) => (1, digits),
        ("-" | "西", digits) => (-1, digits),
        _ => return None,
    };
    let digits = digits.trim_end_matches('区');
    let numerals = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"];
    if let Some(hours) = (1..).zip(numerals).find(|(_, numeral)| *numeral == digits) {
        return FixedOffset::east_opt(sign * hours.0 * 3600);
    }
    let (hours, minutes) = match digits.split_once([':', '.']) {
        Some((hours, "5")) if digits.contains('.') => (hours, "30"),
        Some((hours, "75")) if digits.contains('.') => (hours, "45"),
        Some(both) => both,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "00"),
    };
    let is_digits = format!("{hours}{minutes}").bytes().all(|byte| byte.is_ascii_digit());
    let hours = hours.parse::<i32>().ok().filter(|hours| is_digits && *hours <= 14)?;
    let minutes = minutes.parse::<i32>().ok().filter(|it| minutes.len() == 2 && *it < 60)?;
    FixedOffset::east_opt(sign * (hours * 3600 + minutes * 60))
}
