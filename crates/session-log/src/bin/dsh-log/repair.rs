use std::collections::BTreeSet;
use std::io;

use bridle_session_log::{Change, Effect, FaultKind, Log, Outcome, Repair};
use serde_json::json;

use crate::check::print_faults;
use crate::table::{self, Column};
use crate::target::{Target, Visit};
use crate::terminal::{BAD, DOUBTFUL, GOOD, PLAIN, Terminal};
use crate::wording;

const SOUND: &str = "sound, left alone";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Make the changes, and keep the original beside the log
    #[arg(long)]
    write: bool,
    /// Take this unknown event type for a plugin's, and mark it for DSH to skip. May be repeated
    #[arg(long = "skip-event", value_name = "TYPE")]
    skipped_events: Vec<String>,
}

pub(crate) fn run(target: Target, options: &Options, terminal: &mut Terminal) -> io::Result<bool> {
    let write = options.write;
    let is_folder = target.is_folder;
    let mut visits = Vec::new();
    let repair = |log: &Log| {
        let log = log.clone().with_skipped_events(&options.skipped_events);
        if write { log.repair() } else { log.plan_repair() }
    };
    for visit in target.visit(repair) {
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

fn holds_unknowns(repair: &Repair) -> bool {
    repair.remaining.iter().any(|fault| fault.effect == Effect::Unknown)
}

fn describe(visit: &Visit<Repair>, write: bool) -> (anstyle::Style, &'static str) {
    match (outcome(visit), write) {
        _ if visit.result.as_ref().is_ok_and(holds_unknowns) => (DOUBTFUL, "unknown, left alone"),
        (Some(Outcome::Sound), _) => (GOOD, SOUND),
        (Some(Outcome::Mended), true) => (GOOD, "mended"),
        (Some(Outcome::Mended), false) => (DOUBTFUL, "can be mended"),
        (Some(Outcome::Improved), true) => (DOUBTFUL, "mended in part"),
        (Some(Outcome::Improved), false) => (DOUBTFUL, "can be mended in part"),
        (Some(_), _) => (BAD, "can't be mended without guessing"),
        (None, _) => (BAD, "failed"),
    }
}

fn print(visit: &Visit<Repair>, write: bool, terminal: &mut Terminal) -> io::Result<()> {
    let (style, words) = describe(visit, write);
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
    if holds_unknowns(repair) {
        print_advice(repair, terminal)?;
    }
    if let Some(backup) = &repair.backup {
        let name = backup.file_stem().unwrap_or_default().display();
        terminal.line(PLAIN, &format!("  The original is kept as {}", backup.display()))?;
        terminal.line(PLAIN, &format!("  To restore it, close DSH and rename it to {name}."))?;
    }
    terminal.flush()
}

fn print_advice(repair: &Repair, terminal: &mut Terminal) -> io::Result<()> {
    terminal.line(PLAIN, "  If your DSH opens this session, it is newer than this dsh-log.")?;
    let unknown = repair.remaining.iter().filter(|fault| fault.kind == FaultKind::UnknownEvent);
    let types: BTreeSet<_> = unknown.filter_map(|fault| fault.place.event.as_deref()).collect();
    if types.is_empty() {
        return Ok(());
    }
    let flags: String =
        types.iter().map(|kind| format!(" --skip-event {}", wording::shell_word(kind))).collect();
    terminal.line(PLAIN, &format!("  If it doesn't, and a plugin wrote those events, add{flags}"))
}

fn print_table(visits: &[Visit<Repair>], write: bool, terminal: &mut Terminal) -> io::Result<()> {
    let mut rows = Vec::new();
    let unsound = visits.iter().filter(|visit| outcome(visit) != Some(Outcome::Sound));
    rows.extend(unsound.map(|visit| {
        let changes = visit.result.iter().flat_map(|repair| &repair.changes);
        let losses = changes.clone().filter(|change| change.loss.is_some());
        let folder = visit.path.parent().and_then(|folder| folder.file_name());
        vec![
            folder.unwrap_or_default().to_string_lossy().into(),
            describe(visit, write).1.into(),
            changes.map(|change| change.count).sum::<u64>().to_string(),
            losses.map(|change| change.count).sum::<u64>().to_string(),
        ]
    }));
    let sound = wording::count(visits.len() - rows.len(), "log");
    rows.push(vec![sound, SOUND.into(), "0".into(), "0".into()]);
    terminal.line(PLAIN, "")?;
    let [changes, losses] = ["CHANGES", "LOSSES"].map(Column::text);
    let session = Column::text("SESSION").cut_to(16);
    table::print(&[session, Column::text("RESULT").cut_to(16), changes, losses], &rows, terminal)
}
