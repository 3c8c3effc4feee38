use bridle_work_window::{Calendar, Instant, PauseWindow, Reason, Schedule};
use chrono::{TimeDelta, Weekday, WeekdaySet};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::{beijing, config};

fn utc(time: &str) -> Instant {
    format!("{time}Z").parse().unwrap()
}

fn daily(zone: &str, window: &str) -> Schedule {
    let mut schedule = Schedule::new(zone.parse().unwrap(), [window.parse().unwrap()]);
    schedule.workdays = WeekdaySet::ALL;
    schedule
}

fn changes(schedule: &Schedule, from: &str, count: usize) -> Vec<String> {
    let all =
        std::iter::successors(schedule.next_change(utc(from)), |at| schedule.next_change(*at));
    all.take(count).map(|at| at.naive_utc().to_string()).collect()
}

#[test]
fn a_window_includes_its_start_and_not_its_end() {
    let schedule = config(json!(null)).schedule;
    assert_eq!(schedule.reason_at(beijing("2026-12-26 10:00:00")), Reason::RestDay);
    for (time, paused) in
        [("08:59:59.999", false), ("09:00:00", true), ("11:59:59.999", true), ("12:00:00", false)]
    {
        assert_eq!(schedule.is_paused(beijing(&format!("2026-12-28 {time}"))), paused, "{time}");
    }
    assert_eq!(
        schedule.next_change(beijing("2026-12-28 11:59:59.999")),
        Some(beijing("2026-12-28 12:00:00"))
    );
}

#[test]
fn deepseek_peak_frees_holidays_and_make_up_weekends() {
    let schedule = config(json!({ "preset": "deepseek-peak" })).schedule;
    for day in ["2026-10-10", "2027-01-01", "2027-01-31"] {
        assert!(!schedule.is_paused(beijing(&format!("{day} 10:00:00"))), "{day}");
    }
    assert_eq!(
        schedule.next_change(beijing("2027-02-04 18:00:00")),
        Some(beijing("2027-02-15 09:00:00"))
    );
}

#[test]
fn make_up_days_are_workdays_without_the_preset() {
    let schedule = config(json!({})).schedule;
    assert!(schedule.is_paused(beijing("2026-10-10 10:00:00")));
    assert_eq!(
        schedule.next_change(beijing("2027-02-04 18:00:00")),
        Some(beijing("2027-02-14 09:00:00"))
    );
}

#[test]
fn own_dates_outrank_the_calendar_and_the_week() {
    let schedule =
        config(json!({ "extraDaysOff": ["2026-12-28"], "extraWorkdays": ["2027-01-01"] })).schedule;
    assert_eq!(schedule.reason_at(beijing("2026-12-28 10:00:00")), Reason::ExtraDayOff);
    assert!(schedule.is_paused(beijing("2027-01-01 10:00:00")));

    let once =
        config(json!({ "workdays": [], "calendar": "none", "extraWorkdays": ["2030-06-01"] }))
            .schedule;
    assert_eq!(
        once.next_change(beijing("2026-12-28 10:00:00")),
        Some(beijing("2030-06-01 09:00:00"))
    );
}

#[test]
fn each_side_of_midnight_is_judged_by_its_own_day() {
    let schedule = config(json!({ "pauseWindows": "22:00-02:00" })).schedule;
    assert_eq!(
        schedule.next_change(beijing("2026-12-25 23:00:00")),
        Some(beijing("2026-12-26 00:00:00"))
    );
    assert_eq!(
        schedule.next_change(beijing("2026-12-26 01:00:00")),
        Some(beijing("2026-12-28 00:00:00"))
    );
    assert_eq!(
        schedule.next_change(beijing("2026-12-28 23:00:00")),
        Some(beijing("2026-12-29 02:00:00"))
    );
}

#[test]
fn windows_that_touch_or_overlap_are_one_pause() {
    let schedule =
        config(json!({ "pauseWindows": ["10:00-12:00", "9:00-11:00", "12:00-13:00"] })).schedule;
    let pause = schedule.pauses_after(beijing("2026-12-28 09:30:00")).next().unwrap();
    assert_eq!(
        (pause.start, pause.end),
        (beijing("2026-12-29 09:00:00"), Some(beijing("2026-12-29 13:00:00")))
    );
}

#[test]
fn a_state_that_never_changes_has_no_next_change() {
    let now = beijing("2026-12-28 10:00:00");
    assert_eq!(config(json!({ "pauseWindows": [] })).schedule.next_change(now), None);
    assert_eq!(daily("UTC", "0:00-24:00").next_change(now), None);
    assert_eq!(daily("UTC", "0:00-24:00").pauses_after(now).count(), 0);
}

#[test]
fn skipped_and_repeated_times_follow_the_wall_clock() {
    // New York skips 02:00 to 03:00 on 14 March 2027 (07:00 UTC), and repeats 01:00 to 02:00 on 7 November.
    let starts_in_the_gap = daily("America/New_York", "2:30-4:00");
    assert_eq!(
        changes(&starts_in_the_gap, "2027-03-14 00:00:00", 2),
        ["2027-03-14 07:00:00", "2027-03-14 08:00:00"]
    );
    let inside_the_gap = daily("America/New_York", "2:10-2:50");
    assert_eq!(changes(&inside_the_gap, "2027-03-14 00:00:00", 1), ["2027-03-15 06:10:00"]);
    assert_eq!(
        changes(&daily("America/New_York", "1:15-1:45"), "2027-11-07 00:00:00", 4),
        [
            "2027-11-07 05:15:00",
            "2027-11-07 05:45:00",
            "2027-11-07 06:15:00",
            "2027-11-07 06:45:00"
        ]
    );
}

/// Zones with a day on which their clocks change: by half an hour, by two, at midnight, or by a whole day.
const AWKWARD: [(&str, &str); 12] = [
    ("Asia/Shanghai", "2027-02-04"),
    ("America/Los_Angeles", "2027-03-14"),
    ("America/Los_Angeles", "2027-11-07"),
    ("Europe/Dublin", "2026-10-25"),
    ("Australia/Lord_Howe", "2027-04-03"),
    ("Australia/Lord_Howe", "2026-10-03"),
    ("Antarctica/Troll", "2027-03-28"),
    ("Antarctica/Troll", "2026-10-25"),
    ("America/Santiago", "2027-04-04"),
    ("America/Havana", "2027-03-14"),
    ("Pacific/Chatham", "2026-09-26"),
    ("Pacific/Apia", "2011-12-30"),
];

fn any_window() -> impl Strategy<Value = PauseWindow> {
    // Clocks change at night, so that is where most edges should be.
    let time = || {
        prop_oneof![0..240, 1380..=1440, 0..=1440]
            .prop_map(|at: i32| format!("{}:{:02}", at / 60, at % 60))
    };
    (time(), time())
        .prop_filter_map("equal ends", |(start, end)| PauseWindow::between(&start, &end).ok())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn the_next_change_is_the_first_that_a_scan_finds(
        (zone, day) in prop::sample::select(&AWKWARD[..]),
        windows in prop::collection::vec(any_window(), 1..4),
        days_off in prop::collection::vec(0..7u8, 0..5),
        holidays: bool,
        minutes_before in 0..1440i64,
    ) {
        let mut schedule = Schedule::new(zone.parse().unwrap(), windows);
        let days_off = days_off.into_iter().map(|day| Weekday::try_from(day).unwrap()).collect();
        schedule.workdays = WeekdaySet::ALL.difference(days_off);
        schedule.calendar = holidays.then(Calendar::china);

        let start = utc(&format!("{day} 00:00:00")) - TimeDelta::minutes(minutes_before);
        let minutes: Vec<_> = (0..3 * 1440).map(|minute| start + TimeDelta::minutes(minute)).collect();
        let paused: Vec<_> = minutes.iter().map(|at| schedule.is_paused(*at)).collect();
        let scanned: Vec<_> = (1..minutes.len()).filter(|at| paused[*at] != paused[at - 1]).map(|at| minutes[at]).collect();
        let computed: Vec<_> = std::iter::successors(schedule.next_change(start), |at| schedule.next_change(*at))
            .take_while(|at| Some(at) <= minutes.last())
            .collect();
        prop_assert_eq!(computed, scanned);
    }
}
