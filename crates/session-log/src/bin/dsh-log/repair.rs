use std::io;

use bridle_session_log::{Change, Log, Outcome, Repair};
use serde_json::json;

use crate::check::print_faults;
use crate::target::{Target, Visit};
use crate::terminal::{BAD, DOUBTFUL, GOOD, PLAIN, Terminal};
use crate::wording;

pub(crate) fn run(target: Target, write: bool, terminal: &mut Terminal) -> io::Result<bool> {
    if write {
        terminal.warn("close DSH first: 0.1 takes no lock, and would go on writing to the old log");
    }
    let is_folder = target.is_folder;
    let mut visits = Vec::new();
    for visit in target.visit(if write { Log::repair } else { Log::plan_repair }) {
        if !terminal.wants_json && (!is_folder || outcome(&visit) != Some(Outcome::Sound)) {
            print(&visit, write, terminal)?;
        }
        visits.push(visit);
    }
    if terminal.wants_json {
        let results = visits.iter().map(|visit| visit.to_json(|repair| json!(repair)));
        terminal.json(results.collect(), is_folder)?;
    } else {
        if is_folder {
            print_table(&visits, write, terminal)?;
        }
        if !write && visits.iter().filter_map(outcome).any(Outcome::rewrites) {
            terminal.line(PLAIN, "Nothing was changed. Close DSH, then add --write to mend.")?;
        }
    }
    let is_sound = |outcome| outcome == Outcome::Sound || (write && outcome == Outcome::Mended);
    Ok(visits.iter().all(|visit| outcome(visit).is_some_and(is_sound)))
}

fn outcome(visit: &Visit<Repair>) -> Option<Outcome> {
    visit.result.as_ref().ok().map(|repair| repair.outcome)
}

fn describe(outcome: Option<Outcome>, write: bool) -> (anstyle::Style, &'static str) {
    match (outcome, write) {
        (Some(Outcome::Sound), _) => (GOOD, "sound, left alone"),
        (Some(Outcome::Mended), true) => (GOOD, "mended"),
        (Some(Outcome::Mended), false) => (DOUBTFUL, "can be mended"),
        (Some(Outcome::Improved), true) => (DOUBTFUL, "mended in part"),
        (Some(Outcome::Improved), false) => (DOUBTFUL, "can be mended in part"),
        (Some(_), _) => (BAD, "can't be mended without guessing"),
        (None, _) => (BAD, "failed"),
    }
}

fn print(visit: &Visit<Repair>, write: bool, terminal: &mut Terminal) -> io::Result<()> {
    let (style, words) = describe(outcome(visit), write);
    terminal.line(style, &format!("{}: {words}", visit.path.display()))?;
    let repair = match &visit.result {
        Ok(repair) => repair,
        Err(error) => return terminal.line(PLAIN, &format!("  {error}")),
    };
    for Change { place, count, action, loss, .. } in &repair.changes {
        let more = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        terminal.line(PLAIN, &format!("  {place}{more}: {action}"))?;
        loss.iter().try_for_each(|loss| terminal.line(DOUBTFUL, &format!("    lost: {loss}")))?;
    }
    if repair.outcome.rewrites() && repair.changes.iter().all(|change| change.loss.is_none()) {
        terminal.line(PLAIN, "  Nothing is lost.")?;
    }
    print_faults(&repair.remaining, terminal)?;
    if repair.outcome == Outcome::Refused {
        terminal.line(PLAIN, "  It is unchanged. `dsh-log show` prints what is readable.")?;
    }
    if let Some(backup) = &repair.backup {
        let name = backup.file_stem().unwrap_or_default().display();
        terminal.line(PLAIN, &format!("  The original is kept as {}", backup.display()))?;
        terminal.line(PLAIN, &format!("  To restore it, close DSH and rename it to {name}."))?;
    }
    terminal.flush()
}

fn print_table(visits: &[Visit<Repair>], write: bool, terminal: &mut Terminal) -> io::Result<()> {
    let mut rows = vec![["SESSION", "RESULT", "CHANGES", "LOSSES"].map(String::from)];
    let troubled = visits.iter().filter(|visit| outcome(visit) != Some(Outcome::Sound));
    rows.extend(troubled.map(|visit| {
        let changes = visit.result.iter().flat_map(|repair| &repair.changes);
        let losses = changes.clone().filter(|change| change.loss.is_some());
        let folder = visit.path.parent().and_then(|folder| folder.file_name());
        [
            folder.unwrap_or_default().to_string_lossy().into(),
            describe(outcome(visit), write).1.into(),
            changes.map(|change| change.count).sum::<u64>().to_string(),
            losses.map(|change| change.count).sum::<u64>().to_string(),
        ]
    }));
    let sound = wording::count(visits.len() + 1 - rows.len(), "log");
    rows.push([sound, describe(Some(Outcome::Sound), write).1.into(), "0".into(), "0".into()]);
    terminal.line(PLAIN, "")?;
    terminal.table(&rows)
}
