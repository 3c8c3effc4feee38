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

/// A typed answer is a yes if it has one of these words, and no others but these and [`FILLERS`].
const YES: [&str; 14] = [
    "yes", "y", "ok", "okay", "sure", "run", "go", "是的", "是", "好的", "好", "运行", "执行",
    "可以",
];
const FILLERS: [&str; 11] =
    ["please", "it", "this", "task", "now", "ahead", "立即", "马上", "现在", "吧", "请"];

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("question", question);
    addon.quick("readReply", |_: &Window, reply: QuestionReply| Ok(reply.read()));
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct QuestionQuery {
    /// The model that the task would use, if that is known.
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

#[derive(Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum Answer {
    Wait,
    RunNow,
    Skip,
    /// Queue what was typed, and wait.
    Queue,
}

/// What came back from a question. It has nothing if the question was closed or timed out.
#[derive(Deserialize, TS)]
struct QuestionReply {
    chosen: Option<Answer>,
    typed: Option<String>,
}

impl QuestionReply {
    /// Gives nothing if the question must be asked again. Typed words may be meant as a message,
    /// so they are shown back instead of being dropped.
    fn read(self) -> Option<Answer> {
        match (self.chosen, self.typed.filter(|typed| !typed.is_empty())) {
            (chosen, None) => Some(chosen.unwrap_or(Answer::Wait)),
            (None, Some(typed)) if is_yes(&typed) => Some(Answer::RunNow),
            (_, Some(_)) => None,
        }
    }
}

fn question(
    it: &Window,
    QuestionQuery { model, typed, now }: QuestionQuery,
) -> Result<Question, Failure> {
    let (gate, spending, reader, now) =
        (it.gate.lock()?, it.spending.lock()?, it.remembered.get()?.reader, now.into());
    let (config, language, zone) = (gate.config(), reader.language, gate.config().schedule.zone);
    let is_double = model.is_some_and(|model| spending.meter.config().prices.is_peak(&model, now));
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
fn no_answer_waits_and_typed_words_are_never_dropped() {
    let read = |chosen, typed: &str| QuestionReply { chosen, typed: Some(typed.into()) }.read();
    assert_eq!(
        [read(None, ""), read(Some(Answer::Skip), "")],
        [Some(Answer::Wait), Some(Answer::Skip)]
    );
    assert_eq!(read(None, "yes"), Some(Answer::RunNow));
    assert_eq!([read(None, "use tabs"), read(Some(Answer::Wait), "yes")], [None, None]);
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
