//! Who is at work in which folder. Each process keeps one file of its own, which the others read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bridle_store::{JsonFile, Presence};
use serde::{Deserialize, Serialize};

use crate::store::FORMAT;
use crate::{Checkpoint, Content, Error, Gap, Store, paths};

/// What each branch of one process is doing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Activities {
    pub(crate) branches: BTreeMap<String, Activity>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Activity {
    pub(crate) root: PathBuf,
    pub(crate) is_working: bool,
    pub(crate) step: Option<OpenStep>,
    /// In epoch milliseconds.
    pub(crate) last_step_ended: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenStep {
    pub(crate) history: String,
    pub(crate) anchor: String,
    pub(crate) root: PathBuf,
    /// In epoch milliseconds.
    pub(crate) began: u64,
    pub(crate) before: Result<Checkpoint, Gap>,
    /// The files that the step said it would write, as they were before it.
    pub(crate) announced: BTreeMap<String, Content>,
}

pub(crate) struct Process {
    pub(crate) file: PathBuf,
    pub(crate) is_alive: bool,
    pub(crate) activities: Activities,
}

impl Activity {
    pub(crate) fn is_busy(&self) -> bool {
        self.is_working || self.step.is_some()
    }
}

impl Store {
    pub(crate) fn activity_folder(&self) -> PathBuf {
        self.folder.join("working")
    }

    pub(crate) fn processes(&self) -> Result<Vec<Process>, Error> {
        // A process joins before it writes its file, so listing the files first misses no living one.
        let files = paths::list(&self.activity_folder(), "json")?;
        let alive =
            if files.is_empty() { Vec::new() } else { Presence::list(&self.activity_folder())? };
        let read = |file: PathBuf| {
            let is_alive = alive.iter().any(|name| file.file_stem() == Some(name.as_ref()));
            Ok(Process { activities: read_activities(&file)?, is_alive, file })
        };
        files.into_iter().map(read).collect()
    }

    /// The branches of living processes that work in `root`, or in a folder inside or around it.
    pub(crate) fn neighbours(&self, root: &Path) -> Result<Vec<(String, Activity)>, Error> {
        let alive = self.processes()?.into_iter().filter(|process| process.is_alive);
        let all = alive.flat_map(|process| process.activities.branches);
        Ok(all.filter(|(_, activity)| paths::overlap(&activity.root, root)).collect())
    }

    /// Makes sure that no branch but `own` is [at work](crate::Recorder::set_working) in a folder.
    ///
    /// # Errors
    ///
    /// [`Error::FolderInUse`], or a failure to read the store.
    pub fn check_free(&self, folder: &Path, own: &[String]) -> Result<(), Error> {
        let neighbours = self.neighbours(&paths::resolve(folder))?.into_iter();
        let mut others = neighbours.filter(|(branch, _)| !own.contains(branch));
        let busy = others.find(|(_, activity)| activity.is_busy());
        busy.map_or(Ok(()), |(_, activity)| Err(Error::FolderInUse(activity.root)))
    }
}

fn read_activities(file: &Path) -> Result<Activities, Error> {
    match JsonFile::new(file, FORMAT).read_without_lock() {
        Err(bridle_store::Error::Damaged { .. }) => Ok(Activities::default()),
        other => Ok(other?.unwrap_or_default()),
    }
}
