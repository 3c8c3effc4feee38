//! What the page and the scripts ask about a conversation.

use bridle_kit::{Addon, Failure};
use bridle_versions::{Tree, Unsent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::outline::{self, OutlineTurn, OutlineVersion};
use crate::{Log, Versions, draft, failure, is_among, pagers, predecessor};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("status", status);
    addon.background("pagers", |it: &Versions, Conversation { log, deleted }| {
        let tree = it.tree(&log, &deleted)?;
        Ok(tree.map(|tree| pagers::pagers(&tree, &log.fold())).unwrap_or_default())
    });
    addon.background("outline", |it: &Versions, Conversation { log, deleted }| {
        let versions = it.tree(&log, &deleted)?.as_ref().map(outline::versions).unwrap_or_default();
        let session = &log.header.id;
        let counts = it.recorder.store().history(&it.history_name(session)?).file_counts(session);
        Ok(Outline { turns: outline::turns(&log.fold(), &counts.unwrap_or_default()), versions })
    });
    addon.background("draft", |_: &Versions, OpenDraft { log, message_id, block }| {
        draft::draft(&log.fold(), &message_id, block).map_err(failure)
    });
    addon.background("timeline", |it: &Versions, log: Log| {
        let tree = it.tree(&log, &[])?;
        Ok(predecessor::timeline(&log.header.clone(), &log.fold(), tree.as_ref()))
    });
    addon.background("sessions", |it: &Versions, ()| {
        let trees = it.store.trees().map_err(failure)?;
        Ok(Vec::from_iter(trees.iter().flat_map(Tree::versions).map(|it| it.session.clone())))
    });
    addon.background("successors", successors);
    // It gives nothing if a person has archived the whole conversation.
    addon.background("visibleSession", |it: &Versions, FindVisible { session_id, archived }| {
        Ok(it.store.locate(&session_id, None, is_among(&archived)).ok().map(|(_, visible)| visible))
    });
}

#[derive(Deserialize, TS)]
struct Conversation {
    log: Log,
    /// The sessions that are known to be gone.
    deleted: Vec<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct OpenDraft {
    log: Log,
    message_id: String,
    block: Option<usize>,
}

/// What the store has to say about a session.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Status {
    has_versions: bool,
    unsent: Vec<Unsent>,
    damaged_files: Vec<String>,
}

#[derive(Serialize, TS)]
struct Outline {
    turns: Vec<OutlineTurn>,
    versions: Vec<OutlineVersion>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct FindVisible {
    session_id: String,
    archived: Vec<String>,
}

#[derive(Deserialize, TS)]
struct HiddenSessions {
    archived: Vec<String>,
    deleted: Vec<String>,
}

/// A version to show in place of one whose session was deleted.
#[derive(Serialize, TS)]
struct Successor {
    deleted: String,
    version: u32,
    session: String,
}

impl Versions {
    fn tree(&self, log: &Log, deleted: &[String]) -> Result<Option<Tree>, Failure> {
        let mut tree = self.store.tree(&log.header.id).map_err(failure)?;
        tree.iter_mut().for_each(|tree| tree.mark_deleted(is_among(deleted)));
        Ok(tree)
    }
}

fn status(it: &Versions, session: String) -> Result<Status, Failure> {
    // Reading is what finds damage, so it comes first.
    let has_versions = it.store.tree(&session).map_err(failure)?.is_some();
    let unsent = it.store.unsent(&session).map_err(failure)?;
    let damaged = it.store.damaged_files().map_err(failure)?;
    let damaged_files = damaged.iter().map(|path| path.display().to_string()).collect();
    Ok(Status { has_versions, unsent, damaged_files })
}

fn successors(it: &Versions, hidden: HiddenSessions) -> Result<Vec<Successor>, Failure> {
    let successor = |mut tree: Tree| {
        tree.mark_deleted(is_among(&hidden.deleted));
        let next = tree.successor(is_among(&hidden.archived))?;
        let deleted = tree.current().session.clone();
        Some(Successor { deleted, version: next.id, session: next.session.clone() })
    };
    Ok(it.store.trees().map_err(failure)?.into_iter().filter_map(successor).collect())
}
