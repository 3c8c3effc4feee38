use std::io;

use bridle_session_log::{Hit, Query, Session};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::failure::Failure;
use crate::filter::Filter;
use crate::short_ids::ShortIds;
use crate::table::cut;
use crate::target::Target;
use crate::terminal::{BAD, FAINT, PLAIN, STRONG, Terminal, visible};
use crate::{local_time, wording};

/// As many as a person would scroll back through.
const SHOWN_IN_A_TERMINAL: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A message must have them all, in any order and any case
    #[arg(required = true)]
    words: Vec<String>,
    /// Take the words as one regular expression
    #[arg(long)]
    regex: bool,
    /// Look in the calls and results of tools too
    #[arg(long)]
    tools: bool,
    /// Look in the model's reasoning too
    #[arg(long)]
    reasoning: bool,
    /// Show only the newest matches, or all with 0 [default: 50 in a terminal, and otherwise all]
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    #[command(flatten)]
    filter: Filter,
}

pub(crate) fn run(
    target: Target,
    options: &Options,
    terminal: &mut Terminal,
) -> Result<bool, Failure> {
    options.filter.check()?;
    let read = if options.regex { Query::regex } else { Query::words };
    let mut query = read(&options.words.join(" ")).map_err(|error| error.to_string())?;
    (query.tools, query.reasoning) = (options.tools, options.reasoning);
    let mut sessions = target.sessions();
    let ids = ShortIds::among(sessions.iter().map(|it| &*it.header.id), terminal.columns);
    options.filter.keep_workspace(&mut sessions);

    let (mut hits, problems) = sessions.search(&query);
    hits.retain(|(_, hit)| options.filter.has_time(hit.time));
    let is_read_by_a_person = io::IsTerminal::is_terminal(&io::stdout()) && !terminal.wants_json;
    let limit = options.limit.or(is_read_by_a_person.then_some(SHOWN_IN_A_TERMINAL));
    let shown = &hits[..limit.filter(|it| *it > 0).map_or(hits.len(), |it| it.min(hits.len()))];
    if terminal.wants_json {
        terminal.json_list(shown.iter().map(|(session, hit)| to_json(session, hit)))?;
    } else if hits.is_empty() {
        let hint =
            if options.tools { "" } else { " Add --tools to look in calls and results too." };
        terminal.line(PLAIN, &format!("No matches.{hint}"))?;
    } else {
        print(shown, &ids, terminal)?;
    }
    if shown.len() < hits.len() {
        terminal.warn(&format!(
            "these are the newest {} of {}; --limit 0 shows all",
            shown.len(),
            hits.len()
        ));
    }
    sessions.unreadable().iter().chain(&problems).for_each(|it| terminal.warn(&it.to_string()));
    Ok(!hits.is_empty())
}

fn parts(Hit { excerpt, matched, .. }: &Hit) -> [&str; 3] {
    let (start, end) = (matched.start.into(), matched.end.into());
    [&excerpt[..start], &excerpt[start..end], &excerpt[end..]]
}

fn to_json(session: &Session, hit: &Hit) -> Value {
    json!({
        "id": session.header.id,
        "title": session.title(),
        "workspace": session.header.cwd,
        "turn": hit.turn,
        "seq": hit.seq,
        "time": hit.time,
        "kind": hit.kind,
        "text": hit.excerpt,
        "match": parts(hit)[1],
        "path": session.log.path().map(|path| path.to_string_lossy()),
    })
}

fn print(hits: &[(&Session, Hit)], ids: &ShortIds, terminal: &mut Terminal) -> io::Result<()> {
    let room = terminal.columns.unwrap_or(usize::MAX);
    for (index, group) in hits.chunk_by(|a, b| a.0.header.id == b.0.header.id).enumerate() {
        let session @ Session { header, .. } = group[0].0;
        let relation = wording::relation(header).map(|it| format!("{it}: ")).unwrap_or_default();
        let title = wording::clip(session.title().unwrap_or("Untitled"), 60);
        let workspace = header.cwd.as_deref().unwrap_or_default();
        let heading = format!("{}  {relation}{title}  {workspace}", ids.of(&header.id));
        if index > 0 {
            terminal.line(PLAIN, "")?;
        }
        terminal.line(STRONG, &cut(&visible(heading.trim_end()), room, false))?;
        for (_, hit) in group {
            let (who, when) = (wording::label(hit.kind, None), local_time::show(hit.time));
            terminal
                .line(FAINT, &cut(&format!("  Turn {}, {who}, {when}", hit.turn), room, false))?;
            print_excerpt(hit, room.saturating_sub(4), terminal)?;
        }
    }
    Ok(())
}

/// The match stays in view, however narrow the terminal.
fn print_excerpt(hit: &Hit, room: usize, terminal: &mut Terminal) -> io::Result<()> {
    let [before, matched, after] =
        parts(hit).map(|it| visible(&it.replace(['\n', '\r', '\t'], " ")).into_owned());
    let matched = cut(&matched, room.saturating_sub(2), false);
    let spare = room.saturating_sub(matched.width());
    let before = cut(&before, (spare / 2).max(spare.saturating_sub(after.width())), true);
    let after = cut(&after, spare.saturating_sub(before.width()), false);
    terminal.spans(&[
        (PLAIN, "    "),
        (PLAIN, &before),
        (BAD.bold(), &matched),
        (PLAIN, after.trim_end()),
    ])
}
