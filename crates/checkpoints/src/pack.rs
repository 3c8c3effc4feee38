//! A pack is one file of stored contents, written once. One file per capture, in place of one per
//! captured file, is what makes a first capture quick and a later one small.
//!
//! It holds the contents, a record of each, the stamps of the files that they were read from, and
//! a footer with the two counts. Numbers are 64 bits, little-endian.

use std::collections::HashSet;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use bridle_store::Draft;

use crate::Hash;
use crate::stamp::{Stamp, nanos};

pub(crate) const EXTENSION: &str = "pack";
const MAGIC: [u8; 8] = *b"bridle01";
const OBJECT_BYTES: usize = 48;
const SEEN_BYTES: usize = 80;
const FOOTER_BYTES: usize = 24;

/// The start of the hash of a file's whole path.
pub(crate) type PathKey = [u8; 16];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Object {
    pub(crate) hash: Hash,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

/// What a file held when it had this stamp.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seen {
    pub(crate) stamp: Stamp,
    pub(crate) hash: Hash,
}

#[derive(Default)]
pub(crate) struct Records {
    pub(crate) objects: Vec<Object>,
    pub(crate) seen: Vec<(PathKey, Seen)>,
}

pub(crate) fn path_key(path: &str) -> PathKey {
    first(&Hash::of(path.as_bytes()).0)
}

/// A file that is not a whole pack has no records.
pub(crate) fn read_records(path: &Path) -> io::Result<Records> {
    let mut file = fs_err::File::open(path)?;
    let Some(footer_at) = file.metadata()?.len().checked_sub(FOOTER_BYTES as u64) else {
        return Ok(Records::default());
    };
    let footer = read_at(&mut file, footer_at, FOOTER_BYTES as u64)?;
    let object_bytes = number(&footer, 0).saturating_mul(OBJECT_BYTES as u64);
    let size = object_bytes.saturating_add(number(&footer, 8).saturating_mul(SEEN_BYTES as u64));
    if footer[16..] != MAGIC || size > footer_at {
        return Ok(Records::default());
    }
    let bytes = read_at(&mut file, footer_at - size, size)?;
    let (objects, seen) = bytes.split_at(object_bytes as usize);
    let objects = objects.chunks_exact(OBJECT_BYTES).map(|record| Object {
        hash: Hash(first(record)),
        offset: number(record, 32),
        size: number(record, 40),
    });
    let seen = seen.chunks_exact(SEEN_BYTES).map(|record| {
        let [size, modified, changed, inode] = [48, 56, 64, 72].map(|at| number(record, at));
        let stamp = Stamp { size, modified, changed, inode };
        (first(record), Seen { stamp, hash: Hash(first(&record[16..])) })
    });
    let objects = objects.filter(|object| object.offset.saturating_add(object.size) <= footer_at);
    Ok(Records { objects: objects.collect(), seen: seen.collect() })
}

pub(crate) fn read_at(file: &mut fs_err::File, offset: u64, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size as usize];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Makes no file until there is something to write, and leaves none unless it is committed.
pub(crate) struct PackWriter<'a> {
    folder: &'a Path,
    file: Option<BufWriter<Draft>>,
    records: Records,
    added: HashSet<Hash>,
    size: u64,
}

impl<'a> PackWriter<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, file: None, records: Records::default(), added: HashSet::new(), size: 0 }
    }

    pub(crate) fn add(&mut self, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        if self.added.insert(hash) {
            self.file()?.write_all(bytes)?;
            let size = bytes.len() as u64;
            self.records.objects.push(Object { hash, offset: self.size, size });
            self.size += size;
        }
        Ok(())
    }

    pub(crate) fn add_seen(&mut self, key: PathKey, seen: Seen) {
        self.records.seen.push((key, seen));
    }

    pub(crate) fn commit(mut self) -> io::Result<()> {
        let Records { objects, seen } = std::mem::take(&mut self.records);
        if objects.is_empty() && seen.is_empty() {
            return Ok(());
        }
        let file = self.file()?;
        for Object { hash, offset, size } in &objects {
            file.write_all(&hash.0)?;
            write_numbers(file, [*offset, *size])?;
        }
        for (key, Seen { stamp, hash }) in &seen {
            file.write_all(key)?;
            file.write_all(&hash.0)?;
            write_numbers(file, [stamp.size, stamp.modified, stamp.changed, stamp.inode])?;
        }
        write_numbers(file, [objects.len() as u64, seen.len() as u64])?;
        file.write_all(&MAGIC)?;
        let file = self.file.take().expect("it was just written to");
        file.into_inner()?.commit_if(|| Ok(true)).map(drop)
    }

    fn file(&mut self) -> io::Result<&mut BufWriter<Draft>> {
        let file = match self.file.take() {
            Some(file) => file,
            None => BufWriter::with_capacity(1 << 18, Draft::new(&self.folder.join(new_name()))?),
        };
        Ok(self.file.insert(file))
    }
}

/// Names sort by age, so that a later stamp of a file replaces an earlier one.
fn new_name() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (time, count) = (nanos(SystemTime::now()), COUNT.fetch_add(1, Ordering::Relaxed));
    format!("{time:020}-{}-{count}.{EXTENSION}", std::process::id())
}

fn write_numbers<const N: usize>(file: &mut impl Write, numbers: [u64; N]) -> io::Result<()> {
    numbers.iter().try_for_each(|number| file.write_all(&number.to_le_bytes()))
}

fn number(record: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(first(&record[at..]))
}

fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("records have a fixed size")
}
