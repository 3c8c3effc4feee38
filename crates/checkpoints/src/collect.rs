//! Frees the space of what is no longer [needed](crate::needed), and merges small packs.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use fs_err as fs;

use crate::index::Index;
use crate::pack::{self, PackWriter, Records};
use crate::{Error, Hash, Store};

/// For this long, a checkpoint that no history or restore refers to can still be compared and
/// restored.
const GRACE: Duration = Duration::from_hours(24);
/// Every capture lists the packs, so there must not be many.
const MOST_SMALL_PACKS: usize = 128;
const SMALL_BYTES: u64 = 1 << 20;

struct Pack<'a> {
    path: &'a Path,
    /// The records of only those contents that are to stay.
    records: Records,
    bytes: u64,
    is_worth_rewriting: bool,
}

impl Store {
    /// Whether the store is over its cap, or has many small files. Expiry does not show here, so
    /// [collect](Self::collect) about once a day in any case.
    ///
    /// # Errors
    ///
    /// When the store cannot be read.
    pub fn needs_collecting(&self) -> Result<bool, Error> {
        let index = self.index()?;
        let most_packs = 2 * MOST_SMALL_PACKS + (index.bytes / SMALL_BYTES) as usize;
        Ok(index.bytes > self.limits.store_bytes || index.packs.len() > most_packs)
    }

    /// Removes what is older than [`Limits::age`](crate::Limits::age), and then the oldest of the rest
    /// until the store is under its cap. Steps and restores that are under way keep all they need.
    ///
    /// # Errors
    ///
    /// When the store cannot be written, or a newer release has used it.
    pub fn collect(&self) -> Result<(), Error> {
        if !self.folder.exists() {
            return Ok(());
        }
        let (_lock, index) = (self.exclude_others()?, self.index()?);
        self.remove_drafts()?;
        let needed = self.needed(&index)?;
        let packs = (0..index.packs.len()).map(|at| self.survey(&index, at, &needed));
        let mut packs = packs.collect::<Result<Vec<_>, _>>()?;
        let merges = packs.iter().filter(|it| it.bytes < SMALL_BYTES).count() > MOST_SMALL_PACKS;
        packs.retain(|it| it.is_worth_rewriting || (merges && it.bytes < SMALL_BYTES));
        // The emptiest come first, so that space is freed before more is taken.
        packs.sort_by_key(|it| it.bytes);
        let are_small = |one: &Pack, next: &Pack| one.bytes > 0 && next.bytes < SMALL_BYTES;
        for batch in packs.chunk_by(|one, next| next.bytes == 0 || are_small(one, next)) {
            self.rewrite(batch, &index)?;
        }
        Ok(())
    }

    fn survey<'a>(
        &self,
        index: &'a Index,
        at: usize,
        needed: &HashSet<Hash>,
    ) -> Result<Pack<'a>, Error> {
        let path = &index.packs[at];
        let (metadata, mut records) = (fs::metadata(path)?, pack::read_records(path)?);
        let age = metadata.modified()?.elapsed().unwrap_or_default();
        let is_over_cap = index.bytes > self.limits.store_bytes;
        let is_spared = age < GRACE.min(self.limits.age) && !is_over_cap;
        let stays = |hash: &Hash| is_spared || needed.contains(hash);

        let (count, whole) =
            (records.objects.len(), records.objects.iter().map(|it| it.size).sum::<u64>());
        records.objects.retain(|it| {
            stays(&it.hash) && index.places.get(&it.hash).is_some_and(|it| it.pack == at)
        });
        records
            .seen
            .retain(|(key, seen)| stays(&seen.hash) && index.recall(key, seen.stamp).is_some());
        let bytes = records.objects.iter().map(|it| it.size).sum::<u64>();
        let is_empty = records.objects.is_empty() && records.seen.is_empty();
        let is_pressing = is_over_cap || age >= self.limits.age || bytes < whole / 4 * 3;
        let is_worth_rewriting = is_empty || (records.objects.len() < count && is_pressing);
        Ok(Pack { path, records, bytes, is_worth_rewriting })
    }

    fn rewrite(&self, packs: &[Pack], index: &Index) -> Result<(), Error> {
        let folder = self.packs();
        let mut new = PackWriter::new(&folder);
        for Pack { records, .. } in packs {
            for object in &records.objects {
                match index.read(object.hash) {
                    Err(Error::Missing) => {}
                    bytes => new.add(object.hash, &bytes?)?,
                }
            }
            records.seen.iter().for_each(|(key, seen)| new.add_seen(*key, *seen));
        }
        new.commit()?;
        Ok(packs.iter().try_for_each(|pack| fs::remove_file(pack.path))?)
    }

    /// A capture that was killed leaves its pack half written.
    fn remove_drafts(&self) -> Result<(), Error> {
        for entry in bridle_store::if_found(fs::read_dir(self.packs()))?.into_iter().flatten() {
            let path = entry?.path();
            if path.extension().is_none() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
