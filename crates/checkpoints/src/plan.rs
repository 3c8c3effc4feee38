//! Works out what a restore would do to each path, and where it would meet someone else's work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::workspace::Workspaces;
use crate::{Change, Content, Error, Hash, Omission, Store, paths};

/// Changes to make one after another, folded into one for each path.
#[derive(Debug, Clone, Default)]
pub struct Route {
    pub(crate) files: BTreeMap<PathBuf, PlannedFile>,
}

/// What a restore would do, as things stand.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub(crate) files: Vec<PlannedFile>,
}

/// One path of a [`Plan`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedFile {
    /// The captured folder.
    pub root: PathBuf,
    /// As in [`Change::path`].
    pub path: String,
    /// What is there now.
    pub from: Content,
    /// What the restore would put there.
    pub to: Content,
    /// Why the restore leaves it alone, unless it is picked.
    pub conflict: Option<Conflict>,
}

/// Why a path may hold someone else's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Conflict {
    /// It is no longer as the changes left it.
    ChangedSince,
    /// Someone else changed it between two of the changes.
    ChangedBetween,
    /// See [`Change::is_in_doubt`].
    InDoubt,
}

/// How a person departs from the default, which is to restore all that has no conflict.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The [keys](PlannedFile::key) of conflicts to restore all the same.
    pub picked: BTreeSet<String>,
    /// The [whole paths](PlannedFile::whole_path) to leave alone.
    pub left: BTreeSet<PathBuf>,
}

impl Route {
    /// The way back through `changes`, which were made in `root`.
    pub fn undoing(root: &Path, changes: Vec<Change>) -> Self {
        let mut route = Self::default();
        changes.into_iter().rev().for_each(|change| route.push(root, change.reversed()));
        route
    }

    /// Adds a change to make after those that it has.
    pub(crate) fn push(&mut self, root: &Path, change: Change) {
        let Change { path, before, after, is_in_doubt } = change;
        let file = self.files.entry(paths::join(root, &path)).or_insert_with(|| {
            let (root, from, to) = (root.to_owned(), before.clone(), before.clone());
            PlannedFile { root, path, from, to, conflict: None }
        });
        let between = (file.to != before).then_some(Conflict::ChangedBetween);
        file.conflict = file.conflict.or(between).or(is_in_doubt.then_some(Conflict::InDoubt));
        file.to = after;
    }

    /// What it would change if the files were as it expects them. That needs no look at them.
    pub(crate) fn expected(self) -> Plan {
        Plan { files: self.files.into_values().filter(|file| file.from != file.to).collect() }
    }
}

impl Store {
    /// Compares a route with the files as they are now. It changes nothing.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn plan(&self, route: Route) -> Result<Plan, Error> {
        let mut plan = route.expected();
        if plan.files.is_empty() {
            return Ok(plan);
        }
        let (_lock, mut workspaces) = (self.share()?, Workspaces::new(self));
        let index = self.index()?;
        plan.files.retain_mut(|file| {
            if file.to.omission().is_some() {
                return true;
            }
            let now = workspaces.look(&file.root, &file.path).content;
            if file.from.omission().is_some() && now != file.to {
                // The step's result was not captured, so we cannot tell whose the file is. It may
                // be overwritten on request, but is never deleted.
                if file.to.hash().is_some() {
                    (file.from, file.conflict) = (now, Some(Conflict::InDoubt));
                }
            } else if now != file.from {
                (file.from, file.conflict) = (now, Some(Conflict::ChangedSince));
            }
            if file.from != file.to && file.to.hash().is_some_and(|hash| !index.has(hash)) {
                file.to = Content::unknown(Omission::Expired);
            }
            file.from != file.to
        });
        Ok(plan)
    }

    /// The bytes of a planned file now, and after the restore. A link's are those of its target.
    ///
    /// # Errors
    ///
    /// [`Error::Missing`] if either was not captured.
    pub fn bytes_of(&self, file: &PlannedFile) -> Result<[Vec<u8>; 2], Error> {
        let (_lock, index) = (self.share()?, self.index()?);
        let read = |content: &Content| match content {
            Content::File { hash, .. } if index.has(*hash) => index.read(*hash),
            Content::File { .. } => {
                let look = Workspaces::new(self).look(&file.root, &file.path);
                (look.content == *content).then_some(look.bytes).ok_or(Error::Missing)
            }
            Content::Link { target } => Ok(target.clone().into()),
            Content::Absent | Content::Folder { .. } => Ok(Vec::new()),
            Content::Unknown { .. } => Err(Error::Missing),
        };
        Ok([read(&file.from)?, read(&file.to)?])
    }
}

impl Plan {
    /// The paths to show a person, in order. A folder that goes with what it holds is left out.
    pub fn files(&self) -> impl Iterator<Item = &PlannedFile> {
        let next = self.files.iter().skip(1).map(Some).chain([None]);
        self.files.iter().zip(next).filter(|(file, next)| !file.goes_with(*next)).map(|it| it.0)
    }
}

impl PlannedFile {
    /// Its root and its path together.
    pub fn whole_path(&self) -> PathBuf {
        paths::join(&self.root, &self.path)
    }

    /// Why it cannot be restored at all: either side was not captured.
    pub fn omission(&self) -> Option<Omission> {
        self.to.omission().or(self.from.omission())
    }

    /// Identifies the path together with both its contents, so that a pick no longer applies if the
    /// file changes.
    pub fn key(&self) -> String {
        Hash::name_for(&format!("{:?}", (self.whole_path(), &self.from, &self.to)))
    }

    pub(crate) fn is_only_folder(&self) -> bool {
        [&self.from, &self.to].iter().all(|it| it.is_folder() || **it == Content::Absent)
    }

    /// Whether it is a folder to make or remove, and `next` is in it.
    pub(crate) fn goes_with(&self, next: Option<&Self>) -> bool {
        let is_made_or_removed =
            self.is_only_folder() && self.from.is_folder() != self.to.is_folder();
        is_made_or_removed
            && next.is_some_and(|next| next.whole_path().starts_with(self.whole_path()))
    }
}
