//! Takes the files to another point of a history, and back.

use super::tree::{RestoreRecord, Tree};
use crate::{Error, Gap, History, Plan, Point, Restore, Route, Selection, git};

/// What taking the files to a point would do, and what it would not cover.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Preview {
    /// The files.
    pub plan: Plan,
    /// One for each cause for which a step on the way was not captured.
    pub gaps: Vec<Gap>,
    /// Whether another git commit is checked out than at that point. A restore does not move it.
    pub has_git_head_moved: bool,
    /// When the history began, in epoch milliseconds. It knows of nothing earlier.
    pub since: Option<u64>,
}

/// An earlier restore of a history's files.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PastRestore {
    /// Its report.
    pub restore: Restore,
    /// Whether it took another back.
    pub is_undo: bool,
    /// Whether another has taken it back.
    pub is_undone: bool,
    /// Whether no step has changed the files since.
    pub is_current: bool,
}

impl History<'_> {
    /// What [`restore`](Self::restore) would do now.
    pub fn preview(&self, point: Point) -> Result<Preview, Error> {
        let tree = self.read()?;
        let way = tree.way(tree.position, tree.resolve(&point));
        let has_git_head_moved = way.last().is_some_and(|(step, is_back)| {
            let then = &step.git_heads[usize::from(!is_back)];
            then.is_some() && *then != git::head(&step.root)
        });
        let (route, gaps) = self.follow(way.into_iter())?;
        let since = Some(tree.since).filter(|since| *since > 0);
        Ok(Preview { plan: self.store.plan(route)?, gaps, has_git_head_moved, since })
    }

    /// Takes the files to a point. See [`Store::restore`](crate::Store::restore) for `id` and for errors.
    pub fn restore(&self, id: &str, point: Point, selection: &Selection) -> Result<Restore, Error> {
        self.carry_out(id, selection, |tree| self.towards(tree, id, &point))
    }

    /// As [`restore`](Self::restore), but the point's branch then [keeps](Self::keep_files) those
    /// files, with all its steps, from `anchor` on.
    pub fn rewind_files(
        &self,
        id: &str,
        point: Point,
        anchor: Option<&str>,
        selection: &Selection,
    ) -> Result<Restore, Error> {
        self.carry_out(id, selection, |tree| {
            let (route, planned) = self.towards(tree, id, &point)?;
            Ok((
                route,
                RestoreRecord {
                    kept_by: Some(point.branch.into()),
                    anchor: anchor.map(Into::into),
                    ..planned
                },
            ))
        })
    }

    /// What [`undo`](Self::undo) would do now.
    pub fn preview_undo(&self, undone: &str) -> Result<Plan, Error> {
        self.store.plan(self.undoing(undone)?)
    }

    /// Takes back the restore `undone`. That is a restore too, named `id`.
    pub fn undo(&self, id: &str, undone: &str, selection: &Selection) -> Result<Restore, Error> {
        self.carry_out(id, selection, |tree| {
            let past = tree.moves.iter().find(|it| it.id == undone);
            let past = past.ok_or_else(|| Error::UnknownRestore(undone.into()))?;
            // If steps have run since that restore, the history stays at those steps, and the undo
            // counts as a person's own change.
            let to = if tree.position == past.to { past.from } else { tree.position };
            let (id, undoes) = (id.into(), Some(undone.into()));
            Ok((
                self.undoing(undone)?,
                RestoreRecord { id, from: tree.position, to, undoes, ..past.clone() },
            ))
        })
    }

    /// Its latest restores, newest first.
    pub fn restores(&self, most: usize) -> Result<Vec<PastRestore>, Error> {
        let (tree, mut found) = (self.read()?, Vec::new());
        for past in tree.moves.iter().rev().take(most) {
            let Some(restore) = self.store.report(&past.id)? else { break };
            found.push(PastRestore {
                restore,
                is_undo: past.undoes.is_some(),
                is_undone: tree.moves.iter().any(|it| it.undoes.as_ref() == Some(&past.id)),
                is_current: found.is_empty() && tree.position == past.to,
            });
        }
        Ok(found)
    }

    fn undoing(&self, id: &str) -> Result<Route, Error> {
        Ok(self.store.report(id)?.ok_or_else(|| Error::UnknownRestore(id.into()))?.undoing())
    }

    fn towards(
        &self,
        tree: &Tree,
        id: &str,
        point: &Point,
    ) -> Result<(Route, RestoreRecord), Error> {
        let (from, to) = (tree.position, tree.resolve(point));
        let planned =
            RestoreRecord { id: id.into(), from, to, kept_by: None, anchor: None, undoes: None };
        Ok((self.route(tree, from, to)?.0, planned))
    }

    fn carry_out(
        &self,
        id: &str,
        selection: &Selection,
        decide: impl FnOnce(&Tree) -> Result<(Route, RestoreRecord), Error>,
    ) -> Result<Restore, Error> {
        if !self.exists() {
            return Ok(Restore::of_nothing(id));
        }
        let lock = self.lock()?;
        let mut tree = self.read()?;
        if !tree.moves.iter().any(|it| it.id == id) {
            let (route, planned) = decide(&tree)?;
            if planned.from == planned.to && planned.undoes.is_none() {
                return Ok(Restore::of_nothing(id));
            }
            let plan = self.store.plan(route)?;
            // The history moves only once the restore's journal exists, so the two cannot disagree
            // after a crash.
            tree.pending = Some(planned);
            self.write(&tree)?;
            self.store.begin_restore(id, &plan, selection)?;
        }
        drop(lock);
        self.store.finish_restore(id)
    }
}
