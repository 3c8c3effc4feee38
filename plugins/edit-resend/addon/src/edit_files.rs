//! What an edit does about the workspace's files: restores them, or keeps them for the new version.

use std::path::PathBuf;

use bridle_checkpoints::{Gap, Point, Preview};
use bridle_kit::{Addon, Failure};
use bridle_versions::{Edit, FileChoice};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::file_list::{self, FilesReport};
use crate::restoring::{Picks, Place, check_free, count_restorable};
use crate::{Versions, files_failure};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("applyFileChoice", apply_file_choice);
}

#[derive(Deserialize, TS)]
struct EditedFiles {
    edit: Edit,
    /// The ids of the messages that the new session starts with.
    kept: Vec<String>,
    folder: Option<PathBuf>,
}

#[derive(Serialize, TS)]
struct RestoredFiles {
    #[serde(flatten)]
    report: FilesReport,
    gaps: Vec<Gap>,
}

impl Versions {
    /// Refuses if any agent except that of `leaving` is at work where a restore would change files.
    pub(crate) fn check_restorable(
        &self,
        session: &str,
        kept: &[String],
        leaving: &str,
    ) -> Result<(), Failure> {
        let store = self.recorder.store();
        let preview = self.history(&store, session)?.preview(Point::within(session, kept));
        check_free(&store, &preview.map_err(files_failure)?.plan, &[leaving.into()])
    }

    pub(crate) fn has_files_to_restore(
        &self,
        session: &str,
        kept: &[String],
    ) -> Result<bool, Failure> {
        let store = self.recorder.store();
        let preview = self.history(&store, session)?.preview(Point::within(session, kept));
        Ok(count_restorable(&preview.map_err(files_failure)?.plan) > 0)
    }
}

/// Carries out an edit's `Files` action. It may be repeated after a crash.
fn apply_file_choice(
    it: &Versions,
    EditedFiles { edit, kept, folder }: EditedFiles,
) -> Result<Option<RestoredFiles>, Failure> {
    let Some(files) = edit.files else { return Ok(None) };
    let (store, name) = (it.recorder.store(), it.history_name(&files.source)?);
    it.histories.lock()?.insert(edit.to.clone(), name.clone());
    let history = store.history(&name);
    history.fork(&edit.to, Point::within(&files.source, &kept)).map_err(files_failure)?;
    match files.choice {
        FileChoice::Restore { picked, left } => {
            let point = Point::end_of(&edit.to);
            let Preview { plan, gaps, .. } = history.preview(point).map_err(files_failure)?;
            check_free(&store, &plan, &[edit.from, edit.to.clone()])?;
            let restore = history.restore(&edit.id, point, &Picks { picked, left }.selection());
            let folder = Place { session_id: edit.to, folder }.folder();
            return Ok(Some(RestoredFiles {
                report: file_list::report(&restore.map_err(files_failure)?, &folder),
                gaps,
            }));
        }
        FileChoice::Keep { tells } => {
            history
                .keep_files(&edit.to, kept.last().map(String::as_str), tells)
                .map_err(files_failure)?;
        }
        _ => {}
    }
    Ok(None)
}
