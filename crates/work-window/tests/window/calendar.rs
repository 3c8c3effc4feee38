use std::{collections::BTreeMap, path::Path};

use bridle_work_window::{Calendar, Day, HolidayYear, ReplyError};
use chrono::{Datelike, NaiveDate};
use serde_json::{Value, json};

use crate::{beijing, config};

#[test]
fn the_built_in_years_have_the_official_counts() {
    let calendar = Calendar::china();
    for (year, off, make_up) in [(2024, 28, 8), (2025, 28, 5), (2026, 33, 6), (2027, 29, 5)] {
        let days = &calendar.year(year).unwrap().days;
        let days_off = days.values().filter(|day| matches!(day, Day::Off(_))).count();
        assert_eq!((days_off, days.len() - days_off), (off, make_up), "{year}");
    }
}

/// Runs where a copy of holiday-cn lies beside the repository.
#[test]
#[expect(clippy::print_stderr, reason = "a skipped corpus must be said aloud")]
fn every_built_in_day_agrees_with_its_source() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/holidays");
    if !folder.exists() {
        return eprintln!("skipped: no corpus");
    }
    let schedule = config(json!(null)).schedule;
    let mut is_off = BTreeMap::new();
    for year in 2024..=2027 {
        let text = fs_err::read_to_string(folder.join(format!("{year}.json"))).unwrap();
        assert_eq!(Calendar::china().year(year), Some(&HolidayYear::parse(year, &text).unwrap()));
        for day in serde_json::from_str::<Value>(&text).unwrap()["days"].as_array().unwrap() {
            is_off.insert(day["date"].as_str().unwrap().to_owned(), day["isOffDay"] == true);
        }
    }
    for date in NaiveDate::from_ymd_opt(2024, 1, 1).unwrap().iter_days().take(1461) {
        let off = is_off
            .get(&date.to_string())
            .copied()
            .unwrap_or(date.weekday().number_from_monday() > 5);
        assert_eq!(schedule.is_paused(beijing(&format!("{date} 10:00:00"))), !off, "{date}");
    }
}

#[test]
fn both_formats_give_the_same_year() {
    let timor = r#"{"code":0,"holiday":{
        "01-03":{"holiday":true,"name":"元旦","wage":3,"date":"2028-01-03","rest":85},
        "01-08":{"holiday":false,"name":"元旦","after":true}}}"#;
    let holiday_cn = r#"{"year":2028,"papers":["x"],"days":[
        {"name":"元旦","date":"2028-01-03","isOffDay":true},{"name":"元旦","date":"2028-01-08","isOffDay":false}]}"#;
    let year = HolidayYear::parse(2028, timor).unwrap();
    assert_eq!(
        Vec::from_iter(year.days.values()),
        [&Day::Off("元旦".into()), &Day::MakeUp("元旦".into())]
    );
    assert_eq!(HolidayYear::parse(2028, &format!("\u{feff}{holiday_cn}\r\n")), Ok(year));
}

#[test]
fn a_reply_with_no_usable_year_is_refused() {
    let parse = |text| HolidayYear::parse(2028, text).unwrap_err();
    assert_eq!(parse(r#"{"code":0,"holiday":{}}"#), ReplyError::Unpublished);
    assert_eq!(parse(r#"{"year":2028,"papers":[],"days":[]}"#), ReplyError::Unpublished);
    assert_eq!(parse(r#"{"code":-1}"#), ReplyError::Service(-1));
    assert!(matches!(
        parse(r#"{"days":[{"name":"","date":"2026-01-01","isOffDay":true}]}"#),
        ReplyError::OtherYear(_)
    ));
    for text in [
        "<html>",
        "",
        "{}",
        r#"{"holiday":{"02-30":{"holiday":true}}}"#,
        r#"{"holiday":{"01-01":{}}}"#,
    ] {
        assert!(matches!(parse(text), ReplyError::Malformed(_)), "{text}");
    }
}
