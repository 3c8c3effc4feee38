//! The question for a person who sends a task in a window, and what their answer means.

use bridle_config::half_width;
use bridle_kit::{Addon, Failure};
use bridle_spend::Model;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::held::first_words;
use crate::status::{own_time, skip_label};
use crate::window::Window;
use crate::wire::Now;

/// A typed answer that has only these words, and one of the first kind, is a yes.
const YES: [&str; 14] = [
    "yes", "y", "ok", "okay", "sure", "run", "go", "是的", "是", "好的", "好", "运行", "执行",
    "可以",
];
const FILLERS: [&str; 11] =
    ["please", "it", "this", "task", "now", "ahead", "立即", "马上", "现在", "吧", "请"];

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("question", question);
    addon.quick("isYes", |_: &Window, typed: String| Ok(is_yes(&typed)));
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct QuestionQuery {
    /// The one that the task would use, if that is known.
    model: Option<Model>,
    /// What the person typed in place of an answer last time.
    typed: Option<String>,
    now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Question {
    header: String,
    text: String,
    options: Vec<(Answer, String)>,
    /// How long it stays open.
    timeout_ms: u128,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum Answer {
    Wait,
    RunNow,
    Skip,
    /// Queue what was typed, and wait.
    Queue,
}

fn question(
    it: &Window,
    QuestionQuery { model, typed, now }: QuestionQuery,
) -> Result<Question, Failure> {
    let (gate, meter, reader, now) =
        (it.gate.lock()?, it.meter.lock()?, it.remembered.get()?.reader, now.into());
    let (config, language, zone) = (gate.config(), reader.language, gate.config().schedule.zone);
    let is_double = model.is_some_and(|model| meter.config.prices.is_peak(&model, now));
    let sentences = [
        typed.as_ref().map(|it| first_words(it, 200)).map(|typed| {
            say!(
                language,
                "You typed “{typed}”, which is none of the answers. ",
                "你输入了“{typed}”，它不是可选的回答。"
            )
        }),
        Some(if config.is_stand_in {
            say!(
                language,
                "The config has a mistake, so the hours are not known. ",
                "配置有误，无法得知暂停时段。"
            )
        } else {
            say!(language, "This is a pause window ({zone}). ", "现在是暂停时段（{zone}）。")
        }),
        is_double
            .then(|| say!(language, "Running now costs double. ", "现在运行的费用是平时的两倍。")),
        Some(say!(language, "Run this task now?", "要立即运行此任务吗？")),
    ];
    let until = config.schedule.next_change(now).map(|end| own_time(config, &reader, end, now));
    let wait = until.map_or_else(
        || say!(language, "Wait", "等待"),
        |until| say!(language, "Wait until {until}", "等到 {until}"),
    );
    let mut options =
        vec![(Answer::Wait, wait), (Answer::RunNow, say!(language, "Run now", "立即运行"))];
    options.extend(skip_label(config, &reader, now).map(|label| (Answer::Skip, label)));
    options.extend(typed.map(|_| {
        (
            Answer::Queue,
            say!(language, "Queue what I typed as a message", "把输入的内容作为消息排队"),
        )
    }));
    Ok(Question {
        header: say!(language, "Work window", "工作时段"),
        text: sentences.into_iter().flatten().collect(),
        options,
        timeout_ms: config.confirm_timeout.as_millis(),
    })
}

fn is_yes(typed: &str) -> bool {
    let typed = half_width(typed).to_lowercase();
    // Chinese has no spaces, so its words are set apart first.
    let chinese = YES.iter().chain(&FILLERS).filter(|word| !word.is_ascii());
    let spaced = chinese.fold(typed, |text, word| {
        text.replace(word, if YES.contains(word) { " yes " } else { " " })
    });
    let words = Vec::from_iter(
        spaced.split([' ', ',', '.', '!', '。', '\n']).filter(|word| !word.is_empty()),
    );
    words.iter().any(|word| YES.contains(word))
        && words.iter().all(|word| YES.contains(word) || FILLERS.contains(word))
}

#[test]
fn only_a_plain_yes_runs_the_task() {
    for typed in ["yes, run it now", "Y", "OK!", "Go ahead.", "好的，马上运行吧", "立即运行"]
    {
        assert!(is_yes(typed), "{typed}");
    }
    for typed in [
        "",
        "now",
        "don't run it now",
        "run it later",
        "yes, but use tabs",
        "run it now?",
        "不要运行",
        "可以吗",
    ] {
        assert!(!is_yes(typed), "{typed}");
    }
}
