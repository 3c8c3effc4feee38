//! The versions of one conversation, and which of them are alternatives to each other.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::{Change, Error, TextKind};

/// One version of a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Version {
    /// Names it within its store. It stays the same when the version moves to a copy.
    pub id: u32,
    /// The version that it was made from.
    pub parent: Option<u32>,
    /// The session that holds it now.
    pub session: String,
    /// The sessions that held it before they were copied.
    pub former_sessions: Vec<String>,
    /// When it was made, in epoch milliseconds.
    pub created_at: i64,
    /// When it last came into view, in epoch milliseconds.
    pub shown_at: i64,
    /// How it differs from its parent.
    pub change: Option<Change>,
}

/// The versions of one conversation, seen from one of them.
#[derive(Debug, Clone)]
pub struct Tree {
    /// In order of creation, so each comes after its parent.
    versions: Vec<Version>,
    parents: Vec<Option<usize>>,
    current: usize,
    deleted: BTreeSet<u32>,
}

/// The versions of a conversation that share every turn before one turn, and differ in that one.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternatives {
    /// The turn in which they differ.
    pub turn: u32,
    /// One version for each form of that turn, oldest form first. Where several versions have the
    /// same form, it is the one that was shown last.
    pub versions: Vec<u32>,
    /// The index in `versions` of the form that the current version has.
    pub current: usize,
    /// Whether no edit has changed the turn's prompt, so that only the replies differ.
    pub have_same_prompt: bool,
}

impl Version {
    pub(crate) fn holds(&self, session: &str) -> bool {
        self.session == session || self.former_sessions.iter().any(|former| former == session)
    }

    fn first_own_turn(&self) -> u32 {
        self.change.as_ref().map_or(0, |change| change.target_turn)
    }
}

impl Tree {
    /// Picks the conversation that `session` belongs to out of every stored version.
    pub(crate) fn of(session: &str, all: Vec<Version>) -> Option<Self> {
        Self::all(all)
            .into_iter()
            .find_map(|tree| Some(Self { current: position(&tree.versions, session)?, ..tree }))
    }

    /// Sorts every stored version into conversations, each seen from the version last shown.
    pub(crate) fn all(all: Vec<Version>) -> Vec<Self> {
        let (mut trees, mut places) = (Vec::<Self>::new(), HashMap::new());
        for version in all {
            let parent = version.parent.and_then(|parent| places.get(&parent).copied());
            let at = parent.map_or(trees.len(), |(tree, _)| tree);
            if at == trees.len() {
                let (versions, parents, current, deleted) = Default::default();
                trees.push(Self { versions, parents, current, deleted });
            }
            let tree = &mut trees[at];
            let index = tree.versions.len();
            if tree.versions.get(tree.current).is_some_and(|it| it.shown_at <= version.shown_at) {
                tree.current = index;
            }
            places.insert(version.id, (at, index));
            tree.parents.push(parent.map(|(_, index)| index));
            tree.versions.push(version);
        }
        trees
    }

    /// Marks the versions whose sessions are gone, so that they are not offered as alternatives.
    pub fn mark_deleted(&mut self, is_deleted: impl Fn(&str) -> bool) {
        let deleted = self.versions.iter().filter(|version| is_deleted(&version.session));
        self.deleted = deleted.map(|version| version.id).collect();
    }

    /// Whether [`mark_deleted`](Self::mark_deleted) found its session gone.
    pub fn is_deleted(&self, version: &Version) -> bool {
        self.deleted.contains(&version.id)
    }

    /// The version to show in place of the current one, if that is deleted and the rest are archived.
    pub fn successor(&self, is_archived: impl Fn(&str) -> bool) -> Option<&Version> {
        let left = || self.versions.iter().filter(|version| !self.is_deleted(version));
        let is_lost = self.is_deleted(self.current()) && left().all(|it| is_archived(&it.session));
        left().filter(|_| is_lost).max_by_key(|version| version.shown_at)
    }

    /// Every version, in order of creation.
    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    /// The version that the tree is seen from.
    pub fn current(&self) -> &Version {
        &self.versions[self.current]
    }

    /// Looks a version up by id.
    ///
    /// # Errors
    ///
    /// When it is not a version of this conversation.
    pub fn version(&self, id: u32) -> Result<&Version, Error> {
        self.versions.iter().find(|version| version.id == id).ok_or(Error::UnknownVersion(id))
    }

    /// The alternatives to the current version, for each turn that has any, in order.
    pub fn alternatives(&self) -> Vec<Alternatives> {
        let turns: BTreeSet<u32> = self.versions.iter().map(Version::first_own_turn).collect();
        turns.into_iter().filter_map(|turn| self.alternatives_at(turn)).collect()
    }

    fn alternatives_at(&self, turn: u32) -> Option<Alternatives> {
        // Versions are alternatives when they share the turns before this one, but not this one.
        let earlier = self.authors(|first_own| first_own < turn);
        let authors = self.authors(|first_own| first_own <= turn);
        let alternatives: Vec<usize> = (0..self.versions.len())
            .filter(|&index| authors[index] == index && earlier[index] == earlier[self.current])
            .collect();
        let last_seen = |&author: &usize| {
            let heirs = self.versions.iter().zip(&authors).filter(|(_, it)| **it == author);
            let heirs = heirs.filter(|(version, _)| !self.is_deleted(version));
            heirs.map(|(version, _)| (version.shown_at, version.id)).max().map(|(_, id)| id)
        };
        let alternatives =
            Vec::from_iter(alternatives.into_iter().filter(|it| last_seen(it).is_some()));
        if alternatives.len() < 2 {
            return None;
        }
        let mut changes = alternatives[1..].iter().flat_map(|&it| &self.versions[it].change);
        Some(Alternatives {
            turn,
            versions: alternatives.iter().filter_map(last_seen).collect(),
            current: alternatives.iter().position(|&index| index == authors[self.current])?,
            have_same_prompt: changes.all(|change| change.block_kind != Some(TextKind::User)),
        })
    }

    /// For each version, finds the *author* of its turns up to some point: the nearest of itself
    /// and its ancestors whose first own turn `qualifies`. Versions with the same author share
    /// those turns.
    fn authors(&self, qualifies: impl Fn(u32) -> bool) -> Vec<usize> {
        let mut authors = Vec::with_capacity(self.versions.len());
        for (index, version) in self.versions.iter().enumerate() {
            let parent = self.parents[index].filter(|_| !qualifies(version.first_own_turn()));
            authors.push(parent.map_or(index, |parent| authors[parent]));
        }
        authors
    }

    /// The index of the version that the one at `index` was made from.
    pub fn parent_of(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    /// The current version's ancestors, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &Version> {
        std::iter::successors(self.parents[self.current], |&index| self.parents[index])
            .map(|index| &self.versions[index])
    }

    /// Each version's index and depth, with children after their parent, oldest first.
    pub fn depth_first(&self) -> Vec<(usize, usize)> {
        let (mut order, mut stack) = (Vec::new(), vec![(0, 0)]);
        while let Some((index, depth)) = stack.pop() {
            order.push((index, depth));
            let children = (0..self.versions.len()).filter(|&it| self.parents[it] == Some(index));
            stack.extend(children.rev().map(|child| (child, depth + 1)));
        }
        order
    }
}

/// Where the version that `session` holds, or once held, is among all stored versions.
pub(crate) fn position(all: &[Version], session: &str) -> Option<usize> {
    all.iter().position(|version| version.holds(session))
}

/// Stores a version made from `parent_session`, which becomes an original if it is not yet known.
pub(crate) fn add_child(
    all: &mut Vec<Version>,
    (parent_session, parent_created_at): (&str, i64),
    (session, created_at): (&str, i64),
    change: Change,
) {
    let parent = position(all, parent_session).map(|index| all[index].id);
    let parent = parent.unwrap_or_else(|| add(all, None, parent_session, parent_created_at, None));
    add(all, Some(parent), session, created_at, Some(change));
}

fn add(
    all: &mut Vec<Version>,
    parent: Option<u32>,
    session: &str,
    created_at: i64,
    change: Option<Change>,
) -> u32 {
    let id = all.last().map_or(1, |last| last.id + 1);
    let (session, former_sessions, shown_at) = (session.into(), Vec::new(), created_at);
    all.push(Version { id, parent, session, former_sessions, created_at, shown_at, change });
    id
}
