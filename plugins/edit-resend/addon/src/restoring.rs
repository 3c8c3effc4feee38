//! Previews restores, and carries out those that a person asks for apart from an edit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bridle_checkpoints::{Gap, History, Plan, Point, Preview, Selection, Store};
use bridle_kit::{Addon, Failure};
use bridle_versions::Cut;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::file_list::{self, FileDiff, FileList, FilesReport, RestoreRow, Viewer};
use crate::{Log, Versions, failure, files_failure};

const MOST_RESTORES: usize = 20;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("filesState", files_state);
    addon.background("restores", |it: &Versions, place: Place| it.restores(&place, MOST_RESTORES));
    addon.background("fileList", |it: &Versions, query: FilesQuery| {
        let (store, folder) = (it.recorder.store(), query.place.folder());
        Ok::<FileList, _>(query.viewer(&store, &folder).list(it.preview(&store, &query)?))
    });
    addon.background("fileDiff", file_diff);
    addon.background("restoreFiles", restore_files);
    addon.background("finishRestores", |it: &Versions, ()| {
        it.recorder.store().finish_restores().map(drop).map_err(files_failure)
    });
}

/// How the files that a person ticked differ from the default.
#[derive(Default, Serialize, Deserialize, TS)]
pub(crate) struct Picks {
    /// The keys of conflicts to restore.
    pub(crate) picked: Vec<String>,
    /// The ids of files to leave.
    pub(crate) left: Vec<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Place {
    pub(crate) session_id: String,
    pub(crate) folder: Option<PathBuf>,
}

/// Where the files are to go.
#[derive(Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum FilesTarget {
    /// To where they were before a message.
    Before { message_id: String },
    /// To where the session's own work left them.
    Own,
    /// To where they were before a restore.
    Undo { id: String },
    /// Nowhere: this only shows all that a version has changed.
    Changes { version: Option<u32> },
}

#[derive(Deserialize, TS)]
struct FilesQuery {
    place: Place,
    target: FilesTarget,
    /// Needed for a target that names a message.
    #[ts(optional)]
    log: Option<Log>,
}

#[derive(Deserialize, TS)]
struct DiffQuery {
    query: FilesQuery,
    /// The id of a row in the list of files.
    id: String,
}

#[derive(Deserialize, TS)]
struct RestoreRequest {
    query: FilesQuery,
    id: String,
    picks: Option<Picks>,
    /// The id of the session's latest message.
    anchor: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct FilesState {
    /// How many files belong to another version.
    elsewhere: usize,
    last_restore: Option<RestoreRow>,
}

impl Place {
    /// The folder with its links resolved, which is how a checkpoint names it.
    pub(crate) fn folder(&self) -> PathBuf {
        self.folder.as_ref().and_then(|it| dunce::canonicalize(it).ok()).unwrap_or_default()
    }
}

impl FilesQuery {
    fn viewer<'a>(&self, store: &'a Store, folder: &'a std::path::Path) -> Viewer<'a> {
        Viewer { store, folder, is_reversed: matches!(self.target, FilesTarget::Before { .. }) }
    }

    fn cut(&self, message_id: &str) -> Result<Cut, Failure> {
        let log =
            self.log.as_ref().ok_or_else(|| Failure::new("invalid-input", "the log is missing"))?;
        let transcript = bridle_versions::Transcript::new(log.header.clone(), &log.events);
        Ok(transcript.cut_before(transcript.find(message_id).map_err(failure)?.1))
    }
}

impl Picks {
    pub(crate) fn selection(self) -> Selection {
        let mut selection = Selection::default();
        selection.picked.extend(self.picked);
        selection.left.extend(self.left.into_iter().map(PathBuf::from));
        selection
    }
}

impl Versions {
    pub(crate) fn history<'a>(
        &self,
        store: &'a Store,
        session: &str,
    ) -> Result<History<'a>, Failure> {
        Ok(store.history(&self.history_name(session)?))
    }

    fn preview(&self, store: &Store, query: &FilesQuery) -> Result<Preview, Failure> {
        let session = &query.place.session_id;
        let (history, mut preview) = (self.history(store, session)?, Preview::default());
        match &query.target {
            FilesTarget::Before { message_id } => {
                let Cut { kept, first_dropped_call, .. } = query.cut(message_id)?;
                preview = history.preview(Point::within(session, &kept)).map_err(files_failure)?;
                let since = preview.since.map_or(i64::MAX, u64::cast_signed);
                if first_dropped_call.is_some_and(|time| time < since) {
                    preview
                        .gaps
                        .push(Gap::new("not-recorded", "some of those steps were not recorded"));
                }
            }
            FilesTarget::Own => {
                preview = history.preview(Point::end_of(session)).map_err(files_failure)?
            }
            FilesTarget::Undo { id } => {
                preview.plan = history.preview_undo(id).map_err(files_failure)?
            }
            FilesTarget::Changes { version } => {
                let shown = self.store.locate(session, *version, |_| false).map_err(failure)?.0;
                preview.plan = history.changes_of(&shown).map_err(files_failure)?;
            }
        }
        Ok(preview)
    }

    fn restores(&self, place: &Place, most: usize) -> Result<Vec<RestoreRow>, Failure> {
        let (store, folder) = (self.recorder.store(), place.folder());
        let past =
            self.history(&store, &place.session_id)?.restores(most).map_err(files_failure)?;
        Ok(past.iter().filter_map(|past| file_list::restore_row(past, &folder)).collect())
    }
}

fn files_state(it: &Versions, place: Place) -> Result<FilesState, Failure> {
    let store = it.recorder.store();
    let changes = it.history(&store, &place.session_id)?.changes_to_reach(&place.session_id);
    let elsewhere = count_restorable(&changes.map_err(files_failure)?);
    Ok(FilesState { elsewhere, last_restore: it.restores(&place, 1)?.pop() })
}

fn file_diff(it: &Versions, DiffQuery { query, id }: DiffQuery) -> Result<FileDiff, Failure> {
    let (store, folder) = (it.recorder.store(), query.place.folder());
    let plan = it.preview(&store, &query)?.plan;
    let file = plan.files().find(|file| file.whole_path().as_os_str() == id.as_str());
    let file =
        file.ok_or_else(|| Failure::new("unknown-file", format!("{id} is not among those files")))?;
    Ok(query.viewer(&store, &folder).diff(file))
}

fn restore_files(it: &Versions, request: RestoreRequest) -> Result<FilesReport, Failure> {
    let RestoreRequest { query, id, picks, anchor } = request;
    let (store, session) = (it.recorder.store(), &query.place.session_id);
    let (history, selection) =
        (it.history(&store, session)?, picks.unwrap_or_default().selection());
    check_free(&store, &it.preview(&store, &query)?.plan, &[])?;
    let restore = match &query.target {
        FilesTarget::Before { message_id } => {
            let kept = query.cut(message_id)?.kept;
            history.rewind_files(&id, Point::within(session, &kept), anchor.as_deref(), &selection)
        }
        FilesTarget::Own => history.restore(&id, Point::end_of(session), &selection),
        FilesTarget::Undo { id: undone } => history.undo(&id, undone, &selection),
        FilesTarget::Changes { .. } => {
            return Err(Failure::new("invalid-input", "that is only a list"));
        }
    };
    Ok(file_list::report(&restore.map_err(files_failure)?, &query.place.folder()))
}

pub(crate) fn check_free(store: &Store, plan: &Plan, own: &[String]) -> Result<(), Failure> {
    let changed = plan.files().filter(|file| file.omission().is_none());
    let roots = BTreeSet::from_iter(changed.map(|file| &file.root));
    roots.into_iter().try_for_each(|root| store.check_free(root, own)).map_err(files_failure)
}

pub(crate) fn count_restorable(plan: &Plan) -> usize {
    plan.files().filter(|file| file.omission().is_none()).count()
}
