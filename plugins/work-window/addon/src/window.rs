//! The addon's one service, which owns the gate, the meter, their files and the holiday sync.
//!
//! Neither `gate` nor `spending` is locked while a file is used. Code that needs both locks `gate`
//! first.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bridle_config::Text;
use bridle_kit::Failure;
use bridle_spend::{Journal, Wait};
use bridle_work_window::{Event, Gate, HeldList, HolidaySync, StoreError, SyncError};

use crate::config;
use crate::holidays::open_sync;
use crate::remembered::{Remembered, RememberedFile};
use crate::spending::Spending;
use crate::wire::{GateInput, Needs, NewConfig, Now, Polled, SessionAt, Target, WindowOptions};

pub(crate) struct Window {
    pub(crate) gate: Mutex<Gate>,
    pub(crate) spending: Mutex<Spending>,
    pub(crate) journal: Mutex<Journal>,
    pub(crate) remembered: RememberedFile,
    pub(crate) sync: Mutex<Arc<HolidaySync>>,
    needs: Mutex<Needs>,
    pub(crate) cache_folder: PathBuf,
    pub(crate) held_list: HeldList,
    /// The sessions that this process has given to the gate. They are not restored again, since one
    /// may still be on the stored list only because its removal has yet to be written.
    pub(crate) seen: Mutex<HashSet<String>>,
    pub(crate) troubles: Mutex<Troubles>,
}

/// The latest failure of each background job, for the page to show, since no caller waits for
/// those.
#[derive(Default)]
pub(crate) struct Troubles {
    pub(crate) held_list: Option<StoreError>,
    pub(crate) held_elsewhere: usize,
    pub(crate) caches: BTreeMap<i32, StoreError>,
    pub(crate) downloads: BTreeMap<i32, SyncError>,
}

impl Window {
    pub(crate) fn open(options: WindowOptions) -> Result<Self, Failure> {
        let (mut config, spend) = config::read(options.config)?;
        let (sync, needs, caches) = open_sync(&mut config, &options.cache_folder);
        // Before the first step is judged, so that a restart lets none through a budget.
        let mut journal = Journal::new(options.folder.join("spend"), &options.writer);
        let mut spending = Spending::new(spend, &config);
        spending.load(journal.read_new(options.now.into()));
        let (mut gate, remembered) = (Gate::new(config), RememberedFile::open(&options.folder));
        let Remembered { skipped, .. } = remembered.get()?;
        gate.set_skipped(skipped);
        Ok(Self {
            gate: Mutex::new(gate),
            spending: Mutex::new(spending),
            journal: Mutex::new(journal),
            remembered,
            sync: Mutex::new(sync),
            needs: Mutex::new(needs),
            cache_folder: options.cache_folder,
            held_list: HeldList::new(options.folder.join("held.json")),
            seen: Mutex::default(),
            troubles: Mutex::new(Troubles { caches, ..Troubles::default() }),
        })
    }

    /// Follows a new config. If it lists a provider that the host lacks, this gives that mistake.
    pub(crate) fn configure(&self, new: NewConfig) -> Result<Option<Text>, Failure> {
        let (mut config, spend) = config::read(new.config)?;
        let (sync, needs, caches) = open_sync(&mut config, &self.cache_folder);
        let mistake = config::fit_to_host(&mut config, new.providers);
        let mut spending = self.spending.lock()?;
        *spending.meter.config_mut() = spend;
        spending.follow_schedule(&config);
        drop(spending);
        self.gate.lock()?.reconfigure(config, new.now.into());
        (*self.sync.lock()?, *self.needs.lock()?) = (sync, needs);
        let mut troubles = self.troubles.lock()?;
        (troubles.caches, troubles.downloads) = (caches, BTreeMap::new());
        Ok(mistake)
    }

    pub(crate) fn needs(&self, (): ()) -> Result<Needs, Failure> {
        Ok(*self.needs.lock()?)
    }

    pub(crate) fn policy_text(&self, (): ()) -> Result<String, Failure> {
        Ok(self.gate.lock()?.config().policy_text.clone())
    }

    pub(crate) fn holds(&self, SessionAt { session_id, now }: SessionAt) -> Result<bool, Failure> {
        let mut gate = self.gate.lock()?;
        self.spending.lock()?.update_gate(&mut gate, &session_id, now.into());
        Ok(gate.holds(&session_id, now.into()))
    }

    pub(crate) fn handle(
        &self,
        GateInput { session_id, event, now }: GateInput,
    ) -> Result<(), Failure> {
        let (mut gate, mut spending, now) = (self.gate.lock()?, self.spending.lock()?, now.into());
        let is_blocked = spending.update_gate(&mut gate, &session_id, now);
        if event == Event::Held && (is_blocked || gate.config().schedule.is_paused(now)) {
            let wait = if is_blocked { Wait::Budget } else { Wait::Hours };
            spending.handle(&session_id, bridle_spend::Event::Waiting(wait), now);
        }
        gate.handle(&session_id, event, now);
        Ok(())
    }

    pub(crate) fn poll(&self, now: Now) -> Result<Polled, Failure> {
        let (mut gate, mut spending) = (self.gate.lock()?, self.spending.lock()?);
        for session in Vec::from_iter(gate.watched().map(String::from)) {
            spending.update_gate(&mut gate, &session, now.into());
        }
        let actions = gate.poll(now.into());
        Ok(Polled {
            actions,
            has_unsaved_spend: spending.has_unsaved(),
            timeout_ms: gate.timeout(now.into()).map(|timeout| timeout.as_millis()),
        })
    }

    pub(crate) fn held(&self, (): ()) -> Result<Vec<(String, Option<String>)>, Failure> {
        Ok(self
            .gate
            .lock()?
            .held()
            .map(|(id, problem)| (id.to_owned(), problem.map(str::to_owned)))
            .collect())
    }

    /// Changes whenever the held sessions, their order or their budgets' holds do.
    pub(crate) fn held_revision(&self, (): ()) -> Result<String, Failure> {
        let mut hasher = DefaultHasher::new();
        self.gate.lock()?.held().for_each(|held| held.hash(&mut hasher));
        Ok(format!("{}-{}", hasher.finish(), self.spending.lock()?.revision))
    }

    /// Checks the body of a POST about a held session. Reading it has already refused a field that
    /// is missing or of the wrong type.
    pub(crate) fn held_target(&self, target: Target) -> Result<Target, Failure> {
        if self.gate.lock()?.held().any(|(id, _)| id == target.session_id) {
            return Ok(target);
        }
        Err(Failure::new("not-held", "the work window holds nothing in that session")
            .with_status(409))
    }
}
