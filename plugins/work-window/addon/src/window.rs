//! The gate, the meter, their files and the holiday sync, as one service.
//!
//! Neither `gate` nor `meter` is locked while a file is used. Where both are, `gate` comes first.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bridle_config::Text;
use bridle_kit::Failure;
use bridle_spend::{Journal, Wait};
use bridle_store::Presence;
use bridle_work_window::{
    Config, Event, Gate, HeldList, HolidaySync, Request, StoreError, SyncError,
};

use crate::config;
use crate::meter::Meter;
use crate::remembered::{Remembered, RememberedFile};
use crate::wire::{
    FinishedDownload, Needs, NewConfig, NewlyHeld, Now, Owner, Polled, SessionAt, SessionNews,
    Target, WindowOptions,
};

pub(crate) struct Window {
    pub(crate) gate: Mutex<Gate>,
    pub(crate) meter: Mutex<Meter>,
    pub(crate) journal: Mutex<Journal>,
    pub(crate) remembered: RememberedFile,
    sync: Mutex<Arc<HolidaySync>>,
    needs: Mutex<Needs>,
    pub(crate) cache_folder: PathBuf,
    held_list: HeldList,
    /// The sessions that the gate has had. One of them may be on the list only because its removal is due.
    seen: Mutex<HashSet<String>>,
    pub(crate) troubles: Mutex<Troubles>,
}

/// The latest failure of each thing that goes on with nobody waiting for it.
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
        let mut meter = Meter::new(spend, &config);
        meter.take_in(journal.read_new(options.now.into()));
        let (mut gate, remembered) = (Gate::new(config), RememberedFile::open(&options.folder));
        let Remembered { skipped, .. } = remembered.get()?;
        gate.set_skipped(skipped);
        Ok(Self {
            gate: Mutex::new(gate),
            meter: Mutex::new(meter),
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

    /// Gives the mistake of listing a provider that the host lacks.
    pub(crate) fn configure(&self, new: NewConfig) -> Result<Option<Text>, Failure> {
        let (mut config, spend) = config::read(new.config)?;
        let (sync, needs, caches) = open_sync(&mut config, &self.cache_folder);
        let mistake = config::fit_to_host(&mut config, new.providers);
        self.meter.lock()?.configure(spend, &config);
        self.gate.lock()?.reconfigure(config, new.now.into());
        (*self.sync.lock()?, *self.needs.lock()?) = (sync, needs);
        let mut troubles = self.troubles.lock()?;
        (troubles.caches, troubles.downloads) = (caches, BTreeMap::new());
        Ok(mistake)
    }

    /// Gives how many held sessions belong to other processes.
    pub(crate) fn restore(&self, Owner { folder, name }: Owner) -> Result<usize, Failure> {
        let listed = self.held_list.take_over(&name, || Presence::list(&folder));
        let (ours, theirs): (Vec<_>, Vec<_>) = self
            .noting_failure(listed)?
            .into_iter()
            .partition(|session| session.owner.as_ref() == Some(&name));
        self.troubles.lock()?.held_elsewhere = theirs.len();
        let (mut gate, mut seen) = (self.gate.lock()?, self.seen.lock()?);
        for session in ours.into_iter().filter(|session| seen.insert(session.session_id.clone())) {
            gate.restore(session.session_id);
        }
        Ok(theirs.len())
    }

    pub(crate) fn needs(&self, (): ()) -> Result<Needs, Failure> {
        Ok(*self.needs.lock()?)
    }

    pub(crate) fn policy_text(&self, (): ()) -> Result<String, Failure> {
        Ok(self.gate.lock()?.config().policy_text.clone())
    }

    pub(crate) fn holds(&self, SessionAt { session_id, now }: SessionAt) -> Result<bool, Failure> {
        let mut gate = self.gate.lock()?;
        self.meter.lock()?.block(&mut gate, &session_id, now.into());
        Ok(gate.holds(&session_id, now.into()))
    }

    pub(crate) fn handle(
        &self,
        SessionNews { session_id, event, now }: SessionNews,
    ) -> Result<(), Failure> {
        let (mut gate, mut meter, now) = (self.gate.lock()?, self.meter.lock()?, now.into());
        let is_blocked = meter.block(&mut gate, &session_id, now);
        if event == Event::Held && (is_blocked || gate.config().schedule.is_paused(now)) {
            meter.wait(&session_id, if is_blocked { Wait::Budget } else { Wait::Hours }, now);
        }
        gate.handle(&session_id, event, now);
        Ok(())
    }

    pub(crate) fn poll(&self, now: Now) -> Result<Polled, Failure> {
        let (mut gate, mut meter) = (self.gate.lock()?, self.meter.lock()?);
        for session in Vec::from_iter(gate.watched().map(String::from)) {
            meter.block(&mut gate, &session, now.into());
        }
        let actions = gate.poll(now.into());
        Ok(Polled {
            actions,
            has_unsaved_spend: meter.has_unsaved(),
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

    pub(crate) fn held_revision(&self, (): ()) -> Result<u32, Failure> {
        let of_gate = self.gate.lock()?.held_revision();
        Ok(of_gate.wrapping_add(self.meter.lock()?.revision))
    }

    /// Crossing the boundary is the check: it names a field that is missing or of the wrong type.
    pub(crate) fn read_target(&self, target: Target) -> Result<Target, Failure> {
        Ok(target)
    }

    pub(crate) fn due_downloads(&self, now: Now) -> Result<Vec<Request>, Failure> {
        let sync = self.sync()?;
        Ok(self
            .gate
            .lock()?
            .calendar_mut()
            .map_or_else(Vec::new, |calendar| sync.due(calendar, now.into())))
    }

    /// Gives the next try, if there is to be one.
    pub(crate) fn finish_download(
        &self,
        download: FinishedDownload,
    ) -> Result<Option<Request>, Failure> {
        let FinishedDownload { request, reply, now } = download;
        let year = match request.read(reply, now.into()) {
            Ok(year) => year,
            Err(error) => {
                let retry = self.sync()?.retry(&request, &error);
                self.troubles.lock()?.downloads.insert(request.year, error);
                return Ok(retry);
            }
        };
        let saved = self.sync()?.save(&year);
        let mut gate = self.gate.lock()?;
        if let Some(calendar) = gate.calendar_mut() {
            calendar.insert(year);
        }
        self.meter.lock()?.config.prices.set_holidays(config::holidays(gate.config()));
        drop(gate);
        let mut troubles = self.troubles.lock()?;
        troubles.downloads.remove(&request.year);
        troubles.caches.remove(&request.year);
        troubles.caches.extend(saved.err().map(|error| (request.year, error)));
        Ok(None)
    }

    pub(crate) fn remember(
        &self,
        NewlyHeld { session_id, owner, now }: NewlyHeld,
    ) -> Result<(), Failure> {
        self.seen.lock()?.insert(session_id.clone());
        self.noting_failure(self.held_list.add(&session_id, &owner, now.into()))
    }

    pub(crate) fn forget(&self, session_id: String) -> Result<(), Failure> {
        self.noting_failure(self.held_list.remove(&session_id))
    }

    pub(crate) fn save_order(&self, (): ()) -> Result<(), Failure> {
        let order = Vec::from_iter(self.held(())?.into_iter().map(|(id, _)| id));
        self.noting_failure(self.held_list.reorder(&order))
    }

    fn sync(&self) -> Result<Arc<HolidaySync>, Failure> {
        Ok(Arc::clone(&*self.sync.lock()?))
    }

    fn noting_failure<T>(&self, result: Result<T, StoreError>) -> Result<T, Failure> {
        let mut troubles = self.troubles.lock()?;
        // Damage has lost sessions, which a later write does not bring back.
        troubles.held_list.take_if(|error| !matches!(error, StoreError::Damaged { .. }));
        result.map_err(|error| {
            let failure = Failure::new(error.code(), &error);
            troubles.held_list = Some(error);
            failure
        })
    }
}

/// Also puts the downloaded years in the config's calendar.
pub(crate) fn open_sync(
    config: &mut Config,
    folder: &Path,
) -> (Arc<HolidaySync>, Needs, BTreeMap<i32, StoreError>) {
    let sync = HolidaySync::new(config, folder);
    let unusable = config.schedule.calendar.iter_mut().flat_map(|it| sync.load_cache(it)).collect();
    let needs = Needs {
        filters_providers: config.providers.is_some(),
        checks_providers: config.check_providers(&[]).is_err(),
        sync_every_ms: sync.is_on().then_some(HolidaySync::CHECK_EVERY.as_millis()),
    };
    (Arc::new(sync), needs, unusable)
}
