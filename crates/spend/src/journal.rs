//! Keeps a ledger's entries on disk: one file of JSON lines for each UTC day.
//!
//! Processes only ever append, each line in one write, so they need no lock. A day's file is
//! compacted once nobody appends to it any more, and is deleted when it is older than the ledger
//! needs.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bridle_store::{Error, Lock, if_found, without_bom};
use chrono::{Days, NaiveDate};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use crate::tally::Group;
use crate::{Entry, Instant, Ledger, Request};

const VERSION: u64 = 1;
/// How long a file is kept. This covers a report of thirty days in any time zone.
const KEPT: Days = Days::new(35);
/// A file of this age is *closed*: no process appends to it any more, even one whose clock is off.
const CLOSED_AFTER: Days = Days::new(2);
/// A closed file keeps its finished tasks until this age, so that a report after a long weekend can
/// list them.
const DETAILED: Days = Days::new(4);

/// One process's view of a folder of entries.
#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
    /// Marks the lines that this process writes, so that it does not count them again when it
    /// reads.
    writer: String,
    /// How far each file has been read.
    offsets: BTreeMap<NaiveDate, u64>,
}

/// What a [`Journal`] has read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The entries, in the order in which they were written.
    pub entries: Vec<Entry>,
    /// How many lines were damaged, or written by a newer release. They are not counted.
    pub unreadable: usize,
}

#[derive(Serialize, Deserialize)]
struct Line {
    v: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    by: String,
    #[serde(flatten)]
    entry: Entry,
}

impl Journal {
    /// `writer` must differ from that of every other journal that has used the folder.
    pub fn new(folder: impl Into<PathBuf>, writer: &str) -> Self {
        Self { folder: folder.into(), writer: writer.into(), offsets: BTreeMap::new() }
    }

    /// Gives every entry on the first call, and after that those that other processes have added.
    ///
    /// # Errors
    ///
    /// The folder cannot be read.
    pub fn read_new(&mut self, now: Instant) -> io::Result<Reading> {
        let mut reading = Reading::default();
        for (day, path) in self.files()? {
            // A closed file has nothing new, and compacting may have moved its offsets.
            let is_closed = day + CLOSED_AFTER <= now.date_naive();
            if day + KEPT < now.date_naive() || (is_closed && self.offsets.contains_key(&day)) {
                continue;
            }
            let (Some(mut file), offset) =
                (if_found(fs::File::open(path))?, self.offsets.entry(day).or_default())
            else {
                continue;
            };
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(*offset))?;
            file.read_to_end(&mut bytes)?;
            // A last line with no line end is still being written.
            bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1));
            *offset += bytes.len() as u64;
            for line in lines(&bytes) {
                match line {
                    Ok(line) if line.by == self.writer => {}
                    Ok(line) => reading.entries.push(line.entry),
                    Err(_) => reading.unreadable += 1,
                }
            }
        }
        Ok(reading)
    }

    /// Writes an entry to disk. After a failure, append it again: a half-written line is never
    /// counted.
    ///
    /// # Errors
    ///
    /// The file system refused.
    pub fn append(&mut self, entry: &Entry, now: Instant) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).append(true).open(self.path(now.date_naive()))?;
        self.offsets.entry(now.date_naive()).or_default();
        // The leading line end separates the entry from any line that a crash or a full disk left
        // unfinished.
        file.write_all(&[b"\n", &*encode(entry.clone(), &self.writer)?].concat())?;
        // The line is in the file by now. Reporting a failure would make the caller append it
        // twice.
        let _ = file.sync_data();
        Ok(())
    }

    /// Deletes old days, and adds up the requests of closed ones. Call it about once a day.
    ///
    /// # Errors
    ///
    /// The file system refused. No total has changed.
    pub fn compact(&mut self, ledger: &Ledger, now: Instant) -> Result<(), Error> {
        let (files, today) = (self.files()?, now.date_naive());
        if files.first().is_none_or(|(oldest, _)| *oldest + CLOSED_AFTER > today) {
            return Ok(());
        }
        let Some(_lock) = Lock::try_acquire(&self.folder.join("compact.lock"))? else {
            return Ok(());
        };
        let latest = ledger
            .tasks()
            .filter(|task| ledger.task_of(&task.session).is_some_and(|it| it.id == task.id));
        let latest = HashSet::<&str>::from_iter(latest.map(|task| &*task.id));
        for (day, path) in files.into_iter().filter(|(day, _)| *day + CLOSED_AFTER <= today) {
            if day + KEPT < today {
                if_found(fs::remove_file(path))?;
            } else {
                compact_file(&path, |task| day + DETAILED > today || latest.contains(task))?;
            }
        }
        Ok(())
    }

    fn files(&self) -> io::Result<Vec<(NaiveDate, PathBuf)>> {
        let mut files = Vec::new();
        for entry in if_found(fs::read_dir(&self.folder))?.into_iter().flatten() {
            let day = entry?
                .file_name()
                .to_str()
                .and_then(|name| name.strip_suffix(".jsonl")?.parse().ok());
            files.extend(day.map(|day| (day, self.path(day))));
        }
        files.sort();
        Ok(files)
    }

    fn path(&self, day: NaiveDate) -> PathBuf {
        self.folder.join(format!("{day}.jsonl"))
    }
}

/// Merges the requests that have the same task, hour and model. A task that is not kept leaves only
/// its share of the day's total. A line that cannot be read stays as it is.
fn compact_file(path: &Path, is_kept: impl Fn(&str) -> bool) -> io::Result<()> {
    let Some(bytes) = if_found(fs::read(path))? else { return Ok(()) };
    let (mut kept, mut places) = (Vec::<Result<Entry, &[u8]>>::new(), BTreeMap::<_, usize>::new());
    for line in lines(&bytes) {
        match line.map(|line| line.entry) {
            Ok(Entry::Request(mut request)) => {
                request.task.take_if(|task| !is_kept(task));
                request.is_aside &= request.task.is_some();
                let key =
                    (request.task.clone(), request.day, request.is_aside, Group::of(&request));
                // The sum takes the latest request's place, so that it still ends the waits that
                // began before it. An empty `Err` marks the place that was given up.
                if let Some(at) = places.insert(key, kept.len())
                    && let Ok(Entry::Request(earlier)) = std::mem::replace(&mut kept[at], Err(b""))
                {
                    add(&mut request, &earlier);
                }
                kept.push(Ok(Entry::Request(request)));
            }
            Ok(
                Entry::Task { task, .. }
                | Entry::State { task, .. }
                | Entry::Wait { task, .. }
                | Entry::TaskCap { task, .. },
            ) if !is_kept(&task) => {}
            other => kept.push(other),
        }
    }
    let mut compacted = Vec::new();
    for line in kept {
        match line {
            Ok(entry) => compacted.extend(encode(entry, "")?),
            Err([]) => {}
            Err(unread) => compacted.extend([unread, b"\n"].concat()),
        }
    }
    if compacted == bytes { Ok(()) } else { bridle_store::replace(path, &compacted) }
}

fn add(request: &mut Request, earlier: &Request) {
    request.usage += earlier.usage;
    if let (Some((_, usage)), Some((_, more))) = (&mut request.unwaited, earlier.unwaited) {
        *usage += more;
    }
}

fn encode(entry: Entry, writer: &str) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Line { v: VERSION, by: writer.into(), entry })?;
    line.push(b'\n');
    Ok(line)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<Line, &[u8]>> {
    let lines = without_bom(bytes)
        .split(|byte| *byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty());
    lines.map(|text| {
        serde_json::from_slice::<Line>(text).ok().filter(|line| line.v <= VERSION).ok_or(text)
    })
}
