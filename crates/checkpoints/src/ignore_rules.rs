//! The ignore files that apply in a folder.
//!
//! `ignore`'s own walker would hide what it skips, and a restore must know an ignored file from
//! an absent one. So only its matcher is used.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use crate::{Error, git};

/// The names of ignore files. The later one outranks the earlier.
pub(crate) const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

/// Compiling a file's patterns takes far longer than reading it, so they are kept by its contents.
#[derive(Debug, Default)]
pub(crate) struct Matchers(Mutex<HashMap<Vec<u8>, Arc<Gitignore>>>);

/// Each matcher with the length of its folder's path, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Rules(Vec<(usize, Arc<Gitignore>)>);

impl Rules {
    /// The rules that apply to `root` from a repository that it is inside.
    pub(crate) fn above(root: &str, matchers: &Matchers) -> Result<Self, Error> {
        let Some(top) = git::top(Path::new(root)) else { return Ok(Self::default()) };
        let folders = Path::new(root).ancestors().take_while(|it| it.starts_with(top));
        let folders = Vec::from_iter(folders.filter_map(Path::to_str));
        let mut rules = Self::of_repository(folders.last().unwrap_or(&root), matchers)?;
        for pair in folders.windows(2).rev() {
            IGNORE_FILES.iter().try_for_each(|name| rules.add(pair[1], name.as_ref(), matchers))?;
            // If `root` itself is ignored, those rules are not about it. An example is a project in
            // a home folder whose repository ignores everything.
            if rules.ignore(pair[0], true) {
                return Ok(Self::default());
            }
        }
        Ok(rules)
    }

    /// The rules that a repository starts with. One that is inside another inherits none of that
    /// one's.
    pub(crate) fn of_repository(top: &str, matchers: &Matchers) -> Result<Self, Error> {
        let mut rules = Self::default();
        let own = git::common_folder(Path::new(top)).join("info").join("exclude");
        for file in gitconfig_excludes_path().into_iter().chain([own]) {
            rules.add(top, &file, matchers)?;
        }
        Ok(rules)
    }

    /// Adds the rules of `file`, if it exists, for everything in `folder`.
    pub(crate) fn add(
        &mut self,
        folder: &str,
        file: &Path,
        matchers: &Matchers,
    ) -> Result<(), Error> {
        let path = Path::new(folder).join(file);
        let refuse = |cause: String| Error::IgnoreFile { path: path.clone(), cause };
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(());
            }
            Err(error) => return Err(refuse(error.to_string())),
        };
        let start = folder.trim_end_matches(MAIN_SEPARATOR).len() + 1;
        self.0.push((start, matchers.of(bytes).map_err(|error| refuse(error.to_string()))?));
        Ok(())
    }

    pub(crate) fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts =
            self.0.iter().rev().map(|(start, it)| it.matched(&path[*start..], is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

impl Matchers {
    fn of(&self, bytes: Vec<u8>) -> Result<Arc<Gitignore>, ignore::Error> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(matcher) = known().get(&bytes) {
            return Ok(Arc::clone(matcher));
        }
        let mut builder = GitignoreBuilder::new(".");
        for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
            builder.add_line(None, line)?;
        }
        let matcher = Arc::new(builder.build()?);
        known().insert(bytes, Arc::clone(&matcher));
        Ok(matcher)
    }

    pub(crate) fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
