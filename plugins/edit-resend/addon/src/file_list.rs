//! What the page and the scripts are shown of files: a list to choose from, a diff, and a report.

use std::path::Path;

use bridle_checkpoints::{
    Conflict, Content, Gap, Omission, Outcome, PastRestore, PlannedFile, Preview, Restore, Store,
};
use serde::Serialize;
use ts_rs::TS;

use crate::line_diff::LineDiff;

/// Each row reads two files, and nobody reads a longer list.
const MOST_ROWS: usize = 300;
const MOST_DIFF_LINES: usize = 2000;
const MOST_LINE_CHARS: usize = 1000;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileList {
    /// The files, with conflicts first.
    rows: Vec<FileRow>,
    /// How many more files there are than rows.
    unlisted: usize,
    /// How many files, listed or not, are restored by default.
    restorable: usize,
    gaps: Vec<Gap>,
    has_git_head_moved: bool,
}

#[derive(Serialize, TS)]
struct FileRow {
    /// Its whole path.
    id: String,
    name: String,
    /// What to send to pick it.
    key: String,
    change: FileChange,
    /// The numbers of added and removed lines, if it is text.
    lines: Option<[u32; 2]>,
    conflict: Option<Conflict>,
    omission: Option<Omission>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum FileChange {
    Added,
    Changed,
    Deleted,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileDiff {
    /// Missing unless both sides are text.
    lines: Option<Vec<String>>,
    is_cut_short: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FilesReport {
    restored: Vec<String>,
    skipped: Vec<SkippedFile>,
}

#[derive(Serialize, TS)]
struct SkippedFile {
    path: String,
    reason: SkipReason,
    /// The system's words, for a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    cause: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
enum SkipReason {
    Conflict(Conflict),
    Omission(Omission),
    Other(OtherReason),
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum OtherReason {
    Left,
    Blocked,
    Failed,
    Pending,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RestoreRow {
    id: String,
    time: u64,
    restored: usize,
    /// The first of the files that were skipped.
    skipped: Vec<SkippedFile>,
    skipped_count: usize,
    has_ended: bool,
    is_undo: bool,
    is_undone: bool,
    /// Whether the strip shows it: nothing has happened since, or some file is not as was asked.
    is_news: bool,
}

/// Turns a plan into rows and diffs for the page.
pub(crate) struct Viewer<'a> {
    pub(crate) store: &'a Store,
    /// The session's workspace. Paths inside it are shown relative to it.
    pub(crate) folder: &'a Path,
    /// Whether to show the work that the plan takes back, in place of what it does.
    pub(crate) is_reversed: bool,
}

impl Viewer<'_> {
    pub(crate) fn list(&self, preview: Preview) -> FileList {
        let mut files = Vec::from_iter(preview.plan.files());
        files.sort_by_key(|file| (file.omission().is_some(), file.conflict.is_none()));
        let is_restorable =
            |file: &&&PlannedFile| file.conflict.is_none() && file.omission().is_none();
        FileList {
            rows: files.iter().take(MOST_ROWS).map(|file| self.row(file)).collect(),
            unlisted: files.len().saturating_sub(MOST_ROWS),
            restorable: files.iter().filter(is_restorable).count(),
            gaps: preview.gaps,
            has_git_head_moved: preview.has_git_head_moved,
        }
    }

    pub(crate) fn diff(&self, file: &PlannedFile) -> FileDiff {
        let Some(diff) = self.line_diff(file) else {
            return FileDiff { lines: None, is_cut_short: false };
        };
        let shown = diff.unified.lines().take(MOST_DIFF_LINES);
        let lines =
            Vec::from_iter(shown.map(|line| String::from_iter(line.chars().take(MOST_LINE_CHARS))));
        FileDiff { is_cut_short: !diff.unified.lines().eq(&lines), lines: Some(lines) }
    }

    fn row(&self, file: &PlannedFile) -> FileRow {
        FileRow {
            id: file.whole_path().display().to_string(),
            name: name(file, self.folder),
            key: file.key(),
            change: match self.in_order([&file.from, &file.to]) {
                [Content::Absent, _] => FileChange::Added,
                [_, Content::Absent] => FileChange::Deleted,
                _ => FileChange::Changed,
            },
            lines: self.line_diff(file).map(|diff| [diff.added, diff.removed]),
            conflict: file.conflict,
            omission: file.omission(),
        }
    }

    fn line_diff(&self, file: &PlannedFile) -> Option<LineDiff> {
        let [before, after] = self.in_order(self.store.bytes_of(file).ok()?);
        LineDiff::between(&before, &after)
    }

    fn in_order<T>(&self, [from, to]: [T; 2]) -> [T; 2] {
        if self.is_reversed { [to, from] } else { [from, to] }
    }
}

pub(crate) fn report(restore: &Restore, folder: &Path) -> FilesReport {
    let mut report = FilesReport { restored: Vec::new(), skipped: Vec::new() };
    for (file, outcome) in restore.files() {
        let path = name(file, folder);
        let (reason, cause) = match outcome {
            Outcome::Restored => {
                report.restored.push(path);
                continue;
            }
            Outcome::Conflict(conflict) => (SkipReason::Conflict(*conflict), None),
            Outcome::NotCaptured(omission) => (SkipReason::Omission(*omission), None),
            Outcome::Left => (SkipReason::Other(OtherReason::Left), None),
            Outcome::Blocked => (SkipReason::Other(OtherReason::Blocked), None),
            Outcome::Failed(cause) => (SkipReason::Other(OtherReason::Failed), Some(cause.clone())),
            _ => (SkipReason::Other(OtherReason::Pending), None),
        };
        report.skipped.push(SkippedFile { path, reason, cause });
    }
    report
}

/// Gives nothing for a restore that had no files.
pub(crate) fn restore_row(past: &PastRestore, folder: &Path) -> Option<RestoreRow> {
    let FilesReport { restored, mut skipped } = report(&past.restore, folder);
    let (has_ended, skipped_count) = (past.restore.has_ended(), skipped.len());
    let went_wrong = |(_, outcome)| matches!(outcome, &(Outcome::Failed(_) | Outcome::Blocked));
    let is_news = past.is_current || !has_ended || past.restore.files().any(went_wrong);
    skipped.truncate(MOST_ROWS);
    (restored.len() + skipped_count > 0).then(|| RestoreRow {
        id: past.restore.id.clone(),
        time: past.restore.time,
        restored: restored.len(),
        skipped,
        skipped_count,
        has_ended,
        is_undo: past.is_undo,
        is_undone: past.is_undone,
        is_news,
    })
}

fn name(file: &PlannedFile, folder: &Path) -> String {
    let is_here = file.root == folder || file.omission() == Some(Omission::Outside);
    let path = if is_here { file.path.clone() } else { file.whole_path().display().to_string() };
    let is_folder = |one: &Content, other: &Content| {
        one.is_folder() && (other.is_folder() || *other == Content::Absent)
    };
    if is_folder(&file.from, &file.to) || is_folder(&file.to, &file.from) {
        path + "/"
    } else {
        path
    }
}
