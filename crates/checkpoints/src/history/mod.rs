//! Ties changes of files to the steps of a piece of work that can branch.

mod restoring;
pub(crate) mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bridle_store::{JsonFile, Lock};
pub use restoring::{PastRestore, Preview};
pub use tree::Gap;
use tree::{Kind, Position, Step, Tree};

use crate::index::Index;
use crate::stamp::now_ms;
use crate::store::FORMAT;
use crate::{Change, Error, Hash, Plan, Route, Store};

/// The steps of one piece of work, such as a conversation with an agent, and the files of each.
///
/// A [`Recorder`](crate::Recorder) adds steps to a *branch*. Each step has an *anchor*, a name of
/// the caller's such as the id of a message. A new branch keeps some of another's anchors, and so
/// some of its steps. The files on disk belong to one place in this tree at a time, and a restore
/// takes them to any other, by way of the steps between. It touches nothing that no step changed.
#[derive(Debug)]
pub struct History<'a> {
    store: &'a Store,
    path: PathBuf,
}

/// A place in a [`History`].
#[derive(Debug, Clone, Copy)]
pub struct Point<'a> {
    branch: &'a str,
    kept: Option<&'a [String]>,
}

impl<'a> Point<'a> {
    /// After a branch's last step.
    pub fn end_of(branch: &'a str) -> Self {
        Self { branch, kept: None }
    }

    /// After the last of a branch's steps whose anchor is among `kept`.
    pub fn within(branch: &'a str, kept: &'a [String]) -> Self {
        Self { branch, kept: Some(kept) }
    }
}

impl Store {
    /// The history of that name. It is empty until a step is recorded.
    pub fn history(&self, name: &str) -> History<'_> {
        History {
            store: self,
            path: self.histories().join(Hash::name_for(name)).with_extension("json"),
        }
    }

    pub(crate) fn histories(&self) -> PathBuf {
        self.folder.join("histories")
    }
}

impl History<'_> {
    /// Notes that every step from now on will be recorded, unless that is noted already. A first
    /// step does so too. See [`Preview::since`].
    ///
    /// # Errors
    ///
    /// When the history cannot be read or written, as for each method here.
    pub fn begin(&self) -> Result<(), Error> {
        if self.exists() { Ok(()) } else { self.update(|tree| tree.begin(now_ms())) }
    }

    /// Starts a branch at a point of another, unless it exists. No file is touched.
    pub fn fork(&self, branch: &str, point: Point) -> Result<(), Error> {
        self.change(|tree| tree.fork(branch, &point))
    }

    /// Lets a branch go on with the files as they are, even though they belong to another branch.
    /// From `anchor` on they count as its own. With `tells`, [`take_untold`](Self::take_untold)
    /// will give the difference.
    pub fn keep_files(&self, branch: &str, anchor: Option<&str>, tells: bool) -> Result<(), Error> {
        self.change(|tree| tree.keep_files(branch, anchor, tells))
    }

    /// How the files that a branch [kept](Self::keep_files) differ from what its own steps made,
    /// for you to tell whoever works there. Each difference is given once, and is noted as told at
    /// `anchor`. A later branch that does not keep that anchor gets it again.
    pub fn take_untold(&self, branch: &str, anchor: &str) -> Result<Plan, Error> {
        let mut steps = Vec::new();
        self.change(|tree| {
            for at in tree
                .branches
                .get_mut(branch)
                .map(|it| std::mem::take(&mut it.untold))
                .unwrap_or_default()
            {
                let way = tree.way(tree.nodes[at].previous(), Some(at));
                steps.extend(way.into_iter().map(|(step, is_back)| (step.clone(), is_back)));
                if let Kind::Kept { told_at: Some(told), .. } = &mut tree.nodes[at].kind {
                    told.push(anchor.into());
                }
            }
        })?;
        Ok(self.follow(steps.iter().map(|(step, is_back)| (step, *is_back)))?.0.expected())
    }

    /// What a restore to the end of a branch would change, without looking at the disk. The plan is
    /// empty while the files are that branch's own.
    pub fn changes_to_reach(&self, branch: &str) -> Result<Plan, Error> {
        let tree = self.read()?;
        Ok(self.route(&tree, tree.position, tree.head(branch))?.0.expected())
    }

    /// How a branch's files differ from those before any step.
    pub fn changes_of(&self, branch: &str) -> Result<Plan, Error> {
        let tree = self.read()?;
        Ok(self.route(&tree, None, tree.head(branch))?.0.expected())
    }

    /// For each anchor of a branch, how many times its steps changed a file.
    pub fn file_counts(&self, branch: &str) -> Result<HashMap<String, usize>, Error> {
        let (tree, mut counts) = (self.read()?, HashMap::new());
        for node in tree.line(tree.head(branch)).map(|at| &tree.nodes[at]) {
            if let (Some(anchor), Kind::Step(step)) = (&node.anchor, &node.kind) {
                *counts.entry(anchor.clone()).or_default() += step.files;
            }
        }
        Ok(counts)
    }

    /// Whether it has begun, and has not expired.
    pub(crate) fn exists(&self) -> bool {
        self.path.exists()
    }

    fn route(&self, tree: &Tree, from: Position, to: Position) -> Result<(Route, Vec<Gap>), Error> {
        self.follow(tree.way(from, to).into_iter())
    }

    fn follow<'s>(
        &self,
        way: impl ExactSizeIterator<Item = (&'s Step, bool)>,
    ) -> Result<(Route, Vec<Gap>), Error> {
        let (mut route, mut gaps) = (Route::default(), Vec::<Gap>::new());
        if way.len() == 0 {
            return Ok((route, gaps));
        }
        let (_lock, index) = (self.store.share()?, self.store.index()?);
        for (step, is_back) in way {
            let (changes, lost) = match changes_of(step, &index) {
                Err(error @ Error::Missing) => (Vec::new(), Some(Gap::from(&error))),
                other => (other?, None),
            };
            for gap in step.gap.clone().into_iter().chain(lost) {
                if !gaps.iter().any(|it| it.code == gap.code) {
                    gaps.push(gap);
                }
            }
            for change in changes {
                route.push(&step.root, if is_back { change.reversed() } else { change });
            }
        }
        Ok((route, gaps))
    }

    fn read(&self) -> Result<Tree, Error> {
        self.with_pending_restore(read_tree(&self.path)?.unwrap_or_default())
    }

    /// Applies the pending restore to the tree if it has begun, and drops it if it has not.
    fn with_pending_restore(&self, mut tree: Tree) -> Result<Tree, Error> {
        if let Some(pending) = tree.pending.take()
            && self.store.report(&pending.id)?.is_some()
        {
            tree.apply(pending);
        }
        Ok(tree)
    }

    /// As [`update`](Self::update), but does nothing to a history with no steps.
    fn change(&self, change: impl FnOnce(&mut Tree)) -> Result<(), Error> {
        if self.read()?.nodes.is_empty() { Ok(()) } else { self.update(change) }
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut Tree)) -> Result<(), Error> {
        let _lock = self.lock()?;
        let before = self.read()?;
        let mut tree = before.clone();
        change(&mut tree);
        if tree == before { Ok(()) } else { self.write(&tree) }
    }

    /// A damaged file is copied aside first.
    fn write(&self, tree: &Tree) -> Result<(), Error> {
        file(&self.path).update_checked(Tree::check, |_| tree)?;
        Ok(())
    }

    /// Unlike the file's own lock, this is held from a read to its write.
    fn lock(&self) -> Result<Lock, Error> {
        self.store.create()?;
        Ok(Lock::acquire(&self.path.with_extension("busy"), Lock::DEFAULT_TIMEOUT)?)
    }
}

fn file(path: &Path) -> JsonFile {
    JsonFile::new(path, FORMAT)
}

/// A damaged history reads as none, so a preview reports that its steps were not recorded.
pub(crate) fn read_tree(path: &Path) -> Result<Option<Tree>, Error> {
    match file(path).read_without_lock::<Tree>() {
        Err(bridle_store::Error::Damaged { .. }) => Ok(None),
        other => Ok(other?.and_then(|tree| tree.check().ok())),
    }
}

pub(crate) fn changes_of(step: &Step, index: &Index) -> Result<Vec<Change>, Error> {
    let Some(hash) = step.changes else { return Ok(Vec::new()) };
    serde_json::from_slice(&index.read(hash)?).map_err(|_| Error::Missing)
}
