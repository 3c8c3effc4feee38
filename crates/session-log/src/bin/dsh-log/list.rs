use std::cmp::Reverse;
use std::io;

use bridle_session_log::{Error, Log, Verdict};
use serde::Serialize;
use serde_json::json;

use crate::target::{Target, Visit};
use crate::terminal::{PLAIN, Terminal};
use crate::wording;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    id: Option<String>,
    title: Option<String>,
    workspace: Option<String>,
    turns: usize,
    last_activity: Option<i64>,
    bytes: u64,
    verdict: Verdict,
}

pub(crate) fn run(target: Target, terminal: &mut Terminal) -> io::Result<bool> {
    let mut visits: Vec<_> = target.visit(read).collect();
    visits.sort_by_key(|visit| Reverse(visit.result.as_ref().ok().map(|it| it.last_activity)));
    if terminal.wants_json {
        let listings = visits.iter().map(|visit| visit.to_json(|listing| json!(listing)));
        terminal.json(listings.collect(), true)?;
    } else if visits.is_empty() {
        terminal.line(PLAIN, "No sessions.")?;
    } else {
        let heading = ["ID", "TITLE", "WORKSPACE", "TURNS", "LAST ACTIVITY", "SIZE", "STATE"];
        let rows = [heading.map(String::from)].into_iter().chain(visits.iter().map(row));
        terminal.table(&rows.collect::<Vec<_>>())?;
    }
    Ok(true)
}

fn read(log: &Log) -> Result<Listing, Error> {
    let summary = log.summary()?;
    let header = summary.report.header.as_ref();
    Ok(Listing {
        id: header.map(|header| header.id.clone()),
        workspace: header.and_then(|header| header.cwd.clone()),
        turns: summary.turns.len(),
        last_activity: summary.last_activity.or(header.map(|header| header.created_at)),
        bytes: log.path().map(fs_err::metadata).transpose()?.map_or(0, |file| file.len()),
        verdict: summary.report.verdict(),
        title: summary.title,
    })
}

fn row(Visit { path, result }: &Visit<Listing>) -> [String; 7] {
    // A session's folder is named after it, even when its header can't be read.
    let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
    let mut row: [String; 7] = Default::default();
    row[0] = folder.to_string_lossy().into();
    match result {
        Ok(listing) => [
            listing.id.clone().unwrap_or(std::mem::take(&mut row[0])),
            wording::clip(listing.title.as_deref().unwrap_or_default(), 40),
            listing.workspace.clone().unwrap_or_default(),
            listing.turns.to_string(),
            listing.last_activity.map(wording::time).unwrap_or_default(),
            wording::size(listing.bytes),
            wording::verdict(listing.verdict).1.into(),
        ],
        Err(error) => {
            row[6] = error.to_string();
            row
        }
    }
}
