use std::io;

use bridle_session_log::{Entry, EntryKind, Summary};
use serde_json::json;

use crate::export::{self, Contents};
use crate::target::{Target, Visit};
use crate::terminal::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, Terminal};
use crate::{local_time, wording};

const BRIEF_COLUMNS: usize = 160;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Print Markdown that is fit to share, as `export` does
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print reasoning, tool output and context whole, instead of a line of each
    #[arg(long)]
    full: bool,
    /// Leave keys, tokens and passwords in the Markdown
    #[arg(long)]
    no_mask: bool,
}

pub(crate) fn run(target: Target, options: &Options, terminal: &mut Terminal) -> io::Result<bool> {
    if options.markdown {
        let contents = if options.full { Contents::Everything } else { Contents::WorkAndUnsent };
        return export::print_markdown(target, contents, !options.no_mask, terminal);
    }
    let is_folder = target.is_folder;
    let (mut all_open, mut results) = (true, Vec::new());
    for Visit { path, result } in target.visit(|log| Ok((log.summary()?, log.transcript()?))) {
        let result = match result {
            // An error among the entries would have stopped the summary, which read the same file.
            Ok((summary, entries)) => {
                Ok((read(&summary, entries.map_while(Result::ok), options, terminal)?, summary))
            }
            Err(error) => Err(error),
        };
        let visit = Visit { path, result };
        let problem = match &visit.result {
            Ok((_, summary)) => wording::refusal(&summary.report),
            Err(error) => Some(error.to_string()),
        };
        all_open &= problem.is_none();
        problem.inspect(|cause| terminal.warn(&format!("{}: {cause}", visit.path.display())));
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
    mut entries: impl Iterator<Item = Entry>,
    options: &Options,
    terminal: &mut Terminal,
) -> io::Result<Vec<Entry>> {
    if terminal.wants_json {
        return Ok(entries.collect());
    }
    terminal.line(STRONG, summary.title.as_deref().unwrap_or("Untitled"))?;
    entries.try_for_each(|entry| print(&entry, options, terminal))?;
    Ok(Vec::new())
}

fn print(entry: &Entry, options: &Options, terminal: &mut Terminal) -> io::Result<()> {
    let label = wording::label(entry.kind, entry.name.as_deref());
    let (style, is_whole) = match entry.kind {
        EntryKind::Turn => {
            let heading = format!("\n── {label}, {}", local_time::show(entry.time));
            return terminal.indented(STRONG, "", &heading);
        }
        EntryKind::User => (GOOD.bold(), true),
        EntryKind::Assistant => (STRONG, true),
        EntryKind::Unsent => (DOUBTFUL, true),
        EntryKind::Stopped => (DOUBTFUL, false),
        EntryKind::ToolError => (BAD, options.full),
        _ => (FAINT, options.full),
    };
    if !is_whole {
        let line = wording::clip(&entry.text, BRIEF_COLUMNS);
        return terminal.line(style, &format!("  {label}: {line}"));
    }
    terminal.line(style, &format!("{label}:"))?;
    terminal.indented(PLAIN, "  ", &entry.text)
}
