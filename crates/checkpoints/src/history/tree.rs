//! The stored form of a history: a tree of steps, the end of each branch, and where the files are.

use std::collections::{BTreeMap, HashSet};
use std::iter::successors;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::stamp::now_ms;
use crate::{Checkpoint, Hash, Point};

/// An index into [`Tree::nodes`], or `None` for the files as they were before any step.
pub(crate) type Position = Option<usize>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tree {
    /// From when its steps were recorded, in epoch milliseconds.
    pub(crate) since: u64,
    /// The nodes, each after every node that it refers to.
    pub(crate) nodes: Vec<Node>,
    pub(crate) branches: BTreeMap<String, Branch>,
    /// The node that the files on disk belong to.
    pub(crate) position: Position,
    /// The latest capture. It is never collected, so that the next capture has little to read.
    pub(crate) latest: Option<Checkpoint>,
    pub(crate) moves: Vec<RestoreRecord>,
    /// A restore that was about to begin. It counts if it has a journal, and is dropped otherwise.
    pub(crate) pending: Option<RestoreRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    /// Where the files were before it.
    pub(crate) parent: Position,
    /// It is part of every branch that keeps this anchor. With none, it is part of any.
    pub(crate) anchor: Option<String>,
    pub(crate) time: u64,
    #[serde(flatten)]
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Kind {
    Step(Step),
    /// A branch goes on with files that its own steps did not lead to.
    Kept {
        /// Where its own steps led.
        previous: Position,
        /// The anchors at which the difference was reported, or `None` if it is never to be.
        told_at: Option<Vec<String>>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Step {
    pub(crate) root: PathBuf,
    /// The hash of its list of changes, which is stored apart, since one step can have many
    /// thousands.
    pub(crate) changes: Option<Hash>,
    /// How many of those changes are to files or links, and not to folders.
    pub(crate) files: usize,
    /// The commit that was checked out before the step, and after it.
    pub(crate) git_heads: [Option<String>; 2],
    pub(crate) gap: Option<Gap>,
}

/// Why the folder was not captured around a step. Only files that were announced are covered then.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Gap {
    /// An [`Error::code`](crate::Error::code), or the caller's own.
    pub code: String,
    /// The cause in words.
    pub cause: String,
}

impl Gap {
    /// A gap with a cause of the caller's own.
    pub fn new(code: &str, cause: impl ToString) -> Self {
        Self { code: code.into(), cause: cause.to_string() }
    }
}

impl From<&crate::Error> for Gap {
    fn from(error: &crate::Error) -> Self {
        Self::new(error.code(), error)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub(crate) head: Position,
    /// Its `Kept` nodes whose difference has yet to be reported, oldest first.
    pub(crate) untold: Vec<usize>,
}

/// What a restore does to the history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RestoreRecord {
    /// The id of the restore.
    pub(crate) id: String,
    pub(crate) from: Position,
    pub(crate) to: Position,
    /// The branch that goes on from there, though its own steps led elsewhere.
    pub(crate) kept_by: Option<String>,
    pub(crate) anchor: Option<String>,
    pub(crate) undoes: Option<String>,
}

impl Tree {
    /// Rules out a cycle or a missing node in a file that was edited.
    pub(crate) fn check(self) -> Result<Self, String> {
        let count = Some(self.nodes.len());
        let is_ordered = self
            .nodes
            .iter()
            .enumerate()
            .all(|(at, node)| node.parent.max(node.previous()) < Some(at));
        let branches =
            self.branches.values().flat_map(|it| [it.head, it.untold.iter().copied().max()]);
        let moves = self.moves.iter().chain(&self.pending).flat_map(|it| [it.from, it.to]);
        let is_whole = branches.chain(moves).chain([self.position]).all(|it| it < count);
        if is_ordered && is_whole { Ok(self) } else { Err("it names a step that it lacks".into()) }
    }

    pub(crate) fn begin(&mut self, time: u64) {
        if self.since == 0 {
            self.since = time;
        }
    }

    pub(crate) fn head(&self, branch: &str) -> Position {
        self.branches.get(branch)?.head
    }

    /// A branch's own nodes, newest first.
    pub(crate) fn line(&self, head: Position) -> impl Iterator<Item = usize> {
        successors(head, |&at| self.nodes[at].previous())
    }

    pub(crate) fn resolve(&self, point: &Point) -> Position {
        let Some(kept) = point.kept else { return self.head(point.branch) };
        let kept = HashSet::<&String>::from_iter(kept);
        let is_kept =
            |at: &usize| self.nodes[*at].anchor.as_ref().is_none_or(|it| kept.contains(it));
        self.line(self.head(point.branch)).find(is_kept)
    }

    /// The steps between two positions, in order, each with whether it is taken back.
    pub(crate) fn way(&self, mut from: Position, mut to: Position) -> Vec<(&Step, bool)> {
        let (mut back, mut forth) = (Vec::new(), Vec::new());
        while from != to {
            let (end, passed) =
                if from > to { (&mut from, &mut back) } else { (&mut to, &mut forth) };
            let node = &self.nodes[end.expect("it is the greater of two")];
            passed.extend(if let Kind::Step(step) = &node.kind { Some(step) } else { None });
            *end = node.parent;
        }
        back.into_iter()
            .map(|it| (it, true))
            .chain(forth.into_iter().rev().map(|it| (it, false)))
            .collect()
    }

    pub(crate) fn fork(&mut self, branch: &str, point: &Point) {
        let head = self.resolve(point);
        let is_untold = |at: &usize| match (&self.nodes[*at].kind, point.kept) {
            (Kind::Kept { told_at: Some(told), .. }, Some(kept)) => {
                !told.iter().any(|it| kept.contains(it))
            }
            _ => self.branches[point.branch].untold.contains(at),
        };
        let mut untold = Vec::from_iter(self.line(head).filter(is_untold));
        untold.reverse();
        self.branches.entry(branch.into()).or_insert(Branch { head, untold });
    }

    pub(crate) fn keep_files(&mut self, branch: &str, anchor: Option<&str>, tells: bool) {
        let previous = self.head(branch);
        if previous != self.position {
            let at =
                self.push(branch, anchor, Kind::Kept { previous, told_at: tells.then(Vec::new) });
            self.branches.entry(branch.into()).or_default().untold.extend(tells.then_some(at));
        }
    }

    pub(crate) fn add_step(&mut self, branch: &str, anchor: &str, step: Step) {
        self.keep_files(branch, Some(anchor), false);
        self.push(branch, Some(anchor), Kind::Step(step));
    }

    pub(crate) fn apply(&mut self, done: RestoreRecord) {
        self.position = done.to;
        if let Some(branch) = &done.kept_by {
            self.keep_files(branch, done.anchor.as_deref(), true);
        }
        self.moves.push(RestoreRecord { to: self.position, ..done });
    }

    fn push(&mut self, branch: &str, anchor: Option<&str>, kind: Kind) -> usize {
        let at = self.nodes.len();
        self.nodes.push(Node {
            parent: self.position,
            anchor: anchor.map(Into::into),
            time: now_ms(),
            kind,
        });
        self.position = Some(at);
        self.branches.entry(branch.into()).or_default().head = self.position;
        at
    }
}

impl Node {
    /// The node before it in its branch.
    pub(crate) fn previous(&self) -> Position {
        if let Kind::Kept { previous, .. } = self.kind { previous } else { self.parent }
    }
}
