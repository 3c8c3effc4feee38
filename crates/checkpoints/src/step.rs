//! Turns the two ends of a step into its changes, and adds it to its history.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use crate::activity::OpenStep;
use crate::history::tree::Step;
use crate::workspace::Workspaces;
use crate::{Change, Checkpoint, Content, Error, Gap, Omission, Store};

/// Who else may have changed files during a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherWriters {
    Nobody,
    /// Another step ran in that folder. What this one announced is still its own.
    OtherStep,
    /// Its process died, and anything may have happened since.
    Anyone,
}

impl Store {
    /// What an announced file held when its step began.
    pub(crate) fn content_before(&self, step: &OpenStep, path: &str) -> Result<Content, Error> {
        let captured =
            step.before.as_ref().ok().map(|before| self.content_at(before, path)).transpose()?;
        match captured.filter(|content| content.omission().is_none()) {
            Some(content) => Ok(content),
            None => self.capture_file(&step.root, path),
        }
    }

    fn capture_file(&self, root: &Path, path: &str) -> Result<Content, Error> {
        let look = Workspaces::new(self).look(root, path);
        if look.content.hash().is_some() {
            self.put(&look.bytes)?;
        }
        Ok(look.content)
    }

    /// Gives whether there was anything to record.
    pub(crate) fn close_step(
        &self,
        branch: &str,
        open: OpenStep,
        after: &Result<Checkpoint, Gap>,
        other_writers: OtherWriters,
    ) -> Result<bool, Error> {
        let OpenStep { history, anchor, root, began, before, announced } = open;
        let compared = match (&before, after) {
            (Ok(before), Ok(after)) => {
                self.compare(before, after).map_err(|error| Gap::from(&error))
            }
            (Err(gap), _) | (_, Err(gap)) => Err(gap.clone()),
        };
        let gap = compared.as_ref().err().cloned();
        let compared = compared.into_iter().flatten();
        let in_doubt = |it: Change| {
            (it.path.clone(), Change { is_in_doubt: other_writers != OtherWriters::Nobody, ..it })
        };
        let mut changes = BTreeMap::from_iter(compared.map(in_doubt));
        for (path, before) in announced {
            let after = match self.capture_file(&root, &path)? {
                // We never read such a file, so we suppose that it changed. A restore then lists it
                // as not covered.
                Content::Unknown {
                    reason: reason @ (Omission::Outside | Omission::Excluded),
                    ..
                } => Content::Unknown { reason, stamp: began },
                content => content,
            };
            changes.insert(
                path.clone(),
                Change { path, before, after, is_in_doubt: other_writers == OtherWriters::Anyone },
            );
        }
        let changes = Vec::from_iter(changes.into_values().filter(|it| it.before != it.after));

        let git_heads =
            [&before, after].map(|it| it.as_ref().ok().and_then(|it| it.git_head.clone()));
        let is_news = !changes.is_empty() || gap.is_some() || git_heads[0] != git_heads[1];
        let history = self.history(&history);
        if !is_news && history.exists() {
            return Ok(false);
        }
        let files =
            changes.iter().filter(|it| !it.before.is_folder() && !it.after.is_folder()).count();
        let json = serde_json::to_vec(&changes).map_err(io::Error::from)?;
        let changes = (!changes.is_empty()).then(|| self.put(&json)).transpose()?;
        history.update(|tree| {
            tree.begin(began);
            tree.latest = after.clone().ok();
            if is_news {
                tree.add_step(branch, &anchor, Step { root, changes, files, git_heads, gap });
            }
        })?;
        Ok(is_news)
    }
}
