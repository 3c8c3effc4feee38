use std::collections::BTreeMap;
use std::io;

use bridle_session_log::{Header, Summary, Verdict};

use crate::target::Target;
use crate::terminal::{PLAIN, STRONG, Terminal};
use crate::{check, local_time, reading, wording};

pub(crate) fn run(target: Target, terminal: &mut Terminal) -> io::Result<bool> {
    let (is_folder, wants_json) = (target.is_folder, terminal.wants_json);
    let (mut all_open, mut results) = (true, Vec::new());
    let visits = target.visit(|log| {
        let summary = log.summary()?;
        let json = wants_json.then(|| reading::read(log, &summary)).transpose()?;
        Ok((summary, json.unwrap_or_default()))
    });
    for (index, visit) in visits.enumerate() {
        let summary = visit.result.as_ref().map(|(summary, _)| summary);
        all_open &= summary.is_ok_and(|it| it.report.verdict() != Verdict::Refused);
        match summary {
            _ if wants_json => results.push(visit.to_json(|(_, json)| json.clone())),
            Ok(summary) if index == 0 => print(summary, terminal)?,
            Ok(summary) => terminal.line(PLAIN, "").and_then(|()| print(summary, terminal))?,
            Err(error) => terminal.warn(&format!("{}: {error}", visit.path.display())),
        }
    }
    if wants_json {
        terminal.json(results, is_folder)?;
    }
    Ok(all_open)
}

fn print(summary: &Summary, terminal: &mut Terminal) -> io::Result<()> {
    let Summary { report, tokens, .. } = summary;
    terminal.line(STRONG, summary.title.as_deref().unwrap_or("Untitled"))?;
    let header = report.header.as_ref();
    let tools = summary.tools.iter().map(|(name, tool)| match tool.failures {
        0 => format!("{name} {}", tool.calls),
        failures => format!("{name} {} ({failures} failed)", tool.calls),
    });
    let tokens = format!(
        "{} in, {} from the cache, {} out ({} of them reasoning)",
        tokens.input_tokens,
        tokens.cache_read_tokens,
        tokens.output_tokens,
        tokens.reasoning_tokens
    );
    let facts = [
        ("Session", header.map(|it| format!("{} (format {})", it.id, it.version))),
        ("Parent", header.and_then(describe_parent)),
        ("Workspace", header.and_then(|it| it.cwd.clone())),
        ("Last activity", summary.last_activity.map(local_time::show)),
        ("Events", Some(report.events.to_string())),
        ("Turns", Some(describe_turns(summary))),
        ("Tools", Some(tools.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())),
        ("Tokens", Some(tokens)),
        ("Inherited", (summary.inherited_turns > 0).then(|| describe_inherited(summary))),
        ("Waiting", (summary.waiting > 0).then(|| wording::count(summary.waiting, "message"))),
        ("State", Some(wording::verdict(report.verdict()).1.into())),
    ];
    for (name, fact) in facts {
        fact.into_iter().try_for_each(|fact| terminal.line(PLAIN, &format!("{name:15}{fact}")))?;
    }
    check::print_faults(&report.faults, terminal)
}

fn describe_parent(header: &Header) -> Option<String> {
    Some(format!("{} ({})", header.parent_session.as_ref()?, wording::relation(header)?))
}

fn describe_inherited(summary: &Summary) -> String {
    let turns = wording::count(summary.inherited_turns, "turn");
    format!("{turns}, whose tools and tokens count for the parent")
}

fn describe_turns(Summary { turns, .. }: &Summary) -> String {
    let mut ends = BTreeMap::<_, usize>::new();
    for turn in turns {
        *ends.entry(turn.end_kind().unwrap_or("open")).or_default() += 1;
    }
    let steps = wording::count(turns.iter().map(|turn| turn.steps as usize).sum(), "step");
    let ends: String = ends.iter().map(|(kind, count)| format!(", {count} {kind}")).collect();
    format!("{} ({steps}{ends})", turns.len())
}
