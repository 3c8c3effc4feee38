use std::io;

use bridle_session_log::{Error, Event, Summary, Verdict};
use serde_json::json;

use crate::target::{Target, Visit};
use crate::terminal::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, Terminal};
use crate::transcript::{Entry, Kind, Transcript};
use crate::wording;

const BRIEF_COLUMNS: usize = 160;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Print Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print reasoning, tool output and context whole, instead of a line of each
    #[arg(long)]
    full: bool,
}

pub(crate) fn run(target: Target, options: &Options, terminal: &mut Terminal) -> io::Result<bool> {
    let is_folder = target.is_folder;
    let (mut all_open, mut results) = (true, Vec::new());
    for Visit { path, result } in target.visit(|log| Ok((log.summary()?, log.salvage()?))) {
        let result = match result {
            Ok((summary, events)) => Ok((read(&summary, events, options, terminal)?, summary)),
            Err(error) => Err(error),
        };
        let visit = Visit { path, result };
        let trouble = match &visit.result {
            Ok((_, summary)) if summary.report.verdict() != Verdict::Refused => None,
            Ok(_) => Some("DSH won't open this log; `dsh-log check` says why".into()),
            Err(error) => Some(error.to_string()),
        };
        all_open &= trouble.is_none();
        trouble.inspect(|cause| terminal.warn(&format!("{}: {cause}", visit.path.display())));
        results.push(visit.to_json(|(entries, Summary { report, title, .. })| {
            json!({ "header": report.header, "title": title, "verdict": report.verdict(), "entries": entries })
        }));
    }
    if terminal.wants_json {
        terminal.json(results, is_folder)?;
    }
    Ok(all_open)
}

/// Prints the entries as they come. For JSON it returns them instead.
fn read(
    summary: &Summary,
    events: impl Iterator<Item = Result<Event, Error>>,
    options: &Options,
    terminal: &mut Terminal,
) -> io::Result<Vec<Entry>> {
    let title = summary.title.as_deref().unwrap_or("Untitled");
    match (terminal.wants_json, options.markdown) {
        (true, _) => {}
        (_, true) => terminal.line(PLAIN, &format!("# {}", escape_markdown(title)))?,
        (_, false) => terminal.line(STRONG, title)?,
    }
    let (mut transcript, mut kept) = (Transcript::default(), Vec::new());
    let mut emit = |entry| match terminal.wants_json {
        true => {
            kept.push(entry);
            Ok(())
        }
        false if options.markdown => print_markdown(&entry, options, terminal),
        false => print_plain(&entry, options, terminal),
    };
    // An error here would have stopped the summary, which read the same file.
    for event in events.map_while(Result::ok) {
        transcript.take(&event).into_iter().try_for_each(&mut emit)?;
    }
    transcript.finish().try_for_each(emit)?;
    Ok(kept)
}

fn label(Entry { kind, name, time, .. }: &Entry) -> String {
    let name = name.as_deref().unwrap_or_default();
    match kind {
        Kind::Turn => format!("Turn {name}, {}", wording::time(*time)),
        Kind::User => "You".into(),
        Kind::Unsent => "You (not delivered)".into(),
        Kind::Assistant => "Assistant".into(),
        Kind::Reasoning => "Reasoning".into(),
        Kind::ToolCall => format!("Call {name}"),
        Kind::ToolResult => "Result".into(),
        Kind::ToolError => "Failed".into(),
        Kind::Context => format!("Context from {name}"),
        Kind::Compaction => "Earlier messages summarised".into(),
        Kind::Stopped => "Turn ended".into(),
    }
}

/// The one line that stands for an entry, unless it is printed whole.
fn brief(entry: &Entry, options: &Options) -> Option<String> {
    let is_speech = matches!(entry.kind, Kind::User | Kind::Unsent | Kind::Assistant);
    let is_whole = is_speech || (options.full && entry.kind != Kind::Stopped);
    (!is_whole).then(|| wording::clip(&entry.text, BRIEF_COLUMNS))
}

fn print_plain(entry: &Entry, options: &Options, terminal: &mut Terminal) -> io::Result<()> {
    let style = match entry.kind {
        Kind::Turn => return terminal.indented(STRONG, "", &format!("\n── {}", label(entry))),
        Kind::User => GOOD.bold(),
        Kind::Assistant => STRONG,
        Kind::Unsent | Kind::Stopped => DOUBTFUL,
        Kind::ToolError => BAD,
        _ => FAINT,
    };
    match brief(entry, options) {
        Some(line) => terminal.line(style, &format!("  {}: {line}", label(entry))),
        None => {
            terminal.line(style, &format!("{}:", label(entry)))?;
            terminal.indented(PLAIN, "  ", &entry.text)
        }
    }
}

/// Only the model writes Markdown. A quote keeps what it leaves open from swallowing the rest.
fn print_markdown(entry: &Entry, options: &Options, terminal: &mut Terminal) -> io::Result<()> {
    let label = escape_markdown(&label(entry));
    let text = match (entry.kind, brief(entry, options)) {
        (Kind::Turn, _) => format!("## {label}"),
        (_, Some(line)) => format!("*{label}:* {}", escape_markdown(&line)),
        (Kind::Assistant, None) => {
            format!("**{label}:**\n\n> {}", entry.text.replace('\n', "\n> "))
        }
        (_, None) => {
            let longest_run = entry.text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("**{label}:**\n\n{fence}text\n{}\n{fence}", entry.text)
        }
    };
    terminal.indented(PLAIN, "", &format!("\n{text}"))
}

fn escape_markdown(text: &str) -> String {
    let escaped = |c| r"\`*_[]<>&#|~!".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}
