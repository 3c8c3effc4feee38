//! The table of keys.

use bridle_config::{Choice, Key, Kind, Table, text};
use serde_json::json;

use super::{dates, days, hours, providers, zones};

pub(super) fn table() -> Table {
    Table::new(schedule().into_iter().chain(waiting()).chain(downloads()))
        .checked_by(dates::check_apart)
}

fn schedule() -> Vec<Key> {
    let presets = vec![Choice {
        value: "deepseek-peak",
        label: text!("DeepSeek's peak hours", "DeepSeek 的高峰时段"),
        also: &[],
    }];
    let calendars = vec![
        Choice {
            value: "china",
            label: text!("China's public holidays", "中国法定节假日"),
            also: &["cn", "chinese", "中国"],
        },
        Choice {
            value: "none", label: text!("No holidays", "不使用节假日"), also: &["no", "无"]
        },
    ];
    let dates = Kind::Custom { name: "dates", read: dates::read };
    vec![
        Key::new("preset", Kind::Choice { choices: presets }).label("Preset", "预设").help(
            "Follows DeepSeek's billing: Beijing time, its own providers only, and make-up weekends free.",
            "与 DeepSeek 的计费一致：北京时间，只限它的提供方，调休的周末不暂停。",
        ),
        Key::new("timeZone", Kind::Custom { name: "zone", read: zones::read })
            .default("Asia/Hong_Kong")
            .default_with("preset", "Asia/Shanghai")
            .label("Time zone", "时区")
            .help("The hours follow this zone's clocks.", "暂停时段以此时区的时间为准。"),
        Key::new("pauseWindows", Kind::Custom { name: "hours", read: hours::read })
            .default(json!(["09:00-12:00", "14:00-18:00"]))
            .label("Pause hours", "暂停时段")
            .help(
                "No agent works in these hours. They may cross midnight.",
                "智能体在这些时段内不工作。时段可以跨午夜。",
            ),
        Key::new("workdays", Kind::Custom { name: "days", read: days::read })
            .default(json!(["mon", "tue", "wed", "thu", "fri"]))
            .label("Days", "星期")
            .help("The days that have the pause hours.", "一周中有暂停时段的日子。"),
        Key::new("calendar", Kind::Choice { choices: calendars })
            .default("china")
            .label("Holidays", "节假日")
            .help(
                "A holiday has no pause, and its make-up workdays do.",
                "节假日不暂停，调休上班日暂停。",
            ),
        Key::new("extraDaysOff", dates.clone()).advanced().label("Dates with no pause", "不暂停的日期").help(
            "Such as 2027-03-08, or 2027-07-01 to 2027-07-14. They outrank the holidays.",
            "例如 2027-03-08，或 2027-07-01 至 2027-07-14。优先于节假日。",
        ),
        Key::new("extraWorkdays", dates).advanced().label("Dates with a pause", "照常暂停的日期").help(
            "These have the pause hours, whatever the day and the holidays.",
            "无论星期几、是否节假日，这些日期都有暂停时段。",
        ),
        Key::new("providers", Kind::Custom { name: "providers", read: providers::read })
            .default_with("preset", json!(["deepseek"]))
            .advanced()
            .label("Providers", "提供方")
            .help(
                "Hold only the sessions on these providers, by id. deepseek means all of DeepSeek's.",
                "只挂起使用这些提供方（按 id）的会话。deepseek 表示 DeepSeek 的全部提供方。",
            ),
    ]
}

fn waiting() -> Vec<Key> {
    vec![
        Key::new("confirmDuringPause", Kind::Flag)
            .default(true)
            .label("Ask during a pause", "暂停时段内询问")
            .help(
                "A task that you send in the pause hours asks whether to run now.",
                "在暂停时段发送任务时，询问是否立即运行。",
            ),
        Key::new("oneAtATime", Kind::Flag)
            .default(true)
            .label("One task at a time", "任务逐个运行")
            .help(
                "Held tasks that have not started take turns in each workspace, since they would edit the same files.",
                "同一工作区里尚未开始的等待任务依次运行，因为它们会修改同样的文件。",
            ),
        Key::new("confirmTimeoutMs", Kind::number(1000, 86_400_000))
            .default(600_000)
            .advanced()
            .label("Ask for (ms)", "询问时长（毫秒）")
            .help("With no answer by then, the task waits.", "到时仍没有回答，任务就等待。"),
        Key::new("wakeNotice", Kind::FilledText)
            .advanced()
            .label("Wake notice", "唤醒提示")
            .help("What the model reads when its work goes on. By default, one sentence in your language.", "工作继续时模型读到的话。默认是一句话，使用你的界面语言。"),
        Key::new("policyText", Kind::Text)
            .advanced()
            .label("System prompt section", "系统提示词段落")
            .help("By default it is made from the schedule.", "默认根据时段安排生成。"),
    ]
}

fn downloads() -> Vec<Key> {
    let keys = [
        Key::new("holidaySync", Kind::Flag)
            .default(true)
            .label("Download holidays", "下载节假日")
            .help("When this is off, the plugin uses no network.", "关闭后插件不联网。"),
        Key::new("holidayApiUrl", Kind::Url)
            .default("https://timor.tech/api/holiday/year/{year}")
            .label("Holiday source", "节假日数据源")
            .help("In timor.tech's or holiday-cn's format.", "timor.tech 或 holiday-cn 格式。"),
        Key::new("cacheTtlHours", Kind::number(1, 720))
            .default(12)
            .label("Keep a download (hours)", "下载的有效期（小时）")
            .help("How long a download stays fresh.", "下载的数据多久后过期。"),
        Key::new("holidayTimeoutMs", Kind::number(1000, 120_000))
            .default(15_000)
            .label("Download time limit (ms)", "下载超时（毫秒）")
            .help("For one try.", "单次尝试的时限。"),
        Key::new("holidayRetries", Kind::number(0, 10))
            .default(2)
            .label("Download retries", "下载重试次数")
            .help("How many more tries follow a failure.", "失败后再尝试几次。"),
        Key::new("cacheDir", Kind::FilledText).label("Download folder", "下载目录").help(
            "By default, cache/work-window in DSH's home.",
            "默认是 DSH 数据目录下的 cache/work-window。",
        ),
    ];
    keys.map(Key::advanced).into()
}
