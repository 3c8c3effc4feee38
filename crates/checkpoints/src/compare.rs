//! Finds what differs between two checkpoints, looking only into the folders that do.

use std::collections::BTreeMap;

use crate::index::Index;
use crate::listing::{self, Entry};
use crate::{Change, Checkpoint, Content, Error, Store};

impl Store {
    /// Every path that differs, with each folder before what it holds.
    ///
    /// # Errors
    ///
    /// [`Error::Missing`] if either checkpoint has been collected.
    pub fn compare(&self, before: &Checkpoint, after: &Checkpoint) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        if before.hash != after.hash {
            let _lock = self.share()?;
            compare(&*self.index()?, "", [top(before), top(after)], &mut changes)?;
        }
        Ok(changes)
    }

    /// What a checkpoint has at one path.
    pub(crate) fn content_at(&self, checkpoint: &Checkpoint, path: &str) -> Result<Content, Error> {
        let (_lock, index) = (self.share()?, self.index()?);
        let mut entry = top(checkpoint);
        for name in path.split('/') {
            let inside =
                entry.listing.map(|hash| listing::decode(&index.read(hash)?)).transpose()?;
            let found = inside.into_iter().flatten().find(|it| it.name == name);
            entry = found.unwrap_or_else(|| nothing_in(&entry));
        }
        Ok(entry.content)
    }
}

fn compare(
    index: &Index,
    prefix: &str,
    folders: [Entry; 2],
    changes: &mut Vec<Change>,
) -> Result<(), Error> {
    let mut pairs = BTreeMap::<String, [Option<Entry>; 2]>::new();
    for (side, folder) in folders.iter().enumerate() {
        let Some(hash) = folder.listing else { continue };
        for entry in listing::decode(&index.read(hash)?)? {
            let pair = pairs.entry(entry.name.clone()).or_default();
            pair[side] = Some(entry);
        }
    }
    for (name, [before, after]) in pairs {
        let before = before.unwrap_or_else(|| nothing_in(&folders[0]));
        let after = after.unwrap_or_else(|| nothing_in(&folders[1]));
        let path = format!("{prefix}{name}");
        let is_known = |it: &Entry| it.content.omission().is_none();
        // It is no change if a file that was ignored by itself is now ignored along with its
        // folder.
        let is_news = is_known(&before) || is_known(&after) || folders.iter().all(is_known);
        if before.content != after.content && is_news {
            changes.push(Change::new(path.clone(), before.content.clone(), after.content.clone()));
        }
        if before.listing != after.listing {
            compare(index, &(path + "/"), [before, after], changes)?;
        }
    }
    Ok(())
}

/// The entry for a name that a folder does not list. It is absent, unless the folder was not
/// captured, in which case it is unknown.
fn nothing_in(folder: &Entry) -> Entry {
    Entry::new(String::new(), folder.content.omission().map_or(Content::Absent, Content::unknown))
}

fn top(checkpoint: &Checkpoint) -> Entry {
    Entry { name: String::new(), content: Content::Absent, listing: Some(checkpoint.hash) }
}
