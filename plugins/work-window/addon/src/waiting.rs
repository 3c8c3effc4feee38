//! What a person and the model are told about one session's wait.

use bridle_kit::{Addon, Failure};
use bridle_work_window::Language;

use crate::budgets;
use crate::remembered::Reader;
use crate::status::summary;
use crate::window::Window;
use crate::wire::SessionAt;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("describeWait", describe_wait);
    addon.quick("describeHeadlessWait", describe_headless_wait);
    addon.quick("wakeNotice", wake_notice);
}

/// Why a session waits and until when, for another plugin's strip or a terminal.
fn describe_wait(
    it: &Window,
    SessionAt { session_id, now }: SessionAt,
) -> Result<bridle_config::Text, Failure> {
    let (gate, spending, now, reader) =
        (it.gate.lock()?, it.spending.lock()?, now.into(), it.remembered.get()?.reader);
    let (config, zone) = (gate.config(), gate.config().schedule.zone);
    let end = config.schedule.next_change(now);
    let describe = |language: Language| match (spending.hold(&session_id, now), end) {
        (Some(hold), _) => budgets::describe(&spending, &hold, language),
        _ if !config.schedule.is_paused(now) => {
            say!(
                language,
                "It waits for its turn in this workspace.",
                "正在等待轮到它使用此工作区。"
            )
        }
        (None, Some(end)) => {
            let zone = reader.other_zone(zone, end).unwrap_or(zone);
            let until = language.time(zone, end, Some(now));
            say!(language, "Work goes on at {until} ({zone}).", "工作将于 {until}（{zone}）继续。")
        }
        (None, None) => summary(config, &Reader { language, zone: None }, now),
    };
    Ok(bridle_config::Text { en: describe(Language::English), zh: describe(Language::Chinese) })
}

/// What the model reads when its work goes on after a window. After a budget's hold it reads
/// nothing.
fn wake_notice(
    it: &Window,
    SessionAt { session_id, now }: SessionAt,
) -> Result<Option<String>, Failure> {
    let (gate, language) = (it.gate.lock()?, it.remembered.get()?.reader.language);
    let is_told = gate.tells_of_wake(now.into()) && !it.spending.lock()?.was_held(&session_id);
    let default = || {
        say!(
            language,
            "The pause has ended, and queued work goes on now. Keep to the conversation's language.",
            "暂停时段已结束，现在继续排队中的工作。请沿用此前对话所用的语言。"
        )
    };
    Ok(is_told.then(|| gate.config().wake_notice.clone().unwrap_or_else(default)))
}

/// A headless run has no page, so its line in the terminal says what would end the wait.
fn describe_headless_wait(it: &Window, at: SessionAt) -> Result<String, Failure> {
    let is_over_budget = it.spending.lock()?.hold(&at.session_id, at.now.into()).is_some();
    let what =
        if is_over_budget { "a higher budget in the config" } else { "the pause window to end" };
    Ok(format!("waiting for {what}. {}", describe_wait(it, at)?.en))
}
