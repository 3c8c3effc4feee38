use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use bridle_session_log::{Error, Log, Summary, TurnOutcome, Verdict};
use serde::Serialize;
use serde_json::json;

use crate::failure::Failure;
use crate::filter::Filter;
use crate::short_ids::ShortIds;
use crate::table::{self, Column};
use crate::target::{Target, Visit};
use crate::terminal::{PLAIN, Terminal};
use crate::{local_time, wording};

const COLUMNS: [Column; 7] = [
    Column::text("ID"),
    Column::text("TITLE").cut_to(20),
    Column::path("WORKSPACE").dropped(2),
    Column::number("TURNS").dropped(3),
    Column::text("LAST ACTIVITY").dropped(1),
    Column::number("SIZE").dropped(4),
    Column::text("STATE").cut_to(11),
];
/// A long line of versions would otherwise push its titles out of sight.
const DEEPEST_INDENT: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    id: Option<String>,
    title: Option<String>,
    workspace: Option<String>,
    parent: Option<String>,
    relation: Option<&'static str>,
    turns: usize,
    last_turn_failed: bool,
    last_activity: Option<i64>,
    bytes: u64,
    verdict: Verdict,
    /// Why the file has no header, if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip)]
    is_wanted: bool,
}

pub(crate) fn run(
    target: Target,
    filter: &Filter,
    terminal: &mut Terminal,
) -> Result<bool, Failure> {
    filter.check()?;
    let mut visits = target.visit_all(|log| read(log, filter));
    let ids = ShortIds::among(visits.iter().filter_map(id_of), terminal.columns);
    let is_empty = visits.is_empty();
    // Nobody can tell whether an unreadable log is wanted, so it stays.
    visits.retain(|visit| visit.result.as_ref().map_or(true, |listing| listing.is_wanted));
    visits.sort_by_key(|visit| Reverse(visit.result.as_ref().ok().map(|it| it.last_activity)));
    if terminal.wants_json {
        terminal.json_list(visits.iter().map(|visit| visit.to_json(|listing| json!(listing))))?;
    } else if visits.is_empty() {
        terminal.line(PLAIN, if is_empty { "No sessions." } else { "No sessions match." })?;
    } else {
        let rows = nest(&visits).into_iter().map(|(depth, index)| row(&visits[index], depth, &ids));
        table::print(&COLUMNS, &rows.collect::<Vec<_>>(), terminal)?;
    }
    Ok(true)
}

fn id_of(visit: &Visit<Listing>) -> Option<&str> {
    visit.result.as_ref().ok()?.id.as_deref()
}

fn read(log: &Log, filter: &Filter) -> Result<Listing, Error> {
    let Summary { report, title, turns, inherited_turns, last_activity, .. } = log.summary()?;
    let header = report.header.as_ref();
    let last_activity = last_activity.or(header.map(|header| header.created_at));
    let own_turns = &turns[inherited_turns..];
    let was_active = last_activity.is_none_or(|time| filter.has_time(time))
        || own_turns
            .iter()
            .any(|it| filter.overlaps(it.started_at, it.ended_at.unwrap_or(it.started_at)));
    let last_end = own_turns.last().and_then(|turn| turn.reason.as_ref());
    Ok(Listing {
        id: header.map(|header| header.id.clone()),
        title,
        workspace: header.and_then(|header| header.cwd.clone()),
        parent: header.and_then(|header| header.parent_session.clone()),
        relation: header.and_then(wording::relation),
        turns: turns.len(),
        last_turn_failed: last_end.is_some_and(|end| end.outcome() == TurnOutcome::Failed),
        last_activity,
        bytes: log.path().map(fs_err::metadata).transpose()?.map_or(0, |file| file.len()),
        verdict: report.verdict(),
        cause: report.faults.first().filter(|_| header.is_none()).map(|fault| fault.cause.clone()),
        is_wanted: was_active && header.is_none_or(|header| filter.has_workspace(header)),
    })
}

/// The depth and index of each row: a family where its newest member is, and children under parents.
fn nest(visits: &[Visit<Listing>]) -> Vec<(usize, usize)> {
    let ids = visits.iter().enumerate().filter_map(|(index, visit)| Some((id_of(visit)?, index)));
    let by_id: HashMap<_, _> = ids.collect();
    let parent =
        |index: &usize| by_id.get(visits[*index].result.as_ref().ok()?.parent.as_deref()?).copied();
    let mut children = vec![Vec::new(); visits.len()];
    (0..visits.len())
        .for_each(|index| parent(&index).into_iter().for_each(|it| children[it].push(index)));
    let (mut rows, mut placed) = (Vec::new(), HashSet::new());
    for newest in 0..visits.len() {
        if placed.contains(&newest) {
            continue;
        }
        // Edited headers could name each other as parents.
        let eldest = std::iter::successors(Some(newest), parent).take(visits.len()).last();
        let mut stack = vec![(0, eldest.unwrap_or(newest))];
        while let Some((depth, index)) = stack.pop() {
            if placed.insert(index) {
                rows.push((depth, index));
                stack.extend(children[index].iter().rev().map(|child| (depth + 1, *child)));
            }
        }
    }
    rows
}

fn row(
    visit @ Visit { path, result }: &Visit<Listing>,
    depth: usize,
    ids: &ShortIds,
) -> Vec<String> {
    // A session's folder is named after it, even when its header can't be read.
    let is_in_home = path.ancestors().nth(3).is_some_and(|folder| folder.ends_with("sessions"));
    let named = path.parent().filter(|_| is_in_home).unwrap_or(path);
    let name = named.file_name().unwrap_or_default().to_string_lossy();
    let mut row = vec![String::new(); COLUMNS.len()];
    row[0] = match id_of(visit) {
        Some(id) if is_in_home => ids.of(id),
        // Outside a home a log can't be found by its id, so its file's name is shown too.
        Some(id) => format!("{} ({name})", ids.of(id)),
        None => name.into(),
    };
    match result {
        Ok(Listing { cause: Some(cause), .. }) => row[6] = format!("refused: {cause}"),
        Ok(listing) => row[1..].clone_from_slice(&[
            title(listing, depth),
            listing.workspace.clone().unwrap_or_default(),
            listing.turns.to_string(),
            listing.last_activity.map(local_time::show).unwrap_or_default(),
            wording::size(listing.bytes),
            match (listing.verdict, listing.last_turn_failed) {
                (Verdict::Sound, true) => "turn failed".into(),
                (verdict, true) => format!("turn failed, {}", wording::verdict(verdict).1),
                (verdict, false) => wording::verdict(verdict).1.into(),
            },
        ]),
        Err(error) => row[6] = error.to_string(),
    }
    row
}

fn title(listing: &Listing, depth: usize) -> String {
    let indent = if depth == 0 {
        String::new()
    } else {
        "  ".repeat(depth.min(DEEPEST_INDENT) - 1) + "└ "
    };
    let relation = listing.relation.map(|relation| format!("{relation}: ")).unwrap_or_default();
    indent + &relation + &wording::clip(listing.title.as_deref().unwrap_or_default(), 40)
}
