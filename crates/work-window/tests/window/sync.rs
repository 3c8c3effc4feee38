use std::path::Path;

use bridle_work_window::{Calendar, Day, HolidaySync, Reply, Request, StoreError};
use serde_json::{Value, json};

use crate::{beijing, config};

const YEAR_2028: &str = r#"{"days":[
    {"name":"元旦","date":"2027-12-31","isOffDay":true},
    {"name":"元旦","date":"2028-01-01","isOffDay":true},
    {"name":"元旦","date":"2028-01-08","isOffDay":false}]}"#;

fn sync(url: &str, folder: &Path) -> HolidaySync {
    HolidaySync::new(&config(json!({ "holidayApiUrl": url })), folder)
}

fn urls(template: &str, now: &str) -> Vec<String> {
    sync(template, Path::new(""))
        .due(&Calendar::china(), beijing(now))
        .into_iter()
        .map(|due| due.url)
        .collect()
}

fn request_2028(sync: &HolidaySync) -> Request {
    sync.due(&Calendar::default(), beijing("2028-01-01 10:00:00")).remove(0)
}

fn answered(status: u16, body: &str) -> Reply {
    Reply::Answered { status, body: body.to_owned() }
}

#[test]
fn next_year_is_fetched_from_november() {
    assert_eq!(
        urls("http://h.test/{year}.json", "2026-10-31 23:59:59"),
        ["http://h.test/2026.json"]
    );
    assert_eq!(
        urls("http://h.test/{year}", "2026-11-01 00:00:00"),
        ["http://h.test/2026", "http://h.test/2027"]
    );
}

#[test]
fn an_address_with_no_placeholder_gets_the_year_or_names_its_own() {
    assert_eq!(
        urls("http://h.test/api/?key=1", "2026-06-01 00:00:00"),
        ["http://h.test/api/year/2026?key=1"]
    );
    assert_eq!(urls("http://h.test:8080", "2026-06-01 00:00:00"), ["http://h.test:8080/year/2026"]);
    assert_eq!(
        urls("http://h.test/year/2026/", "2026-12-01 00:00:00"),
        ["http://h.test/year/2026/"]
    );
}

#[test]
fn nothing_is_due_with_sync_off_or_no_calendar() {
    for json in [json!({ "holidaySync": false }), json!({ "calendar": "none" })] {
        assert_eq!(
            HolidaySync::new(&config(json), "")
                .due(&Calendar::china(), beijing("2026-12-28 10:00:00")),
            []
        );
    }
}

#[test]
fn a_download_is_fresh_until_it_expires_or_lies_in_the_future() {
    let sync = sync("http://h.test/{year}", Path::new(""));
    let mut calendar = Calendar::china();
    calendar.insert(
        request_2028(&sync).read(answered(200, YEAR_2028), beijing("2028-01-01 10:00:00")).unwrap(),
    );
    for (time, due) in [("21:59:59", 0), ("22:00:00", 1), ("09:55:00", 0), ("09:54:59", 1)] {
        assert_eq!(
            sync.due(&calendar, beijing(&format!("2028-01-01 {time}"))).len(),
            due,
            "{time}"
        );
    }
}

#[test]
fn only_failures_that_may_pass_are_tried_again() {
    let sync = sync("http://h.test/{year}.json", Path::new(""));
    let delays = |reply: Reply| {
        let error = request_2028(&sync).read(reply, beijing("2028-01-01 10:00:00")).unwrap_err();
        let tries =
            std::iter::successors(Some(request_2028(&sync)), |failed| sync.retry(failed, &error));
        tries.map(|request| request.delay_ms).collect::<Vec<_>>()
    };
    for reply in [Reply::TimedOut, answered(503, ""), answered(200, r#"{"code":-1}"#)] {
        assert_eq!(delays(reply), [0, 500, 1000]);
    }
    for reply in [
        answered(403, ""),
        answered(404, ""),
        answered(429, ""),
        answered(200, r#"{"code":429}"#),
        Reply::TooLarge,
    ] {
        assert_eq!(delays(reply), [0]);
    }
}

#[test]
fn the_cache_keeps_a_year_with_its_previous_december() {
    let folder = tempfile::tempdir().unwrap();
    let sync = sync("http://h.test/{year}", folder.path());
    let year =
        request_2028(&sync).read(answered(200, YEAR_2028), beijing("2028-01-01 10:00:00")).unwrap();
    sync.save(&year).unwrap();
    insta::assert_snapshot!(
        fs_err::read_to_string(folder.path().join("holidays-2028.json")).unwrap()
    );

    let mut calendar = Calendar::china();
    assert!(sync.load_cache(&mut calendar).is_empty());
    assert_eq!(calendar.year(2028), Some(&year));
    assert_eq!(calendar.day("2027-12-31".parse().unwrap()), Some(&Day::Off("元旦".into())));
}

fn earlier_cache() -> Value {
    json!({ "version": 1, "year": 2028, "fetchedAt": "2020-10-30T10:26:40.609Z", "holidays": {
        "10-02": { "name": "国庆节", "type": "holiday", "isHoliday": false, "date": "2028-10-02", "rest": null },
        "10-08": { "holiday": false },
    }})
}

#[test]
fn an_expired_cache_of_the_earlier_plugin_is_used() {
    let folder = tempfile::tempdir().unwrap();
    fs_err::write(
        folder.path().join("holidays-2028.json"),
        format!("\u{feff}{:#}\r\n", earlier_cache()),
    )
    .unwrap();
    let mut calendar = Calendar::china();
    assert!(sync("http://h.test", folder.path()).load_cache(&mut calendar).is_empty());
    let days = Vec::from_iter(calendar.year(2028).unwrap().days.values());
    assert_eq!(days, [&Day::Off("国庆节".into()), &Day::MakeUp(String::new())]);
}

#[test]
fn a_damaged_cache_is_reported_and_kept() {
    let whole = earlier_cache().to_string();
    for damaged in [
        whole[..40].to_owned(),
        whole.replace("2028-10-02", "2028-10-03"),
        whole.replace(":2028", ":2029"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let sync = sync("http://h.test", folder.path());
        fs_err::write(folder.path().join("holidays-2028.json"), &damaged).unwrap();
        let mut calendar = Calendar::china();
        assert!(matches!(sync.load_cache(&mut calendar)[..], [(2028, StoreError::Damaged { .. })]));
        assert_eq!(calendar, Calendar::china());

        sync.save(
            &request_2028(&sync)
                .read(answered(200, YEAR_2028), beijing("2028-01-01 10:00:00"))
                .unwrap(),
        )
        .unwrap();
        assert_eq!(
            fs_err::read_to_string(folder.path().join("holidays-2028.json.damaged-1")).unwrap(),
            damaged
        );
        assert!(sync.load_cache(&mut calendar).is_empty());
    }
}
