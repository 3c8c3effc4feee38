use bridle_work_window::{Language, Status, parse_instant};
use serde_json::json;

use crate::{beijing, config};

fn status(time: &str, language: Language) -> Status {
    Status::new(&config(json!(null)), beijing(time), beijing(time), Vec::new(), language)
}

#[test]
fn the_report_says_the_same_in_either_language() {
    let report = |time| {
        [Language::English, Language::Chinese]
            .map(|language| status(time, language).report(language))
    };
    insta::assert_snapshot!(
        [report("2026-12-31 15:00:00"), report("2025-10-06 10:00:00")].concat().join("\n\n")
    );
}

#[test]
fn an_unknown_year_says_that_it_falls_back_to_weekdays() {
    let calendar = status("2031-10-01 10:00:00", Language::English).calendar;
    assert_eq!(calendar, "The holidays of 2031 are not known, so only the day of the week counts.");
}

#[test]
fn an_instant_needs_an_offset() {
    for text in ["2026-12-28T09:00:00+08:00", "2026-12-28T09:00:00 08:00", "2026-12-28 01:00:00Z"] {
        assert_eq!(parse_instant(text), Ok(beijing("2026-12-28 09:00:00")), "{text}");
    }
    for text in ["2026-12-28T09:00:00", "2026-12-28 09:00", "tomorrow", ""] {
        assert!(parse_instant(text).is_err(), "{text}");
    }
}
