//! Decides which stored contents stay: those that a recent step or restore refers to, as far as
//! they fit.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::time::UNIX_EPOCH;

use bridle_store::if_found;

use crate::history::tree::{Kind, Step};
use crate::history::{changes_of, read_tree};
use crate::index::Index;
use crate::restore::{BEGUN, ENDED, read_journal};
use crate::stamp::now_ms;
use crate::{Error, Hash, Store, listing, paths};

/// Something that needs stored contents.
enum Claim {
    Contents(Vec<Hash>),
    Checkpoint(Hash),
    Step(Step),
}

/// When not everything fits under the cap, each kind gives way to those before it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    UnderWay,
    /// What a restore replaced may exist nowhere else.
    Restore,
    History,
}

impl Store {
    /// The contents to keep. It also removes the histories and journals that have expired.
    pub(crate) fn needed(&self, index: &Index) -> Result<HashSet<Hash>, Error> {
        let oldest = now_ms().saturating_sub(self.limits.age.as_millis() as u64);
        let mut claims = self.claims(oldest)?;
        claims.sort_by(|one, other| (&one.0, Reverse(one.1)).cmp(&(&other.0, Reverse(other.1))));
        // Cutting to below the cap leaves room, so that the next step need not collect again.
        let (mut needed, mut room) = (HashSet::new(), self.limits.store_bytes / 4 * 3);
        for (priority, time, claim) in claims {
            if priority != Priority::UnderWay && time < oldest {
                continue;
            }
            let mut more = HashSet::new();
            expand(claim, index, &needed, &mut more);
            let size =
                more.iter().filter_map(|hash| index.places.get(hash)).map(|it| it.size).sum();
            if priority == Priority::UnderWay || size <= room {
                room = room.saturating_sub(size);
                needed.extend(more);
            }
        }
        Ok(needed)
    }

    fn claims(&self, oldest: u64) -> Result<Vec<(Priority, u64, Claim)>, Error> {
        let mut claims = Vec::new();
        let activities =
            self.processes()?.into_iter().flat_map(|it| it.activities.branches.into_values());
        for step in activities.filter_map(|activity| activity.step) {
            let announced =
                Claim::Contents(step.announced.values().filter_map(|it| it.hash()).collect());
            let before = step.before.ok().map(|it| Claim::Checkpoint(it.hash));
            claims.extend(
                before.into_iter().chain([announced]).map(|it| (Priority::UnderWay, 0, it)),
            );
        }
        for extension in [BEGUN, ENDED] {
            for path in paths::list(&self.restores(), extension)? {
                if extension == ENDED && remove_if_older(&path, oldest)? {
                    continue;
                }
                let journal = match read_journal(&path) {
                    Ok(None) | Err(Error::Store(bridle_store::Error::Damaged { .. })) => continue,
                    other => other?.expect("no journal is matched above"),
                };
                let contents =
                    journal.entries.iter().flat_map(|it| [it.file.from.hash(), it.file.to.hash()]);
                let priority =
                    if extension == BEGUN { Priority::UnderWay } else { Priority::Restore };
                claims.push((
                    priority,
                    journal.time,
                    Claim::Contents(contents.flatten().collect()),
                ));
            }
        }
        for path in paths::list(&self.histories(), "json")? {
            if remove_if_older(&path, oldest)? {
                for lock in ["busy", "json.lock"] {
                    if_found(fs_err::remove_file(path.with_extension(lock)))?;
                }
            }
            let Some(tree) = read_tree(&path)? else { continue };
            // The latest capture ranks just below the last step, since only the capture can be made
            // again.
            let time = tree.nodes.last().map_or(tree.since, |node| node.time).saturating_sub(1);
            claims.extend(
                tree.latest.map(|it| (Priority::History, time, Claim::Checkpoint(it.hash))),
            );
            for node in tree.nodes {
                if let Kind::Step(step) = node.kind {
                    claims.push((Priority::History, node.time, Claim::Step(step)));
                }
            }
        }
        Ok(claims)
    }
}

/// Adds the contents that a claim needs to `more`. A list that can no longer be read needs nothing.
fn expand(claim: Claim, index: &Index, needed: &HashSet<Hash>, more: &mut HashSet<Hash>) {
    let contents = match claim {
        Claim::Contents(contents) => contents,
        Claim::Step(step) => {
            let changes = changes_of(&step, index).into_iter().flatten();
            changes
                .flat_map(|it| [it.before.hash(), it.after.hash()])
                .chain([step.changes])
                .flatten()
                .collect()
        }
        Claim::Checkpoint(hash) if needed.contains(&hash) || !more.insert(hash) => return,
        Claim::Checkpoint(hash) => {
            let entries =
                index.read(hash).and_then(|bytes| listing::decode(&bytes)).unwrap_or_default();
            for inner in entries.iter().filter_map(|entry| entry.listing) {
                expand(Claim::Checkpoint(inner), index, needed, more);
            }
            entries.iter().filter_map(|entry| entry.content.hash()).collect()
        }
    };
    more.extend(contents.into_iter().filter(|hash| !needed.contains(hash)));
}

fn remove_if_older(path: &Path, oldest: u64) -> Result<bool, Error> {
    let written =
        fs_err::metadata(path)?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let is_older = (written.as_millis() as u64) < oldest;
    is_older.then(|| fs_err::remove_file(path)).transpose()?;
    Ok(is_older)
}
