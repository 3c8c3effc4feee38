//! Says which pack holds each content, and what each file held when it was last read.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bridle_store::if_found;

use crate::pack::{self, PathKey, Seen};
use crate::stamp::Stamp;
use crate::{Error, Hash, paths};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// An index into [`Index::packs`].
    pub(crate) pack: usize,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    pub(crate) packs: Vec<PathBuf>,
    /// The size of all the contents in them.
    pub(crate) bytes: u64,
    pub(crate) places: HashMap<Hash, Place>,
    pub(crate) seen: HashMap<PathKey, Seen>,
}

impl Index {
    /// Takes in the packs that have been written since, by any process.
    pub(crate) fn refresh(this: &mut Arc<Self>, folder: &Path) -> io::Result<()> {
        let mut new = BTreeSet::from_iter(paths::list(folder, pack::EXTENSION)?);
        if !this.packs.iter().all(|pack| new.contains(pack)) {
            *this = Arc::default();
        }
        this.packs.iter().for_each(|pack| _ = new.remove(pack));
        for path in new {
            let Some(records) = if_found(pack::read_records(&path))? else { continue };
            let index = Arc::make_mut(this);
            let pack = index.packs.len();
            index.packs.push(path);
            index.bytes += records.objects.iter().map(|it| it.size).sum::<u64>();
            let places = records.objects.into_iter();
            index.places.extend(
                places.map(|it| (it.hash, Place { pack, offset: it.offset, size: it.size })),
            );
            index.seen.extend(records.seen);
        }
        Ok(())
    }

    pub(crate) fn has(&self, hash: Hash) -> bool {
        self.places.contains_key(&hash)
    }

    /// The contents of a file that has not changed since they were stored.
    pub(crate) fn recall(&self, key: &PathKey, stamp: Stamp) -> Option<Hash> {
        let seen = self.seen.get(key).filter(|seen| seen.stamp == stamp)?;
        self.has(seen.hash).then_some(seen.hash)
    }

    pub(crate) fn read(&self, hash: Hash) -> Result<Vec<u8>, Error> {
        let place = self.places.get(&hash).ok_or(Error::Missing)?;
        let file = if_found(fs_err::File::open(&self.packs[place.pack]))?;
        let bytes = pack::read_at(&mut file.ok_or(Error::Missing)?, place.offset, place.size)?;
        if Hash::of(&bytes) == hash { Ok(bytes) } else { Err(Error::Missing) }
    }
}
