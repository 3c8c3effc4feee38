//! Puts a mended log in its original's place, without racing a host.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bridle_store::{Draft, Lock};
use tempfile::NamedTempFile;

use super::Repair;
use crate::file::FileName;
use crate::{Error, Log, Verdict, running};

/// Every DSH that writes this format or a newer one locks a session while it has it loaded.
const FIRST_LOCKED_FORMAT: u32 = 3;

impl Log {
    /// Mends the file, if it needs that and can be mended.
    ///
    /// The original is first copied to `<name>.before-repair` beside it, a name that DSH ignores,
    /// and is then replaced in one step. This takes DSH's lock on the session. DSH 0.1.0 has no lock,
    /// and on Windows DSH's lock is of another kind, so there no DSH may be running on the log's
    /// home.
    ///
    /// # Errors
    ///
    /// [`Error::Locked`] if DSH has the session open, [`Error::DshRunning`] if it may have,
    /// [`Error::Changed`] if something wrote to the file meanwhile, and as for [`Log::check`]. The
    /// file is then as it was. A log in memory has no file to mend: use [`Log::repaired`].
    pub fn repair(&self) -> Result<Repair, Error> {
        self.repair_with(|| {})
    }

    /// `meanwhile` runs when the mended log is ready, where a test can play a second writer.
    fn repair_with(&self, meanwhile: impl FnOnce()) -> Result<Repair, Error> {
        let no_file = || io::Error::new(io::ErrorKind::InvalidInput, "this log is not a file");
        let named = self.path().ok_or_else(no_file)?;
        // Replacing a link would leave the real file broken.
        let path = &if named.is_symlink() {
            fs_err::canonicalize(named)?
        } else {
            std::path::absolute(named)?
        };
        let folder = path.parent().ok_or_else(no_file)?;
        let original = Stamp::of(path)?;
        let before = self.check()?;
        if before.verdict() == Verdict::Sound {
            return self.mend(before, None, &mut io::sink()).map(|(repair, _)| repair);
        }
        let _lock = FileName::of(path).map(|_| lock(folder)).transpose()?;
        let (mut repair, mended) = self.mend_into(before, || Draft::new(path))?;
        let Some(mended) = mended else { return Ok(repair) };
        let mut backup = NamedTempFile::new_in(folder)?;
        io::copy(&mut fs_err::File::open(path)?, &mut backup)?;
        for file in [mended.as_file(), backup.as_file()] {
            copy_access(path, file)?;
            file.sync_all()?;
        }
        // This comes last, so that a DSH which was started during a long repair is seen too.
        let format = repair.before.header.as_ref().map_or(0, |header| header.version);
        if format < FIRST_LOCKED_FORMAT || cfg!(windows) {
            running::refuse_if_in_use(named)?;
        }
        meanwhile();
        let kept = keep(backup, path)?;
        let replaced = mended.commit_if(|| Ok(Stamp::of(path).is_ok_and(|now| now == original)));
        if !matches!(replaced, Ok(true)) {
            fs_err::remove_file(kept)?;
            return Err(replaced.map_or_else(Error::from, |_| Error::Changed));
        }
        repair.backup = Some(kept);
        Ok(repair)
    }
}

/// A file's size and modification time, which tell whether it has been written to.
#[derive(PartialEq)]
struct Stamp(u64, SystemTime);

impl Stamp {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs_err::metadata(path)?;
        Ok(Self(metadata.len(), metadata.modified()?))
    }
}

/// Takes the lock that DSH takes on a session. Its file stays afterwards, as it does after DSH.
fn lock(folder: &Path) -> Result<Lock, Error> {
    let path = folder.join("session.lock");
    let is_new = !path.exists();
    let lock = Lock::try_acquire(&path)?.ok_or(Error::Locked(path))?;
    if is_new {
        copy_owner(folder, lock.as_file())?;
    }
    Ok(lock)
}

fn copy_access(from: &Path, to: &std::fs::File) -> io::Result<()> {
    copy_owner(from, to)?;
    to.set_permissions(fs_err::metadata(from)?.permissions())
}

/// A repair run with `sudo` must not leave files that the user's DSH can't open.
#[cfg(unix)]
fn copy_owner(from: &Path, to: &std::fs::File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let wanted = fs_err::metadata(from)?;
    if to.metadata()?.uid() == wanted.uid() {
        Ok(())
    } else {
        fchown(to, Some(wanted.uid()), Some(wanted.gid()))
    }
}

#[cfg(not(unix))]
fn copy_owner(_: &Path, _: &std::fs::File) -> io::Result<()> {
    Ok(())
}

/// Gives the copy a lasting name, and never an earlier backup's.
fn keep(mut backup: NamedTempFile, original: &Path) -> io::Result<PathBuf> {
    let mut path = original.with_added_extension("before-repair");
    for attempt in 2u64.. {
        match backup.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => backup = taken.file,
            Err(failed) => return Err(failed.error),
        }
        path = original.with_added_extension(format!("before-repair-{attempt}"));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changes_during_its_repair_is_left_to_its_writer() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.jsonl");
        let torn = r#"{"type":"session","version":0,"id":"s","createdAt":0,"delegationDepth":0}"#
            .to_owned()
            + "\n{";
        fs_err::write(&path, &torn).unwrap();

        let longer = torn + "\"type\"";
        let result = Log::at(&path).repair_with(|| fs_err::write(&path, &longer).unwrap());

        assert!(matches!(result, Err(Error::Changed)), "{result:?}");
        assert_eq!(fs_err::read_to_string(&path).unwrap(), longer);
        assert_eq!(fs_err::read_dir(folder.path()).unwrap().count(), 1);
    }
}
