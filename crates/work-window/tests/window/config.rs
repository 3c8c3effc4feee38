use std::time::Duration;

use bridle_work_window::Config;
use serde_json::{Value, json};

use crate::config;

fn windows(value: Value) -> String {
    let windows = config(json!({ "pauseWindows": value })).schedule.windows;
    windows.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn null_means_the_defaults() {
    let defaults = config(json!(null));
    assert_eq!(config(json!({ "policyText": null, "timeZone": null })), defaults);
    assert_eq!(defaults.schedule.zone.to_string(), "Asia/Hong_Kong");
    assert_eq!(windows(json!(null)), "09:00-12:00 14:00-18:00");
    assert_eq!(defaults.holiday_api_url, "https://timor.tech/api/holiday/year/{year}");
    assert_eq!(
        (defaults.cache_ttl, defaults.holiday_timeout),
        (Duration::from_hours(12), Duration::from_secs(15))
    );
    assert_eq!((defaults.holiday_retries, defaults.confirm_timeout), (2, Duration::from_mins(10)));
    assert!(defaults.holiday_sync && defaults.confirm_during_pause && defaults.providers.is_none());
}

#[test]
fn windows_are_read_as_people_type_them() {
    for typed in [
        "9:00-12:00",
        " 09:00 – 12:00 ",
        "9：00～12：00",
        "９：００－１２：００",
        "9:00~12:00:00",
        "9:00——12:00",
        "9:00至12:00",
    ] {
        assert_eq!(windows(json!(typed)), "09:00-12:00", "{typed}");
    }
    assert_eq!(
        windows(json!([{ "start": " 9：30:15", "end": "24:00" }, "24:00-1:00"])),
        "09:30:15-24:00 00:00-01:00"
    );
    assert_eq!(windows(json!(["9:00-12:00，14:00-18:00"])), "09:00-12:00 14:00-18:00");
    assert_eq!(windows(json!([])), "");
}

#[test]
fn zones_days_and_dates_are_read_as_people_type_them() {
    for (typed, zone) in [
        ("asia/shanghai ", "Asia/Shanghai"),
        ("PRC", "PRC"),
        ("+05:30", "UTC+05:30"),
        ("-03", "UTC-03:00"),
    ] {
        assert_eq!(config(json!({ "timeZone": typed })).schedule.zone.to_string(), zone);
    }
    assert_eq!(
        config(json!({ "workdays": ["Monday", "TUE", "周三、星期天"] })),
        config(json!({ "workdays": ["mon", "tue", "wed", "sun"] }))
    );
    for typed in ["2027/3/8", "2027.03.08", "2027年3月8日", "2027-03-08T00:00:00.000Z"] {
        assert_eq!(
            config(json!({ "extraDaysOff": typed })),
            config(json!({ "extraDaysOff": ["2027-03-08"] }))
        );
    }
}

#[test]
fn keys_outrank_the_preset_and_unknown_ones_are_listed() {
    let read = config(json!({ "preset": "deepseek-peak", "providers": "mine", "pauseWindow": [] }));
    assert_eq!(read.schedule.zone.to_string(), "Asia/Shanghai");
    assert_eq!(read.providers.unwrap(), ["mine"]);
    assert_eq!(read.unknown_keys, ["pauseWindow"]);
}

#[test]
fn the_policy_states_the_schedule_unless_it_is_replaced() {
    insta::assert_snapshot!(
        config(json!({ "preset": "deepseek-peak", "extraDaysOff": "2027-03-08" })).policy_text
    );
    assert_eq!(config(json!({ "policyText": "" })).policy_text, "");
    assert_eq!(config(json!({ "pauseWindows": [] })).policy_text, "");
}

#[test]
fn a_bad_value_names_its_key_and_what_is_allowed() {
    let bad = [
        json!("on"),
        json!({ "preset": "peak" }),
        json!({ "timeZone": "Asia/Beijing" }),
        json!({ "pauseWindows": ["9:00-12:00", "14:00-24:01"] }),
        json!({ "pauseWindows": "9-12" }),
        json!({ "pauseWindows": "" }),
        json!({ "pauseWindows": ["9:00-09:00"] }),
        json!({ "pauseWindows": [{ "start": 540, "end": "12:00" }] }),
        json!({ "pauseWindows": vec!["9:00-12:00"; 101] }),
        json!({ "workdays": ["mon", 2] }),
        json!({ "calendar": "japan" }),
        json!({ "extraDaysOff": ["03/08/27"] }),
        json!({ "extraDaysOff": ["2027-03-08"], "extraWorkdays": ["2027-03-08"] }),
        json!({ "providers": [] }),
        json!({ "holidaySync": "no" }),
        json!({ "holidayApiUrl": "example.test/{year}" }),
        json!({ "cacheTtlHours": 0.5 }),
        json!({ "holidayTimeoutMs": "15000" }),
        json!({ "holidayRetries": 11 }),
        json!({ "cacheDir": " " }),
        json!({ "confirmTimeoutMs": 999 }),
        json!({ "wakeNotice": "" }),
        json!({ "policyText": 1 }),
    ];
    insta::assert_snapshot!(
        bad.map(|json| Config::from_json(&json).unwrap_err().to_string()).join("\n")
    );
}
