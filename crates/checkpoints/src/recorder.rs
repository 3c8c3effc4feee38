//! Captures around each step of the work that this process does.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use bridle_store::{Lock, Presence, if_found};

use crate::activity::{Activities, Activity, OpenStep};
use crate::stamp::{nanos, now_ms};
use crate::step::OtherWriters;
use crate::store::FORMAT;
use crate::{Checkpoint, Error, Gap, Limits, Store, paths};

/// A folder that is past a limit is not tried again for this long, since each try can take seconds.
const RETRY_AFTER: Duration = Duration::from_mins(10);
/// The end of a step is remembered for this long, so that a longer step in the same folder can tell
/// that they overlapped.
const REMEMBERED_MS: u64 = 24 * 60 * 60 * 1000;

/// How often [`Recorder::tidy`] looks for what has expired.
const EXPIRE_EVERY: Duration = Duration::from_hours(24);

/// Records steps in [histories](crate::History). Make one for each process.
///
/// Call [`begin_step`](Self::begin_step), let the work run, and call [`end_step`](Self::end_step).
/// Calls for one branch must not overlap. A capture that fails is no error here: the step is
/// recorded with a [`Gap`].
#[derive(Debug)]
pub struct Recorder {
    store: Mutex<Store>,
    name: String,
    own: Mutex<(Activities, Option<Presence>)>,
    refused: Mutex<HashMap<PathBuf, (Instant, Gap)>>,
    /// When it last looked for what has expired.
    expired_at: Mutex<Option<SystemTime>>,
}

/// Says where a step belongs.
#[derive(Debug, Clone, Copy)]
pub struct NewStep<'a> {
    /// The name of its history.
    pub history: &'a str,
    /// A name that no other history uses for a branch.
    pub branch: &'a str,
    /// See [`History`](crate::History).
    pub anchor: &'a str,
    /// The folder that it works in.
    pub folder: &'a Path,
}

impl NewStep<'_> {
    fn open(&self, began: u64, before: Result<Checkpoint, Gap>) -> OpenStep {
        let (history, anchor, root) =
            (self.history.into(), self.anchor.into(), paths::resolve(self.folder));
        OpenStep { history, anchor, root, began, before, announced: BTreeMap::new() }
    }
}

impl Recorder {
    /// A recorder for `store`. It writes nothing until it is used.
    pub fn new(store: Store) -> Self {
        let name = format!("{}-{}", std::process::id(), nanos(SystemTime::now()));
        let (own, refused, expired_at) = Default::default();
        Self { store: Mutex::new(store), name, own, refused, expired_at }
    }

    /// Its store, under the present limits.
    pub fn store(&self) -> Store {
        lock(&self.store).clone()
    }

    /// Changes the limits for the calls that follow.
    pub fn set_limits(&self, limits: Limits) {
        lock(&self.store).limits = limits;
        lock(&self.refused).clear();
    }

    /// Says whether a branch is at work in a folder, between its steps too. See [`Store::check_free`].
    ///
    /// # Errors
    ///
    /// When the store cannot be written, as for each method here.
    pub fn set_working(&self, branch: &str, folder: &Path, is_working: bool) -> Result<(), Error> {
        self.update(branch, |it| (it.root, it.is_working) = (paths::resolve(folder), is_working))
    }

    /// Captures the folder. If the branch has a step open, that ends here, and the result is as
    /// for [`end_step`](Self::end_step).
    pub fn begin_step(&self, step: NewStep) -> Result<bool, Error> {
        let (began, root) = (now_ms(), paths::resolve(step.folder));
        let before = self.capture(&root);
        let closed = self
            .close(step.branch, |it| if it == root { before.clone() } else { self.capture(it) });
        let open = step.open(began, before);
        self.update(step.branch, |it| (it.root, it.step) = (root, Some(open)))?;
        closed
    }

    /// Says that the open step is about to write a file. That is then covered even if it is
    /// ignored, or if the folder cannot be captured.
    pub fn announce(&self, branch: &str, file: &Path) -> Result<(), Error> {
        let (Some(step), file) = (self.open_step(branch), paths::resolve(file)) else {
            return Ok(());
        };
        let path = paths::relative(&step.root, &file).unwrap_or_else(|| file.display().to_string());
        if step.announced.contains_key(&path) {
            return Ok(());
        }
        let before = self.store().content_before(&step, &path)?;
        self.update(branch, |it| {
            _ = it.step.as_mut().map(|step| step.announced.insert(path, before))
        })
    }

    /// Captures the folder again and records the open step, if there is one. Gives whether that
    /// changed the history.
    pub fn end_step(&self, branch: &str) -> Result<bool, Error> {
        self.close(branch, |root| self.capture(root))
    }

    /// Records that a step runs with no capture, unless its history has not begun.
    pub fn skip_step(&self, step: NewStep, gap: Gap) -> Result<bool, Error> {
        let store = self.store();
        if !store.history(step.history).exists() {
            return Ok(false);
        }
        store.close_step(
            step.branch,
            step.open(now_ms(), Err(gap.clone())),
            &Err(gap),
            OtherWriters::Nobody,
        )
    }

    /// Records the steps that were open when their process died, and completes its restores.
    pub fn recover(&self) -> Result<(), Error> {
        let store = self.store();
        if !store.folder.exists() {
            return Ok(());
        }
        let _alone = Lock::acquire(&store.folder.join("recovery.lock"), Lock::DEFAULT_TIMEOUT)?;
        for process in store.processes()?.into_iter().filter(|process| !process.is_alive) {
            for (branch, activity) in process.activities.branches {
                let Some(step) = activity.step else { continue };
                let after = self.capture(&step.root);
                store.close_step(&branch, step, &after, OtherWriters::Anyone)?;
            }
            if_found(fs_err::remove_file(process.file))?;
        }
        store.finish_restores().map(drop)
    }

    /// Frees space and memory if that is due. Call it after each step, and when work stops.
    ///
    /// A store that is over its cap is [collected](Store::collect) at once. Otherwise that happens
    /// once a day, and only while none of this recorder's branches is at work, since captures have
    /// to wait for it.
    pub fn tidy(&self, now: SystemTime) -> Result<(), Error> {
        let is_idle = lock(&self.own).0.branches.values().all(|it| !it.is_busy());
        let mut expired_at = lock(&self.expired_at);
        let is_recent = |last| now.duration_since(last).is_ok_and(|age| age < EXPIRE_EVERY);
        let expires = is_idle && !expired_at.is_some_and(is_recent);
        if expires {
            *expired_at = Some(now);
        }
        drop(expired_at);
        let store = self.store();
        if expires || store.needs_collecting()? {
            store.collect()?;
        }
        if is_idle {
            store.release_memory();
        }
        Ok(())
    }

    fn close(
        &self,
        branch: &str,
        capture: impl FnOnce(&Path) -> Result<Checkpoint, Gap>,
    ) -> Result<bool, Error> {
        let (Some(step), store) = (self.open_step(branch), self.store()) else { return Ok(false) };
        let record = || {
            // The lock keeps the new capture from being collected before the history refers to it.
            let _lock = store.share()?;
            let after = step.before.clone().and_then(|_| capture(&step.root));
            let mut others =
                store.neighbours(&step.root)?.into_iter().filter(|(it, _)| it != branch);
            let is_shared =
                others.any(|(_, it)| it.step.is_some() || it.last_step_ended > step.began);
            store.close_step(
                branch,
                step,
                &after,
                if is_shared { OtherWriters::OtherStep } else { OtherWriters::Nobody },
            )
        };
        let is_news = record();
        self.update(branch, |it| (it.step, it.last_step_ended) = (None, now_ms()))?;
        is_news
    }

    fn capture(&self, root: &Path) -> Result<Checkpoint, Gap> {
        if let Some((_, gap)) =
            lock(&self.refused).get(root).filter(|(since, _)| since.elapsed() < RETRY_AFTER)
        {
            return Err(gap.clone());
        }
        self.store().capture(root).map_err(|error| {
            if matches!(error, Error::TooManyFiles(_) | Error::TooManyBytes(_) | Error::TooSlow) {
                lock(&self.refused).insert(root.to_owned(), (Instant::now(), Gap::from(&error)));
            }
            Gap::from(&error)
        })
    }

    fn open_step(&self, branch: &str) -> Option<OpenStep> {
        lock(&self.own).0.branches.get(branch)?.step.clone()
    }

    fn update(&self, branch: &str, change: impl FnOnce(&mut Activity)) -> Result<(), Error> {
        let (store, mut own) = (self.store(), lock(&self.own));
        let (activities, presence) = &mut *own;
        change(activities.branches.entry(branch.into()).or_default());
        let is_recent = |it: &Activity| it.last_step_ended + REMEMBERED_MS > now_ms();
        activities.branches.retain(|_, it| it.is_busy() || is_recent(it));
        let folder = store.activity_folder();
        // The store may have been deleted since, to free space.
        if presence.is_none() || !folder.exists() {
            store.create()?;
            *presence = Some(Presence::join(&folder, &self.name)?);
        }
        let file = folder.join(&self.name).with_extension("json");
        Ok(bridle_store::replace(&file, &FORMAT.encode(activities)?)?)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
