//! Keeps a pause of every session across restarts.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tempfile::{Builder, NamedTempFile};

use crate::PauseAll;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    all: PauseAll,
}

/// The file `pause-all.json`, which several processes may share.
#[derive(Debug)]
pub struct PauseAllFile {
    folder: PathBuf,
    path: PathBuf,
}

impl PauseAllFile {
    /// The file in `folder`. Neither need exist yet.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { path: folder.join("pause-all.json"), folder }
    }

    /// Gives the stored state, and what was wrong with the file. One that cannot be read is kept
    /// under another name and counts as a pause, since the other guess would cost money.
    ///
    /// # Errors
    ///
    /// If the file system refuses.
    pub fn load(&self) -> io::Result<(PauseAll, Option<String>)> {
        // Not every Windows drive can replace an open file, and asking if it exists opens it too.
        let _lock = self.folder.is_dir().then(|| self.lock()).transpose()?;
        if !fs_err::exists(&self.path)? {
            return Ok(Default::default());
        }
        let bytes = fs_err::read(&self.path)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let cause = match serde_json::from_slice(json) {
            Ok(Stored { version: VERSION, all }) => return Ok((all, None)),
            Ok(Stored { version, .. }) => format!("its version is {version}, not {VERSION}"),
            Err(error) => error.to_string(),
        };
        let mut copy = Builder::new().prefix("pause-all.damaged-").tempfile_in(&self.folder)?;
        copy.write_all(&bytes)?;
        let (file, kept) = copy.keep()?;
        file.sync_all()?;

        let mut all = PauseAll::default();
        all.start();
        self.replace(&all)?;
        let (path, kept) = (self.path.display(), kept.display());
        Ok((all, Some(format!("{path} cannot be read ({cause}). It is kept as {kept}"))))
    }

    /// Replaces the file, atomically and durably.
    ///
    /// # Errors
    ///
    /// If the file system refuses.
    pub fn save(&self, all: &PauseAll) -> io::Result<()> {
        let _lock = self.lock()?;
        self.replace(all)
    }

    fn lock(&self) -> io::Result<fs_err::File> {
        fs_err::create_dir_all(&self.folder)?;
        let lock = fs_err::File::create(self.folder.join("pause-all.lock"))?;
        lock.file().lock()?;
        Ok(lock)
    }

    fn replace(&self, all: &PauseAll) -> io::Result<()> {
        let mut next = NamedTempFile::new_in(&self.folder)?;
        serde_json::to_writer_pretty(&mut next, &Stored { version: VERSION, all: all.clone() })?;
        next.as_file().sync_all()?;
        // Unlike `persist`, this can replace a file that is being read on NTFS.
        fs_err::rename(next.into_temp_path().keep()?, &self.path)?;
        #[cfg(unix)]
        fs_err::File::open(&self.folder)?.sync_all()?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> (PauseAll, Option<String>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let file = PauseAllFile::in_folder(folder.path());
        fs_err::write(&file.path, text).unwrap();
        let (all, problem) = file.load().unwrap();
        assert_eq!(file.load().unwrap(), (all.clone(), None));
        let files = fs_err::read_dir(folder.path()).unwrap();
        let texts = files.map(|entry| fs_err::read_to_string(entry.unwrap().path()).unwrap());
        (all, problem, texts.collect())
    }

    #[test]
    fn version_one_opens_as_an_editor_saves_it() {
        let text =
            "\u{feff}{\"version\":1,\"active\":true,\r\n\"freed\":[\"a\"],\"caught\":[\"b\"]}";
        let (all, problem, _) = load(text);
        assert_eq!((all.holds("a"), all.holds("b"), problem), (false, true, None));
        assert_eq!(Vec::from_iter(all.caught()), ["b"]);
    }

    #[test]
    fn an_unreadable_file_is_kept_and_pauses_everything() {
        let newer = r#"{"version":2,"active":false,"freed":[],"caught":[]}"#;
        for (text, cause) in [(r#"{"version":1,"act"#, "EOF"), (newer, "its version is 2")] {
            let (all, problem, files) = load(text);
            assert!(all.is_active() && problem.unwrap().contains(cause));
            assert!(files.iter().any(|kept| kept == text));
        }
    }
}
