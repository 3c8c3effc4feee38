//! Numbers, labels and verdicts as people read them.

use std::path::Path;

use anstyle::Style;
use bridle_session_log::{Effect, EntryKind, Header, Report, Verdict};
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

/// Who an entry is from, or what it is. `name` is the entry's.
pub(crate) fn label(kind: EntryKind, name: Option<&str>) -> String {
    let label = match kind {
        EntryKind::Turn => "Turn",
        EntryKind::User => "You",
        EntryKind::Unsent => "You (not delivered)",
        EntryKind::Assistant => "Assistant",
        EntryKind::Reasoning => "Reasoning",
        EntryKind::ToolCall => "Call",
        EntryKind::ToolResult => "Result",
        EntryKind::ToolError => "Failed",
        EntryKind::Context => "Context from",
        EntryKind::Compaction => "Earlier messages summarised",
        EntryKind::Stopped => "Turn ended",
    };
    name.map_or_else(|| label.into(), |name| format!("{label} {name}"))
}

/// What a session is to its parent, if it has one.
pub(crate) fn relation(header: &Header) -> Option<&'static str> {
    header.parent_session.as_ref().map(|_| match header {
        _ if header.is_subagent() => "subagent",
        _ if header.is_side_conversation() => "side",
        _ => "version",
    })
}

/// Why DSH won't open a log, if it won't.
pub(crate) fn refusal(report: &Report) -> Option<String> {
    let fault = report.faults.iter().find(|fault| fault.effect == Effect::Refused)?;
    Some(format!("DSH won't open this log: {}. `dsh-log check` says more", fault.cause))
}

/// With its thousands apart.
pub(crate) fn number(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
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
