use std::time::Duration;

use bridle_work_window::Config;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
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

/// The clean spelling of a value, which must read as itself.
fn clean(key: &str, value: Value) -> String {
    let read =
        |value: &Value| Config::table().read(&json!({ key: value })).unwrap().all[key].clone();
    let clean = read(&value);
    assert_eq!(read(&clean), clean);
    assert_eq!(config(json!({ key: clean })), config(json!({ key: value })));
    let items = bridle_config::items_of(&clean);
    Vec::from_iter(items.iter().filter_map(Value::as_str)).join(" ")
}

fn all_read_as(key: &str, cases: Value) {
    for (meant, spellings) in cases.as_object().unwrap() {
        for typed in spellings.as_array().unwrap() {
            assert_eq!(clean(key, typed.clone()), *meant, "{typed}");
        }
    }
}

#[test]
fn hours_are_read_on_either_clock() {
    all_read_as(
        "pauseWindows",
        json!({
            "09:00-12:00": ["9-12", "9am-12pm", "9 AM to noon", "from 9 a.m. until 12", "0900-1200", "9h-12h",
                "上午9点到12点", "9点至中午12点", { "Start": 9, "END": 12 }],
            "22:00-07:00": ["22.00-07.00", "22-7", "10pm-7am", "10-7am", "晚上10点到7点", "晚10点-次日早7点", "22h00 - 7h00"],
            "14:30-18:00": ["2:30-6pm", "下午2点半到6点", "14点30分-18点", "2:30 pm - 6 pm"],
            "09:00-17:00": ["9-5pm", "9am-5"],
            "09:00-05:00": ["9:00-5:00", "09-05"],
            "20:00-00:00": ["8pm-midnight", "8pm-12am", "晚上8点-晚上12点"],
            "00:00-24:00": ["0-24", "All day", "全天"],
            "09:00-12:00 14:00-18:00": ["9:00-12:00 14:00-18:00", "9 - 12 and 14 - 18", "9am-12pm & 2pm-6pm",
                "9-12/14-18", "9点-12点和14点-18点", "9-12\n14-18\n"],
        }),
    );
}

#[test]
fn days_are_read_as_lists_ranges_and_groups() {
    all_read_as(
        "workdays",
        json!({
            "mon tue wed thu fri": ["Mon-Fri", "monday to friday", "Mo – Fr", "周一至周五", "周一到五", "星期一~星期五",
                [1, 2, 3, 4, 5], "1-5", "Weekdays", "工作日", "Mon, Tues., Wed-Thurs and Fridays"],
            "mon wed fri": ["周一三五", "礼拜一 礼拜三 礼拜五", "Mon/Wed/Fri", "周1，周3，周5"],
            "mon fri sat sun": ["Fri-Mon", "fri, weekends, mon"],
            "sat sun": ["周六日", "周末"],
            "mon tue wed thu fri sat sun": ["every day", "每天", "周一至周日", "sun-sat"],
            "": [[]],
        }),
    );
}

#[test]
fn zones_are_read_by_offset_name_or_city() {
    all_read_as(
        "timeZone",
        json!({
            "UTC+08:00": ["UTC+8", "GMT+8", "+0800", "UTC+08:00", "gmt +8:00", "+8", 8, 800, "东八区", "ＵＴＣ＋８"],
            "UTC-03:30": ["UTC−3:30", -330, -3.5, "-0330"],
            "Asia/Shanghai": ["Asia/Beijing", "Beijing", "北京时间", "China Standard Time", "shanghai"],
            "Europe/Berlin": ["Berlin", "Europe / Berlin", "(UTC+01:00) Berlin, Bern"],
            "America/New_York": ["New York", "america/new york"],
            "Etc/GMT+8": ["Etc/GMT+8"],
        }),
    );
}

#[test]
fn dates_are_read_alone_and_in_ranges() {
    all_read_as(
        "extraDaysOff",
        json!({
            "2027-03-08": [20_270_308, "8.3.2027", "8 March 2027", "Mar 8, 2027", "2027年3月8号"],
            "2027-12-24": ["24/12/2027", "12/24/2027"],
            "2027-03-08 2027-03-12": ["2027-03-08 2027-03-12", "March 8, 2027, March 12, 2027"],
            "2027-03-08 to 2027-03-12": ["2027-03-08..2027-03-12", "2027/3/8-2027/3/12", "2027-03-08 - 2027-03-12",
                "2027年3月8日至12日", "2027年3月8日～3月12日", "2027-03-08/2027-03-12", "March 8, 2027 to March 12, 2027"],
        }),
    );
    assert_eq!(
        config(json!({ "extraDaysOff": "2027-02-27 to 03-02" })).schedule.extra_days_off.len(),
        4
    );
}

#[test]
fn keys_outrank_the_preset() {
    let read = config(json!({ "Preset": "deepseek_peak", "providers": "mine", "calendar": "no" }));
    assert_eq!(read.schedule.zone.to_string(), "Asia/Shanghai");
    assert_eq!((read.providers.unwrap(), read.schedule.calendar), (vec!["mine".to_owned()], None));
}

#[test]
fn deepseek_means_all_its_providers_and_a_missing_one_is_named() {
    let read = config(json!({ "providers": "DeepSeek, acme" }));
    assert_eq!(read.providers.as_ref().unwrap()[..2], ["deepseek-official", "deepseek-account"]);
    assert_eq!(read.check_providers(&["Acme".into()]), Ok(()));
    assert_eq!(
        read.check_providers(&["other".into()]).unwrap_err().to_string(),
        r#"providers cannot be "acme": this DSH has no such provider. It has other"#
    );
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn no_text_panics_and_what_is_read_reads_as_itself(
        key in "timeZone|pauseWindows|workdays|extraDaysOff",
        typed in "(2027|[0-9]|12|24|[-+:. /,]|am|pm|UTC|mon|点|半|晚上|周|一|至|年|东|é){0,9}",
    ) {
        if Config::from_json(&json!({ &key: typed })).is_ok() {
            clean(&key, typed.into());
        }
    }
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
        json!({ "pauseWindow": [] }),
        json!({ "timeZone": "Europe/Berln" }),
        json!({ "timeZone": "CST" }),
        json!({ "timeZone": "WEST" }),
        json!({ "timeZone": "UTC+15" }),
        json!({ "pauseWindows": ["9:00-12:00", "14:00-24:01"] }),
        json!({ "pauseWindows": "9-5" }),
        json!({ "pauseWindows": "9-12 2-6" }),
        json!({ "pauseWindows": "14am-15" }),
        json!({ "pauseWindows": { "days": "mon", "end": "12:00", "start": "9:00" } }),
        json!({ "pauseWindows": "" }),
        json!({ "pauseWindows": ["9:00-09:00"] }),
        json!({ "pauseWindows": [{ "end": "12:00", "start": 540 }] }),
        json!({ "pauseWindows": vec!["9:00-12:00"; 101] }),
        json!({ "workdays": [0, 1] }),
        json!({ "workdays": "mon-" }),
        json!({ "calendar": "japan" }),
        json!({ "extraDaysOff": ["03/08/27"] }),
        json!({ "extraDaysOff": "03/08/2027" }),
        json!({ "extraDaysOff": "2027-03-08 to 2027-03-01" }),
        json!({ "extraDaysOff": "2027-03-08 to 2037-03-01" }),
        json!({ "extraDaysOff": ["2027-03-08"], "extraWorkdays": ["2027-03-08"] }),
        json!({ "providers": [] }),
        json!({ "holidaySync": "maybe" }),
        json!({ "holidayApiUrl": "example.test/{year}" }),
        json!({ "cacheTtlHours": 0.5 }),
        json!({ "holidayTimeoutMs": "15s" }),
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
