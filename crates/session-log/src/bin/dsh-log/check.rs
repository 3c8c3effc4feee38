use std::io;

use bridle_session_log::{Effect, Fault, Log, Report, Verdict};
use serde_json::json;

use crate::target::{Target, Visit};
use crate::terminal::{FAINT, PLAIN, Terminal};
use crate::wording;

pub(crate) fn run(target: Target, terminal: &mut Terminal) -> io::Result<bool> {
    let (is_folder, reads_all) = (target.is_folder, target.sqlite_store.is_none());
    let (mut verdicts, mut results) = (Vec::new(), Vec::new());
    for visit in target.visit(Log::check) {
        let verdict = visit.result.as_ref().map_or(Verdict::Refused, Report::verdict);
        verdicts.push(verdict);
        if terminal.wants_json {
            results.push_mut(visit.to_json(|report| json!(report)))["verdict"] = json!(verdict);
        } else if !is_folder || verdict != Verdict::Sound {
            print(&visit, verdict, terminal)?;
        }
    }
    if terminal.wants_json {
        terminal.json(results, is_folder)?;
    } else if is_folder {
        let unknown = verdicts.contains(&Verdict::Unknown).then_some(Verdict::Unknown);
        let kinds = [Verdict::Sound, Verdict::OpensWithFaults, Verdict::Refused];
        let tally = Vec::from_iter(kinds.into_iter().chain(unknown).map(|kind| {
            let count = verdicts.iter().filter(|verdict| **verdict == kind).count();
            format!("{count} {}", wording::verdict(kind).1)
        }));
        let total = wording::count(verdicts.len(), "log");
        terminal.line(PLAIN, &format!("{total}: {}", tally.join(", ")))?;
    }
    Ok(reads_all && verdicts.iter().all(|verdict| *verdict == Verdict::Sound))
}

fn print(visit: &Visit<Report>, verdict: Verdict, terminal: &mut Terminal) -> io::Result<()> {
    let (style, word) = wording::verdict(verdict);
    terminal.line(style, &format!("{}: {word}", visit.path.display()))?;
    match &visit.result {
        Ok(report) => {
            print_faults(&report.faults, terminal)?;
            if report.unlisted_faults > 0 {
                terminal.line(PLAIN, &format!("  and {} more", report.unlisted_faults))?;
            }
            report
                .notes
                .iter()
                .try_for_each(|note| terminal.line(FAINT, &format!("  note: {note}")))?;
        }
        Err(error) => terminal.line(PLAIN, &format!("  {error}"))?,
    }
    terminal.flush()
}

pub(crate) fn print_faults(faults: &[Fault], terminal: &mut Terminal) -> io::Result<()> {
    faults.iter().try_for_each(|fault| {
        let effect = match fault.effect {
            Effect::BlocksMigration => "DSH 0.2 won't migrate it",
            Effect::Dropped => "DSH drops this and what follows",
            Effect::Misbehaves => "the next prompt fails or goes wrong",
            Effect::Unknown => "only a DSH that knows it opens the log",
            _ => "DSH won't open it",
        };
        terminal.line(PLAIN, &format!("  {fault} [{effect}]"))
    })
}
