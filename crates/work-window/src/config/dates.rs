//! Reads `extraDaysOff` and `extraWorkdays`.

use std::collections::BTreeSet;

use bridle_config::{Mistake, Refusal, Text, Values, items_of, text};
use chrono::{Datelike, NaiveDate};
use serde_json::Value;

use crate::range::with_plain_dash;

const MAX_DAYS_OF_A_RANGE: i64 = 366;
/// Longer text is no date and no range, and trying each dash in it would take long.
const MAX_BYTES_OF_A_RANGE: usize = 80;

type Range = (NaiveDate, NaiveDate);

pub(super) fn read(value: &Value) -> Result<Value, Refusal> {
    let label = |(first, last): Range| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    };
    Ok(ranges(value)?.into_iter().map(label).collect())
}

/// Every date of a value that has been read.
pub(super) fn all(value: &Value) -> BTreeSet<NaiveDate> {
    let days = |(first, last): Range| first.iter_days().take_while(move |day| *day <= last);
    ranges(value).into_iter().flatten().flat_map(days).collect()
}

pub(super) fn check_apart(Values { all: values, .. }: &Values) -> Result<(), Mistake> {
    let (days_off, workdays) = (all(&values["extraDaysOff"]), all(&values["extraWorkdays"]));
    days_off.intersection(&workdays).next().map_or(Ok(()), |date| {
        let cause = text!("it is in extraDaysOff too", "它同时出现在 extraDaysOff 里");
        Err(Refusal::new(&date.to_string().into(), cause).of("extraWorkdays"))
    })
}

fn ranges(value: &Value) -> Result<Vec<Range>, Refusal> {
    let mut items: Vec<String> = Vec::new();
    for item in items_of(value) {
        let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        match items.last_mut() {
            // The comma of "March 8, 2027" is not that of a list.
            Some(last) if lacks_year(last) => *last += &format!(" {text}"),
            _ => items.push(text),
        }
    }
    let mut ranges = Vec::new();
    for item in &items {
        let several = || item.split_whitespace().map(range).collect::<Result<Vec<_>, _>>().ok();
        let read = range(item).map(|range| vec![range]);
        let read = read.or_else(|cause| several().filter(|all| !all.is_empty()).ok_or(cause));
        ranges.extend(read.map_err(|cause| Refusal::new(&item.as_str().into(), cause))?);
    }
    Ok(ranges)
}

fn lacks_year(item: &str) -> bool {
    let last_words: Vec<_> = item.split_whitespace().rev().take(2).collect();
    matches!(last_words[..], [day, month] if day.len() <= 2 && month.parse::<chrono::Month>().is_ok())
}

fn range(typed: &str) -> Result<Range, Text> {
    // YAML may read an unquoted date as midnight UTC.
    let text = with_plain_dash(typed).replace("t00:00:00.000z", "");
    let text = if text.len() > MAX_BYTES_OF_A_RANGE { "" } else { &text };
    let whole = date(text).map(|date| (date, date));
    let split = |(at, mark): (usize, &str)| {
        let (first, rest) = (date(&text[..at]).ok()?, &text[at + 1..]);
        // After a slash, "8/12" could as well be two days.
        Some((
            first,
            date(rest).ok().or_else(|| shortened_end(first, rest).filter(|_| mark == "-"))?,
        ))
    };
    let (first, last) =
        whole.or_else(|cause| text.match_indices(['-', '/']).find_map(split).ok_or(cause))?;
    match (last - first).num_days() {
        ..0 => Err(text!("it ends before it starts", "结束日期早于开始日期")),
        MAX_DAYS_OF_A_RANGE.. => Err(text!(
            "a range may have {MAX_DAYS_OF_A_RANGE} days at most",
            "一个日期范围最多 {MAX_DAYS_OF_A_RANGE} 天"
        )),
        _ => Ok((first, last)),
    }
}

/// The end of "2027年3月8日至12日" or "2027-03-08 to 04-02".
fn shortened_end(first: NaiveDate, text: &str) -> Option<NaiveDate> {
    match numbers(text)?[..] {
        [day] => first.with_day(day),
        [month, day] => NaiveDate::from_ymd_opt(first.year(), month, day),
        _ => None,
    }
}

fn date(text: &str) -> Result<NaiveDate, Text> {
    let text = text.trim();
    let on = |year: u32, month, day| NaiveDate::from_ymd_opt(year.cast_signed(), month, day);
    let read = match numbers(text).as_deref() {
        Some(&[year @ 1000..=9999, month, day]) => on(year, month, day),
        Some(&[all @ 10_000_000..=99_999_999]) => on(all / 10_000, all / 100 % 100, all % 100),
        // With dots the day always comes first.
        Some(&[day, month, year @ 1000..=9999]) if text.contains('.') => on(year, month, day),
        Some(&[one, other, year @ 1000..=9999]) => {
            match (on(year, one, other), on(year, other, one)) {
                (Some(either), Some(or)) if either != or => {
                    return Err(text!(
                        "it could be {either} or {or}. Put the year first",
                        "它可能是 {either}，也可能是 {or}。请把年份写在最前面"
                    ));
                }
                (either, or) => either.or(or),
            }
        }
        _ => ["%d %B %Y", "%B %d %Y"]
            .iter()
            .find_map(|format| NaiveDate::parse_from_str(text, format).ok())
            .filter(|date| (1000..=9999).contains(&date.year())),
    };
    read.ok_or_else(|| {
        text!(
            "expected a date with its year, such as 2027-03-08, or a range such as 2027-03-08 to 2027-03-12",
            "应为带年份的日期，如 2027-03-08，或日期范围，如 2027-03-08 至 2027-03-12"
        )
    })
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let parts = text.trim().trim_end_matches(['日', '号']).split(['-', '/', '.', '年', '月']);
    parts.map(|part| part.trim().parse().ok()).collect()
}
