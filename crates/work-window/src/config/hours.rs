//! Reads `pauseWindows`.

use bridle_config::{Refusal, Text, items_of, text};
use serde_json::Value;

use crate::{PauseWindow, WindowError};

const MAX_WINDOWS: usize = 100;
/// More words than even "from 9 : 30 a.m. to 12 : 30 p.m." has.
const MAX_WORDS_OF_A_WINDOW: usize = 12;

pub(super) fn read(value: &Value) -> Result<Value, Refusal> {
    let mut windows = Vec::new();
    for item in items_of(value) {
        let read = match &item {
            Value::String(text) => windows_in(text),
            other => from_ends(other).map(|window| vec![window]),
        };
        windows.extend(read.map_err(|error| Refusal::new(&item, cause(&error)))?);
        if windows.len() > MAX_WINDOWS {
            let cause =
                text!("expected at most {MAX_WINDOWS} windows", "最多 {MAX_WINDOWS} 个时段");
            return Err(Refusal::new(value, cause));
        }
    }
    Ok(windows.iter().map(ToString::to_string).collect())
}

/// A space may be inside a window or between two, so each window takes as many words as it can.
fn windows_in(text: &str) -> Result<Vec<PauseWindow>, WindowError> {
    let spaced = text.replace(['/', '&', '+', '|', '和', '及'], " ");
    let words: Vec<_> =
        spaced.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("and")).collect();
    let (mut rest, mut windows) = (&words[..], Vec::new());
    while windows.is_empty() || (!rest.is_empty() && windows.len() <= MAX_WINDOWS) {
        let parse = |count: usize| rest[..count].join(" ").parse::<PauseWindow>();
        let most = rest.len().min(MAX_WORDS_OF_A_WINDOW);
        let is_window = |count: &usize| {
            !matches!(parse(*count), Err(WindowError::NotARange | WindowError::NotATime(_)))
        };
        let count = (1..=most).rev().find(is_window).unwrap_or(most);
        windows.push(parse(count)?);
        rest = &rest[count..];
    }
    Ok(windows)
}

fn from_ends(item: &Value) -> Result<PauseWindow, WindowError> {
    let ends = item.as_object().filter(|ends| ends.len() == 2).ok_or(WindowError::NotARange)?;
    let end = |name: &str| {
        let (_, time) = ends.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(time.as_str().map_or_else(|| time.to_string(), str::to_owned))
    };
    let (start, end) = end("start").zip(end("end")).ok_or(WindowError::NotARange)?;
    PauseWindow::between(&start, &end)
}

fn cause(error: &WindowError) -> Text {
    let zh = match error {
        WindowError::NotARange => "时段应是用连字符连接的两个时间，如 09:00-12:00".to_owned(),
        WindowError::NotATime(time) => format!("{time:?} 不是 0:00 到 24:00 之间的时间"),
        WindowError::EqualEnds => "起止时间相同；全天请写 00:00-24:00".to_owned(),
        WindowError::WhichHalf => {
            "分不清是上午还是下午；请写成 14:00-18:00 或 下午2点-6点 这样".to_owned()
        }
    };
    Text { en: error.to_string(), zh }
}
