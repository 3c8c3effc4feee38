use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bridle_store::Lock;

use crate::{
    Damage, Error, Matches, Snippet, disk,
    document::{Document, Edit},
    error::shortened,
    search,
    stamp::Stamp,
};

pub(crate) const DEFAULT_MAX_TEXT_CHARS: usize = 20_000;
/// How often a write starts again because another program got in its way.
const WRITE_ATTEMPTS: usize = 5;

/// The snippets in one file of at most 256 MiB.
///
/// Every call sees the file as it is then, whoever changed it. A write is atomic and synced, waits
/// up to five seconds for writers in other processes, and leaves all other lines byte for byte.
///
/// # Errors
///
/// Any call may fail with [`Error::Read`] or [`Error::FileTooLarge`], and a write with [`Error::Write`].
pub struct Store {
    path: PathBuf,
    max_text_chars: usize,
    lock_timeout: Duration,
    document: Document,
    /// A stamp that proves the file to be `document`.
    proof: Option<Stamp>,
    /// A time that has passed.
    now: SystemTime,
}

impl Store {
    /// Touches nothing yet. The first save makes the file and its folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            max_text_chars: DEFAULT_MAX_TEXT_CHARS,
            lock_timeout: Lock::DEFAULT_TIMEOUT,
            document: Document::parse(Vec::new()),
            proof: None,
            now: SystemTime::UNIX_EPOCH,
        }
    }

    /// Sets the longest text that [`save`](Self::save) takes, which is 20,000 characters otherwise.
    #[must_use]
    pub fn with_max_text_chars(self, max_text_chars: usize) -> Self {
        Self { max_text_chars, ..self }
    }

    /// Says that the next calls have already waited this long, as in a queue for the store.
    ///
    /// A write then waits that much less for the lock, so that the waits in a queue do not add up.
    pub fn set_time_waited(&mut self, waited: Duration) {
        self.lock_timeout = Lock::DEFAULT_TIMEOUT.saturating_sub(waited);
    }

    /// Tells the store what time it is, which makes reading faster on Unix.
    ///
    /// Without it, every call compares the file's bytes with those in memory. With it, a read
    /// skips that for a file that has been at rest and whose time of change is the same.
    pub fn handle_time(&mut self, now: SystemTime) {
        self.now = now;
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Saves a snippet, and gives the one of that name that it replaced.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidName`], [`Error::BlankText`], [`Error::TextTooLong`] or [`Error::InvalidTags`].
    pub fn save(
        &mut self,
        name: &str,
        text: &str,
        tags: &[&str],
        now: SystemTime,
    ) -> Result<Option<Snippet>, Error> {
        let snippet = Snippet::checked(name, text, tags, self.max_text_chars, now)?;
        self.write(|document| Ok((document.plan_put(&snippet), document.named(name).next())))
    }

    /// Removes every line of that name and gives their snippets, the one that counted first.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`], with the nearest names.
    pub fn delete(&mut self, name: &str) -> Result<Vec<Snippet>, Error> {
        // A delete that finds nothing should make no folder and no lock.
        self.get(name)?;
        self.write(|document| match document.named(name).collect::<Vec<_>>() {
            removed if removed.is_empty() => Err(not_found(document, name)),
            removed => Ok((document.plan_remove(name), removed)),
        })
    }

    /// The snippet of exactly that name. Of two lines with one name, the last counts.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`], with the nearest names.
    pub fn get(&mut self, name: &str) -> Result<Snippet, Error> {
        let document = self.refresh()?;
        document.named(name).next().ok_or_else(|| not_found(document, name))
    }

    /// Finds `query` in any case. Matches in a name come first, then in a tag, then in the text, and
    /// the newest first within each. An empty query matches every snippet.
    pub fn search(&mut self, query: &str, limit: usize) -> Result<Matches, Error> {
        Ok(search::search(self.refresh()?, query, limit))
    }

    /// How many names there are.
    pub fn count(&mut self) -> Result<usize, Error> {
        Ok(self.refresh()?.current().count())
    }

    /// The lines that the latest call skipped.
    pub fn damage(&self) -> &Damage {
        self.document.damage()
    }

    fn refresh(&mut self) -> Result<&Document, Error> {
        // Taken first, so that an edit during the reading shows as another stamp next time.
        let stamp = Stamp::of(&self.path);
        self.proof.take_if(|proof| Some(*proof) != stamp);
        if self.proof.is_some() {
            return Ok(&self.document);
        }
        if !disk::holds(&self.path, self.document.bytes()).map_err(Error::Read)? {
            // Dropped first, so that two copies are never in memory.
            self.document = Document::parse(Vec::new());
            self.document = Document::parse(disk::read(&self.path)?);
        }
        self.proof = stamp.filter(|stamp| stamp.is_settled(self.now));
        Ok(&self.document)
    }

    fn write<T>(
        &mut self,
        plan: impl Fn(&Document) -> Result<(Edit, T), Error>,
    ) -> Result<T, Error> {
        for _ in 0..WRITE_ATTEMPTS {
            let writer = disk::Writer::lock(&self.path, self.lock_timeout).map_err(Error::Write)?;
            // A write would lose an edit that it missed, so it always compares the bytes.
            self.proof = None;
            let (edit, outcome) = plan(self.refresh()?)?;
            let pieces = self.document.pieces_after(&edit);
            disk::check_size(&self.path, pieces.iter().map(|piece| piece.len() as u64).sum())?;
            if writer.replace(&pieces).map_err(Error::Write)? {
                self.document.apply(edit);
                self.proof = None;
                return Ok(outcome);
            }
        }
        Err(Error::Write(io::Error::other(format!(
            "another program keeps changing {}",
            self.path.display()
        ))))
    }
}

fn not_found(document: &Document, name: &str) -> Error {
    Error::NotFound { name: shortened(name), nearest: search::nearest_names(document, name) }
}
