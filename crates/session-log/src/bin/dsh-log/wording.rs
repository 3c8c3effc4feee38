//! Numbers, times and verdicts as people read them.

use std::path::Path;

use anstyle::Style;
use bridle_session_log::Verdict;
use chrono::DateTime;
use unicode_width::UnicodeWidthChar;

use crate::terminal::{BAD, DOUBTFUL, GOOD};

pub(crate) fn verdict(verdict: Verdict) -> (Style, &'static str) {
    match verdict {
        Verdict::Sound => (GOOD, "sound"),
        Verdict::OpensWithFaults => (DOUBTFUL, "opens with faults"),
        Verdict::Unknown => (DOUBTFUL, "unknown"),
        Verdict::Refused => (BAD, "refused"),
    }
}

pub(crate) fn sqlite_store(path: &Path) -> String {
    format!(
        "the sessions in DSH's SQLite store, {}, aren't read, and the JSONL logs beside it may be stale",
        path.display()
    )
}

pub(crate) fn time(milliseconds: i64) -> String {
    let time = DateTime::from_timestamp_millis(milliseconds);
    time.map_or_else(|| "unknown".into(), |time| time.format("%F %R UTC").to_string())
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text from a log as one word of a command, so that it is safe to paste into a Unix shell.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.:@".contains(c));
    if is_plain && !text.is_empty() {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The text on one line, at most `columns` wide.
pub(crate) fn clip(text: &str, columns: usize) -> String {
    let (mut clipped, mut width) = (String::new(), 0);
    for c in text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1)
    {
        width += c.width().unwrap_or(1);
        if width >= columns {
            return clipped + "…";
        }
        clipped.push(c);
    }
    clipped
}
