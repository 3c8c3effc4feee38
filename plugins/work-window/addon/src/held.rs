//! The held tasks, as the page and the command list them.

use bridle_kit::{Addon, Failure};
use bridle_spend::Hold;
use bridle_work_window::Language;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::window::Window;
use crate::wire::Now;

const MESSAGE_CHARS: usize = 120;
const TITLE_CHARS: usize = 40;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("listHeld", list);
    addon.quick("titleFor", |_: &Window, prompt: String| Ok(first_words(&prompt, TITLE_CHARS)));
}

/// What one session has waiting.
#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HeldTask {
    session_id: String,
    /// The session's title, or else the first words of its task.
    title: Option<String>,
    /// Whether a task, a goal or a subagent was stopped part of the way.
    unfinished: bool,
    /// The person's messages, in the order in which they will run.
    messages: Vec<HeldMessage>,
    /// Whether something else holds the session too, so that it will not go on with the window's end alone.
    also_paused: bool,
    /// Why the session cannot be loaded, or failed when it was woken.
    problem: Option<String>,
    /// The budget that holds it, with the figures as they were when the list last changed.
    #[serde(skip_deserializing)]
    #[ts(optional = nullable)]
    budget: Option<Hold>,
}

#[derive(Serialize, Deserialize, TS)]
struct HeldMessage {
    id: String,
    /// Its text, which `listHeld` cuts down to its first words.
    text: String,
}

#[derive(Deserialize, TS)]
struct HeldQuery {
    held: Vec<HeldTask>,
    now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct HeldTasks {
    /// In the order in which they will go on.
    held: Vec<HeldTask>,
    /// How many tasks and messages that makes.
    held_count: usize,
}

fn list(it: &Window, HeldQuery { mut held, now }: HeldQuery) -> Result<HeldTasks, Failure> {
    let spending = it.spending.lock()?;
    held.retain(|task| task.count() > 0);
    for task in &mut held {
        task.messages.iter_mut().for_each(|it| it.text = first_words(&it.text, MESSAGE_CHARS));
        let label = spending
            .meter
            .ledger()
            .task_of(&task.session_id)
            .filter(|_| task.unfinished)
            .map(|it| &it.label);
        let words = label
            .into_iter()
            .chain(task.messages.iter().map(|it| &it.text))
            .find(|it| !it.is_empty());
        task.title = task.title.take().or(words.map(|words| first_words(words, TITLE_CHARS)));
        task.budget = spending.hold(&task.session_id, now.into());
    }
    Ok(HeldTasks { held_count: held.iter().map(HeldTask::count).sum(), held })
}

impl HeldTask {
    fn count(&self) -> usize {
        let count = self.messages.len() + usize::from(self.unfinished);
        count.max(usize::from(self.problem.is_some()))
    }

    fn lines(&self, language: Language) -> impl Iterator<Item = String> {
        let notes = [
            self.also_paused.then(|| say!(language, " (also paused)", "（同时已暂停）")),
            self.budget.as_ref().map(|_| say!(language, " (held by a budget)", "（因预算等待）")),
        ];
        let heading = format!(
            "  {}{}",
            self.title.as_ref().unwrap_or(&self.session_id),
            String::from_iter(notes.into_iter().flatten())
        );
        let details = (self.problem.clone().into_iter())
            .chain(self.unfinished.then(|| say!(language, "Unfinished task", "未完成的任务")))
            .chain(self.messages.iter().map(|message| message.text.clone()));
        [heading].into_iter().chain(details.map(|detail| format!("    {detail}")))
    }
}

pub(crate) fn report(held: &[HeldTask], language: Language) -> Vec<String> {
    let count: usize = held.iter().map(HeldTask::count).sum();
    let heading = say!(language, "Held: {count}", "等待中：{count}");
    [heading].into_iter().chain(held.iter().flat_map(|task| task.lines(language))).collect()
}

/// The start of `text` on one line, with an ellipsis if there was more.
pub(crate) fn first_words(text: &str, most_chars: usize) -> String {
    let mut chars =
        text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let start: String = chars.by_ref().take(most_chars).collect();
    if chars.next().is_some() { start + "…" } else { start }
}
