//! The plugin's config, which is all about notifications.

use bridle_config::{Key, Kind, Refusal, Table, Text, text};
use bridle_kit::Failure;
use bridle_settings::Configured;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Config {
    /// The program and its arguments, or nothing.
    notify_command: Option<Vec<String>>,
    long_task_seconds: u32,
}

impl Config {
    pub(crate) fn read(config: &Value) -> Result<Self, Failure> {
        let values =
            Self::table().read(config).map_err(|error| Failure::new(error.code(), error))?;
        serde_json::from_value(values.all.into()).map_err(|error| Failure::new("bad-config", error))
    }
}

impl Configured for Config {
    fn table() -> Table {
        Table::new([
            Key::new("longTaskSeconds", Kind::whole(0, Some(86_400)))
                .default(60)
                .label("A long task, in seconds", "长任务的时长（秒）")
                .help("You are told when a task that took this long has finished.", "耗时达到这么久的任务完成时会通知你。"),
            Key::new("notifyCommand", Kind::Custom { name: "program", read: read_program })
                .label("Program that notifies", "通知程序")
                .help(
                    "It gets each notification as JSON, with or without a page open. Set notifyCommand in the config file.",
                    "无论页面是否打开，它都会以 JSON 收到每条通知。请在配置文件里设置 notifyCommand。",
                ),
        ])
    }

    fn without_config() -> Text {
        text!("Until it is fixed no program is run to notify you.", "改正之前不会运行通知程序。")
    }
}

/// It must be a list. The program is run without a shell, so there are no rules for splitting a line of text.
fn read_program(value: &Value) -> Result<Value, Refusal> {
    let word = |item: &Value| match item {
        Value::String(word) if !word.contains('\0') => Some(word.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let words: Option<Vec<_>> = value.as_array().and_then(|items| items.iter().map(word).collect());
    let words =
        words.filter(|words| words.first().is_none_or(|program| !program.trim().is_empty()));
    words.map(Value::from).ok_or_else(|| {
        let expected = text!(
            "expected a list of a program and its arguments, such as [node, /home/me/notify.js]",
            "应为由程序及其参数组成的列表，例如 [node, /home/me/notify.js]"
        );
        Refusal::new(value, expected)
    })
}

#[test]
fn a_program_is_a_list_of_words() {
    use serde_json::json;

    assert_eq!(read_program(&json!(["curl", "-m", 5])).ok(), Some(json!(["curl", "-m", "5"])));
    for bad in [json!("curl -d @-"), json!([" "]), json!(["curl", ["-d"]]), json!(["a\0"])] {
        assert!(read_program(&bad).is_err(), "{bad}");
    }
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<Config>(env!("CARGO_MANIFEST_DIR"));
}
