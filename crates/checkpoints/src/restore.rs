//! Carries out a plan so that no byte is lost. What it will replace is stored first, then the plan
//! is written down, and only then is a file touched. Each later step can be repeated.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bridle_store::if_found;
use serde::{Deserialize, Serialize};

use crate::index::Index;
use crate::pack::PackWriter;
use crate::stamp::now_ms;
use crate::store::FORMAT;
use crate::workspace::Workspaces;
use crate::{
    Change, Conflict, Content, Error, Hash, Plan, PlannedFile, Route, Selection, Store, paths,
};

/// A journal has this extension until its restore has ended.
pub(crate) const BEGUN: &str = "begun";
pub(crate) const ENDED: &str = "json";

/// The journal of a restore, which is also its report.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Restore {
    /// The name that its caller gave it.
    pub id: String,
    /// When it began, in epoch milliseconds.
    pub time: u64,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) file: PlannedFile,
    outcome: Outcome,
    /// Whether it is among [`Plan::files`].
    is_shown: bool,
}

/// What became of one path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outcome {
    /// The restore has not ended.
    Pending,
    /// It was put back, and read again to make sure.
    Restored,
    /// The selection left it alone.
    Left,
    /// It has a conflict, and was not picked.
    Conflict(Conflict),
    /// See [`PlannedFile::omission`].
    NotCaptured(crate::Omission),
    /// Something that is to stay is in its way.
    Blocked,
    /// The file system refused, in these words.
    Failed(String),
}

impl Restore {
    pub(crate) fn of_nothing(id: &str) -> Self {
        Self { id: id.into(), time: now_ms(), entries: Vec::new() }
    }

    /// Each of the plan's [files](Plan::files), with what became of it.
    pub fn files(&self) -> impl Iterator<Item = (&PlannedFile, &Outcome)> {
        self.entries.iter().filter(|it| it.is_shown).map(|it| (&it.file, &it.outcome))
    }

    /// Whether it has dealt with every path.
    pub fn has_ended(&self) -> bool {
        self.entries.iter().all(|entry| entry.outcome != Outcome::Pending)
    }

    /// The route that takes it back.
    pub fn undoing(&self) -> Route {
        let mut route = Route::default();
        for Entry { file, outcome, .. } in &self.entries {
            // One that failed may have been removed and not replaced.
            if matches!(outcome, Outcome::Restored | Outcome::Pending | Outcome::Failed(_)) {
                route.push(
                    &file.root,
                    Change::new(file.path.clone(), file.to.clone(), file.from.clone()),
                );
            }
        }
        route
    }
}

impl Store {
    /// Carries out a plan. A path that has changed since the plan was made is left alone.
    ///
    /// Calling it again with the same `id` goes on with that restore, or only gives its report.
    ///
    /// # Errors
    ///
    /// When the store cannot be written, and nothing has been touched. Or when the disk is full,
    /// and [`finish_restores`](Self::finish_restores) will do the rest.
    pub fn restore(&self, id: &str, plan: &Plan, selection: &Selection) -> Result<Restore, Error> {
        self.begin_restore(id, plan, selection)?;
        self.finish_restore(id)
    }

    /// Completes the restores that a crash or a full disk cut off.
    ///
    /// # Errors
    ///
    /// When the disk is still full, or the store cannot be used.
    pub fn finish_restores(&self) -> Result<Vec<Restore>, Error> {
        let begun = paths::list(&self.restores(), BEGUN)?;
        let journals = begun.iter().filter_map(|path| read_journal(path).transpose());
        // One that fails must not keep the rest from being tried.
        let results = Vec::from_iter(journals.map(|journal| self.finish_restore(&journal?.id)));
        results.into_iter().collect()
    }

    /// The report of a restore, if it has begun and has not expired.
    ///
    /// # Errors
    ///
    /// When its journal cannot be read.
    pub fn report(&self, id: &str) -> Result<Option<Restore>, Error> {
        // In this order, so that a restore that ends meanwhile is not missed.
        let begun = read_journal(&self.journal(id, BEGUN))?;
        Ok(read_journal(&self.journal(id, ENDED))?.or(begun))
    }

    pub(crate) fn begin_restore(
        &self,
        id: &str,
        plan: &Plan,
        selection: &Selection,
    ) -> Result<(), Error> {
        let _lock = self.exclude_others()?;
        if self.report(id)?.is_some() {
            return Ok(());
        }
        let mut entries = select(plan, selection);
        let packs = self.packs();
        let (mut pack, mut workspaces) = (PackWriter::new(&packs), Workspaces::new(self));
        for Entry { file, outcome, .. } in
            entries.iter_mut().filter(|it| it.outcome == Outcome::Pending)
        {
            let look = workspaces.look(&file.root, &file.path);
            if look.content != file.from {
                *outcome = Outcome::Conflict(Conflict::ChangedSince);
            } else if let Some(hash) = look.content.hash() {
                // Store it even if the store has it already. That copy has not been checked, and
                // this one is about to be replaced.
                pack.add(hash, &look.bytes)?;
            }
        }
        pack.commit()?;
        let journal = Restore { entries, ..Restore::of_nothing(id) };
        Ok(bridle_store::replace(&self.journal(id, BEGUN), &FORMAT.encode(&journal)?)?)
    }

    pub(crate) fn finish_restore(&self, id: &str) -> Result<Restore, Error> {
        let _lock = self.exclude_others()?;
        let mut journal = self.report(id)?.ok_or_else(|| Error::UnknownRestore(id.into()))?;
        if !self.journal(id, ENDED).exists() {
            let mut work = Work { index: &*self.index()?, workspaces: Workspaces::new(self) };
            // All removals come first, innermost first, so that a file can become a folder or change case.
            journal
                .entries
                .iter_mut()
                .rev()
                .try_for_each(|entry| entry.attempt(|file| work.clear(file)))?;
            journal
                .entries
                .iter_mut()
                .try_for_each(|entry| entry.attempt(|file| work.fill(file).map(Some)))?;
            bridle_store::replace(&self.journal(id, ENDED), &FORMAT.encode(&journal)?)?;
        }
        if_found(fs_err::remove_file(self.journal(id, BEGUN)))?;
        Ok(journal)
    }

    pub(crate) fn restores(&self) -> PathBuf {
        self.folder.join("restores")
    }

    fn journal(&self, id: &str, extension: &str) -> PathBuf {
        self.restores().join(Hash::name_for(id)).with_extension(extension)
    }
}

pub(crate) fn read_journal(path: &Path) -> Result<Option<Restore>, Error> {
    Ok(if_found(fs_err::read(path))?.map(|bytes| FORMAT.decode(path, &bytes)).transpose()?)
}

fn select(plan: &Plan, selection: &Selection) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    // Go backwards, so that a folder's outcome can follow that of the files in it.
    let mut last_chosen = None;
    for file in plan.files.iter().rev() {
        let is_shown = !file.goes_with(entries.last().map(|next| &next.file));
        let outcome = match (file.omission(), file.conflict) {
            _ if !is_shown && file.goes_with(last_chosen) => Outcome::Pending,
            (Some(reason), _) => Outcome::NotCaptured(reason),
            _ if !is_shown || selection.left.contains(&file.whole_path()) => Outcome::Left,
            (_, Some(conflict)) if !selection.picked.contains(&file.key()) => {
                Outcome::Conflict(conflict)
            }
            _ => Outcome::Pending,
        };
        if outcome == Outcome::Pending {
            last_chosen = Some(file);
        }
        entries.push(Entry { file: file.clone(), outcome, is_shown });
    }
    entries.reverse();
    entries
}

impl Entry {
    /// A full disk stops the whole restore, since it may pass. Any other failure is this path's own.
    fn attempt(
        &mut self,
        step: impl FnOnce(&PlannedFile) -> io::Result<Option<Outcome>>,
    ) -> io::Result<()> {
        if self.outcome == Outcome::Pending {
            self.outcome = match step(&self.file) {
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
                    ) =>
                {
                    return Err(error);
                }
                Err(error) => Outcome::Failed(error.to_string()),
                Ok(outcome) => outcome.unwrap_or(Outcome::Pending),
            };
        }
        Ok(())
    }
}

struct Work<'a> {
    index: &'a Index,
    workspaces: Workspaces<'a>,
}

impl Work<'_> {
    fn clear(&mut self, file: &PlannedFile) -> io::Result<Option<Outcome>> {
        if !needs_clearing(file) {
            return Ok(None);
        }
        let look = self.workspaces.look(&file.root, &file.path);
        if look.content != file.from {
            return Ok(None);
        }
        // Nothing is removed for the sake of a copy that turns out to be damaged.
        self.bytes(&file.to)?;
        let is_removed = self.workspaces.remove(&file.root, &file.path, &look)?;
        Ok((!is_removed).then_some(Outcome::Blocked))
    }

    fn fill(&mut self, file: &PlannedFile) -> io::Result<Outcome> {
        let look = self.workspaces.look(&file.root, &file.path);
        if look.content == file.to {
            return Ok(Outcome::Restored);
        }
        if look.content != if needs_clearing(file) { Content::Absent } else { file.from.clone() } {
            return Ok(Outcome::Conflict(Conflict::ChangedSince));
        }
        let bytes = self.bytes(&file.to)?;
        if !self.workspaces.write((&file.root, &file.path), &look, &file.to, &bytes)? {
            return Ok(Outcome::Blocked);
        }
        if self.workspaces.look(&file.root, &file.path).content != file.to {
            return Err(io::Error::other("it was written, but does not read back the same"));
        }
        Ok(Outcome::Restored)
    }

    fn bytes(&self, content: &Content) -> io::Result<Vec<u8>> {
        content
            .hash()
            .map_or(Ok(Vec::new()), |hash| self.index.read(hash).map_err(io::Error::other))
    }
}

/// Whether the path must be removed before it is written. It need not be for a file, which is
/// replaced in one step, or for a folder, whose mode changes in place.
fn needs_clearing(file: &PlannedFile) -> bool {
    use Content::{Absent, File, Folder};
    !matches!(
        (&file.from, &file.to),
        (Absent, _) | (File { .. }, File { .. }) | (Folder { .. }, Folder { .. })
    )
}
