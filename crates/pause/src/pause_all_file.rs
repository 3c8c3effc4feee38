//! Keeps a pause of every session across restarts.

use std::io;
use std::path::PathBuf;

use bridle_store::{Error, Format, JsonFile};

use crate::PauseAll;

const FORMAT: Format = Format::new("version", 1);

/// The file `pause-all.json`, which several processes may share.
///
/// A call waits up to five seconds for another process that is using it.
#[derive(Debug)]
pub struct PauseAllFile {
    file: JsonFile,
}

impl PauseAllFile {
    /// The file in `folder`. Neither need exist yet.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let file = JsonFile::new(folder.into().join("pause-all.json"), FORMAT);
        Self { file: file.with_lock_name("pause-all.lock") }
    }

    /// Gives the stored state without waiting for anyone, or `None` if the file cannot be read.
    pub fn peek(&self) -> Option<PauseAll> {
        self.file.read_without_lock().map(Option::unwrap_or_default).ok()
    }

    /// Gives the stored state, and what was wrong with the file. One that cannot be read counts as
    /// a pause, since the other guess would cost money. A damaged file is kept under another name,
    /// and that of a later release is left as it is.
    ///
    /// # Errors
    ///
    /// If the file system refuses, or another process keeps the lock.
    pub fn load(&self) -> io::Result<(PauseAll, Option<String>)> {
        let mut all = PauseAll::default();
        all.start();
        let problem = match self.file.read() {
            Ok(stored) => return Ok((stored.unwrap_or_default(), None)),
            Err(newer @ Error::Newer { .. }) => Some(newer.to_string()),
            Err(Error::Damaged { .. }) => {
                let damage = self.file.update(|stored| {
                    // Another process may have replaced the file since it was read.
                    if let Some(stored) = stored {
                        all = stored;
                    }
                    all.clone()
                })?;
                damage.map(|damage| damage.to_string())
            }
            Err(error) => return Err(error.into()),
        };
        Ok((all, problem))
    }

    /// Replaces the file, atomically and durably. A damaged one is first kept under another name.
    ///
    /// # Errors
    ///
    /// If the file system refuses, another process keeps the lock, or a later release wrote the file.
    pub fn save(&self, all: &PauseAll) -> io::Result<()> {
        self.file.update(|_: Option<PauseAll>| all)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> (PauseAll, Option<String>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let file = PauseAllFile::in_folder(folder.path());
        fs_err::write(folder.path().join("pause-all.json"), text).unwrap();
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
    fn a_damaged_file_is_kept_and_pauses_everything() {
        let text = r#"{"version":1,"act"#;
        let (all, problem, files) = load(text);
        assert!(all.is_active() && problem.unwrap().contains("EOF"));
        assert!(files.iter().any(|kept| kept == text));
    }

    #[test]
    fn a_later_releases_file_pauses_everything_and_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let (path, newer) = (folder.path().join("pause-all.json"), r#"{"version":2}"#);
        fs_err::write(&path, newer).unwrap();
        let file = PauseAllFile::in_folder(folder.path());

        let (all, problem) = file.load().unwrap();
        assert!(all.is_active());
        assert_eq!(problem, Some(file.save(&all).unwrap_err().to_string()));
        assert_eq!(fs_err::read_to_string(path).unwrap(), newer);
        assert!(folder.path().join("pause-all.lock").exists());
    }
}
