use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bridle_store::Lock;

use crate::{
    Damage, DamagedLine, Error, Matches, Snippet, disk,
    document::{Document, Edit},
    encoding,
    error::shortened,
    limits::DEFAULT_MAX_TEXT_CHARS,
    line,
    ranking::Scope,
    search,
};

/// How often a write starts again because another program got in its way.
const WRITE_ATTEMPTS: usize = 5;

/// The snippets in one file of at most 256 MiB.
///
/// Every call sees the file as it is then, whoever changed it. A write is atomic and synced, waits
/// up to five seconds for writers in other processes, and leaves all other lines byte for byte.
///
/// # Errors
///
/// Any call may fail with [`Error::Read`], [`Error::NotText`] or [`Error::FileTooLarge`], and a
/// write with [`Error::Write`].
pub struct Store {
    path: PathBuf,
    max_text_chars: usize,
    lock_timeout: Duration,
    document: Document,
    /// The line that the latest overwrite or delete took out of the file.
    last_removed: Option<String>,
}

/// What an undo did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// The snippet that is back.
    pub name: String,
    /// The one that had this name until now.
    pub replaced: Option<Snippet>,
}

impl Store {
    /// Touches nothing yet. The first save makes the file and its folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            max_text_chars: DEFAULT_MAX_TEXT_CHARS,
            lock_timeout: Lock::DEFAULT_TIMEOUT,
            document: Document::empty(),
            last_removed: None,
        }
    }

    /// Sets the longest text that [`save`](Self::save) takes, which is 20,000 characters otherwise.
    #[must_use]
    pub fn with_max_text_chars(self, max_text_chars: usize) -> Self {
        Self { max_text_chars, ..self }
    }

    /// Sets how long a write waits for other processes, which is five seconds otherwise.
    pub fn set_lock_timeout(&mut self, timeout: Duration) {
        self.lock_timeout = timeout;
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
        self.put(name, |document| line::write(&snippet, document.line_named(name)))
    }

    /// As [`save`](Self::save), but a snippet that is replaced keeps its tags.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_text(
        &mut self,
        name: &str,
        text: &str,
        now: SystemTime,
    ) -> Result<Option<Snippet>, Error> {
        let snippet = Snippet::checked(name, text, &[], self.max_text_chars, now)?;
        self.put(name, |document| {
            let tags = document.named(name).next().map(|old| old.tags).unwrap_or_default();
            line::write(&Snippet { tags, ..snippet.clone() }, document.line_named(name))
        })
    }

    /// Removes every line of that name and gives their snippets, the one that counted first.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`], with the nearest names.
    pub fn delete(&mut self, name: &str) -> Result<Vec<Snippet>, Error> {
        // A delete that finds nothing should make no folder and no lock.
        self.get(name)?;
        self.write(name, |document| match document.named(name).collect::<Vec<_>>() {
            removed if removed.is_empty() => Err(not_found(document, name)),
            removed => Ok((document.plan_remove(name), removed)),
        })
    }

    /// Puts back, as it was written, the line that this store last overwrote or deleted, if any.
    ///
    /// If the name is in use, the undo overwrites that snippet, and the next undo brings it back. So
    /// no text is ever lost.
    pub fn undo(&mut self) -> Result<Option<Restored>, Error> {
        let Some(line) = self.last_removed.clone() else { return Ok(None) };
        let name = line::parse(&line).expect("only lines that parse are removed").name;
        let replaced = self.put(&name, |_| line.clone())?;
        self.last_removed.take_if(|_| replaced.is_none());
        Ok(Some(Restored { name, replaced }))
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

    /// Finds the snippets that have every word of `query`, in any case and order.
    ///
    /// Those with the exact phrase come first. Then matches in a name come before those in a tag and
    /// in the text, and the newest first within each. An empty query matches every snippet.
    pub fn search(&mut self, query: &str, limit: usize) -> Result<Matches, Error> {
        Ok(search::search(self.refresh()?, query, Scope::Everything, limit))
    }

    /// Finds the snippets whose name starts with `prefix`, in any case.
    pub fn search_by_prefix(&mut self, prefix: &str, limit: usize) -> Result<Matches, Error> {
        Ok(search::search(self.refresh()?, prefix, Scope::StartOfName, limit))
    }

    /// How many names there are.
    pub fn count(&mut self) -> Result<usize, Error> {
        Ok(self.refresh()?.current().count())
    }

    /// The lines that the latest call skipped.
    pub fn damage(&self) -> &Damage {
        self.document.damage()
    }

    /// A damaged line that the latest call skipped, and that would have counted for this name.
    /// [`get`](Self::get) then gives an older text than the file's author meant.
    pub fn damaged_newer_line(&self, name: &str) -> Option<&DamagedLine> {
        self.document.damaged_newer_line(name)
    }

    /// Every name in the file, including those that can be made out on damaged lines.
    pub fn names(&mut self) -> Result<impl Iterator<Item = &str>, Error> {
        let document = self.refresh()?;
        let damaged = document.damage().named().map(|(name, _)| name);
        Ok(document.current().map(|entry| &*entry.name).chain(damaged))
    }

    fn refresh(&mut self) -> Result<&Document, Error> {
        if !disk::has_contents(&self.path, self.document.bytes()).map_err(Error::Read)? {
            // Dropped first, so that the old text and index are not in memory beside the new.
            self.document = Document::empty();
            let (text, encoding) = encoding::decode(&disk::read(&self.path)?, &self.path)?;
            self.document = Document::parse(text, encoding);
        }
        Ok(&self.document)
    }

    fn put(
        &mut self,
        name: &str,
        line: impl Fn(&Document) -> String,
    ) -> Result<Option<Snippet>, Error> {
        self.write(name, |document| {
            Ok((document.plan_put(line(document)), document.named(name).next()))
        })
    }

    fn write<T>(
        &mut self,
        name: &str,
        plan: impl Fn(&Document) -> Result<(Edit, T), Error>,
    ) -> Result<T, Error> {
        for _ in 0..WRITE_ATTEMPTS {
            let writer = disk::Writer::lock(&self.path, self.lock_timeout).map_err(Error::Write)?;
            let (edit, outcome) = plan(self.refresh()?)?;
            let pieces = self.document.pieces_after(&edit);
            disk::check_size(&self.path, pieces.iter().map(|piece| piece.len() as u64).sum())?;
            if writer.replace(&pieces).map_err(Error::Write)? {
                if let Some(removed) = self.document.line_named(name) {
                    self.last_removed = Some(removed.to_owned());
                }
                self.document.apply(edit);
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
