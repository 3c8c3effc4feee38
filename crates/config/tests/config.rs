//! Tests of the public interface.

use bridle_config::{Choice, Key, Kind, LastGood, Row, Table, Text};
use serde_json::{Value, json};

fn table() -> Table {
    let choice = |value, also| Choice { value, label: Text::default(), also };
    let choices = vec![choice("deep-sea", &[]), choice("none", &["no"])];
    Table::new([
        Key::new("preset", Kind::Choice { choices }),
        Key::new("timeZone", Kind::FilledText).default("UTC").default_with("preset", "PRC"),
        Key::new("holidaySync", Kind::Flag).default(true),
        Key::new("timeoutMs", Kind::whole(1, 60_000)).default(5),
    ])
}

fn given(typed: Value) -> Value {
    table().read(&typed).unwrap().given.into()
}

fn mistake(typed: Value) -> String {
    table().read(&typed).unwrap_err().to_string()
}

#[test]
fn names_and_values_are_read_as_people_type_them() {
    assert_eq!(
        given(json!({ "PRESET": "Deep_Sea", "holiday-sync": "否", "timeout_ms": "１５,000" })),
        json!({ "preset": "deep-sea", "holidaySync": false, "timeoutMs": 15_000 })
    );
    for no in [json!(false), json!("Off"), json!("none")] {
        assert_eq!(given(json!({ "preset": no })), json!({ "preset": "none" }));
    }
    assert_eq!(given(json!({ "timeZone": null })), json!({}));
}

#[test]
fn a_default_may_follow_another_key() {
    assert_eq!(table().read(&Value::Null).unwrap().all["timeZone"], "UTC");
    assert_eq!(table().read(&json!({ "preset": "deep-sea" })).unwrap().all["timeZone"], "PRC");
}

#[test]
fn a_mistake_names_its_cause() {
    assert_eq!(mistake(json!({ "zone": null })), r#""zone" is not a key. The nearest is timeZone"#);
    assert!(mistake(json!({ "timezone": "a", "timeZone": "b" })).contains("timeZone is set twice"));
    assert!(mistake(json!("timeZone：UTC")).contains("plain colon"));
    for number in [json!("1,5"), json!(1.5), json!(0), json!("NaN")] {
        assert!(mistake(json!({ "timeoutMs": number })).ends_with("whole number from 1 to 60000"));
    }
    assert!(mistake(json!({ "x".repeat(1 << 20): 1 })).len() < 200);
    let chinese = table().read(&json!({ "holidaySync": 2 })).unwrap_err().text.zh;
    assert_eq!(chinese, "holidaySync 不能是 2：应为 true 或 false");
}

fn row(keys: Value) -> Row {
    let (id, name) = ("bridle-work-window", "dsh-bridle-work-window");
    serde_json::from_value(
        json!({ "id": id, "name": name, "keys": keys, "otherIds": ["work-window-skin"] }),
    )
    .unwrap()
}

#[test]
fn keys_beside_the_config_are_found() {
    let found = |keys| row(keys).misplaced_key(&table()).map(|it| it.to_string());
    for keys in
        [json!({ "confg": null }), json!({ "Config": {} }), json!({ "settings": { "preset": 1 } })]
    {
        assert!(found(keys).unwrap().ends_with("The nearest is config"));
    }
    assert!(found(json!({ "config": null, "timezone": "UTC" })).unwrap().contains("Indent it"));
    assert_eq!(found(json!({ "config": {}, "disabled": false, "sandbox": { "net": true } })), None);
}

#[test]
fn a_patch_that_misses_its_row_is_found() {
    let found = |patches: Value| {
        let patches: Vec<_> = serde_json::from_value(patches).unwrap();
        row(json!({})).stray_patch(&table(), &patches).map(|it| it.to_string())
    };
    let config = json!({ "timeZone": "UTC" });
    for id in ["bridle-work-windw", "work-window", "dsh-bridle-work-window", "Bridle_WorkWindow"] {
        let cause = found(json!([{ "id": id, "config": config }])).unwrap();
        assert!(cause.ends_with("The nearest is bridle-work-window"), "{id}");
    }
    let ours = json!({ "id": "bridle-work-window", "config": config });
    let misnamed =
        json!({ "id": "bridle-work-window", "name": "dsh-work-window", "config": config });
    assert!(found(json!([ours, misnamed])).unwrap().contains("its name is not"));
    assert!(
        found(json!([{ "ID": "bridle-work-window", "config": config }])).unwrap().contains("lacks")
    );
    assert_eq!(found(json!([misnamed, ours])), None);
    assert_eq!(found(json!([{ "id": "clock", "config": config }])), None);
    assert_eq!(found(json!([{ "id": "work-window-skin", "config": config }])), None);
}

#[test]
fn a_patch_file_is_read_as_people_save_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let yaml = "\u{feff}# 配置\r\n- id: other\r\n  disabled: !!js process.env.CI\r\n  config: { 1: y }\r\n\
                - id: bridle-work-window\r\n  config:\r\n    timeZone: +0800\r\n";
    std::fs::write(&file, yaml).unwrap();
    let patches = bridle_config::read_patches(file.path());
    assert_eq!(patches.len(), 2);
    assert!(row(json!({})).is_configured_by(&patches));
}

#[test]
fn each_profile_has_its_own_last_good_config() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.json");
    let of = |profile| LastGood::new(&path, profile);
    assert_eq!(of("web").read().unwrap(), Value::Null);
    of("web").write(&json!({ "a": 1 })).unwrap();
    of("headless").write(&json!({ "a": 2 })).unwrap();
    assert_eq!(of("web").read().unwrap(), json!({ "a": 1 }));
    let stored: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let profiles = json!({ "web": { "a": 1 }, "headless": { "a": 2 } });
    assert_eq!(stored, json!({ "version": 1, "profiles": profiles }));
}
