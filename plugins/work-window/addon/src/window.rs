//! The gate, its files and its holiday sync, as one service. No mutex is held while a file is used.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use bridle_kit::Failure;
use bridle_store::Presence;
use bridle_work_window::{
    Config, Gate, HeldList, HeldTask, HolidaySync, Language, Question, Request, Status, StoreError,
    SyncError, parse_instant,
};

use crate::wire::{
    FinishedDownload, HeldTasks, NewlyHeld, Now, Owner, Polled, SessionAt, SessionNews, Settings,
    StatusQuery, Target, WindowOptions, Wording,
};

pub(crate) struct Window {
    gate: Mutex<Gate>,
    sync: HolidaySync,
    held_list: HeldList,
    /// The sessions that the gate has had. One of them may be on the list only because its removal is due.
    seen: Mutex<HashSet<String>>,
    troubles: Mutex<Troubles>,
}

/// The latest failure of each thing that goes on with nobody waiting for it.
#[derive(Default)]
struct Troubles {
    held_list: Option<StoreError>,
    held_elsewhere: usize,
    caches: BTreeMap<i32, StoreError>,
    downloads: BTreeMap<i32, SyncError>,
}

impl Window {
    pub(crate) fn open(options: WindowOptions) -> Result<Self, Failure> {
        let config = Config::from_json(&options.config)
            .map_err(|error| Failure::new(error.code(), error))?;
        let sync = HolidaySync::new(&config, options.cache_folder);
        let mut gate = Gate::new(config);
        let mut troubles = Troubles::default();
        if let Some(calendar) = gate.calendar_mut() {
            troubles.caches.extend(sync.load_cache(calendar));
        }
        let held_list = HeldList::new(options.held_list);
        let (gate, troubles) = (Mutex::new(gate), Mutex::new(troubles));
        Ok(Self { gate, sync, held_list, seen: Mutex::default(), troubles })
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

    pub(crate) fn settings(&self, (): ()) -> Result<Settings, Failure> {
        let gate = self.gate.lock()?;
        Ok(Settings {
            policy_text: gate.config().policy_text.clone(),
            filters_providers: gate.config().providers.is_some(),
            sync_every_ms: self.sync.is_on().then_some(HolidaySync::CHECK_EVERY.as_millis()),
        })
    }

    pub(crate) fn holds(&self, SessionAt { session_id, now }: SessionAt) -> Result<bool, Failure> {
        Ok(self.gate.lock()?.holds(&session_id, now.into()))
    }

    pub(crate) fn handle(
        &self,
        SessionNews { session_id, event, now }: SessionNews,
    ) -> Result<(), Failure> {
        self.gate.lock()?.handle(&session_id, event, now.into());
        Ok(())
    }

    pub(crate) fn poll(&self, now: Now) -> Result<Polled, Failure> {
        let mut gate = self.gate.lock()?;
        let actions = gate.poll(now.into());
        Ok(Polled {
            actions,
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
        Ok(self.gate.lock()?.held_revision())
    }

    pub(crate) fn list_held(&self, tasks: Vec<HeldTask>) -> Result<HeldTasks, Failure> {
        let (held, held_count) = HeldTask::list(tasks);
        Ok(HeldTasks { held, held_count })
    }

    pub(crate) fn wake_notice(&self, now: Now) -> Result<Option<String>, Failure> {
        Ok(self.gate.lock()?.wake_notice(now.into()).map(str::to_owned))
    }

    pub(crate) fn describe_wait(
        &self,
        Wording { language, now }: Wording,
    ) -> Result<String, Failure> {
        Ok(self.gate.lock()?.config().schedule.describe_wait(now.into(), language))
    }

    pub(crate) fn question(&self, Wording { language, now }: Wording) -> Result<Question, Failure> {
        Ok(Question::new(self.gate.lock()?.config(), now.into(), language))
    }

    pub(crate) fn status(
        &self,
        StatusQuery { at, held, language, now }: StatusQuery,
    ) -> Result<Status, Failure> {
        let at = at.map_or(Ok(now.into()), |text| parse_instant(&text));
        let at = at.map_err(|error| Failure::new("invalid-time", format!("at: {error}")))?;
        let mut status = Status::new(self.gate.lock()?.config(), at, now.into(), held, language);
        status.warnings.extend(self.troubles.lock()?.describe(language));
        Ok(status)
    }

    pub(crate) fn report(&self, query: StatusQuery) -> Result<String, Failure> {
        let language = query.language;
        Ok(self.status(query)?.report(language))
    }

    /// Crossing the boundary is the check: it names a field that is missing or of the wrong type.
    pub(crate) fn read_target(&self, target: Target) -> Result<Target, Failure> {
        Ok(target)
    }

    pub(crate) fn due_downloads(&self, now: Now) -> Result<Vec<Request>, Failure> {
        Ok(self
            .gate
            .lock()?
            .calendar_mut()
            .map_or_else(Vec::new, |calendar| self.sync.due(calendar, now.into())))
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
                let retry = self.sync.retry(&request, &error);
                self.troubles.lock()?.downloads.insert(request.year, error);
                return Ok(retry);
            }
        };
        let saved = self.sync.save(&year);
        if let Some(calendar) = self.gate.lock()?.calendar_mut() {
            calendar.insert(year);
        }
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

impl Troubles {
    fn describe(&self, language: Language) -> Vec<String> {
        let held_list = self.held_list.iter().map(|error| language.held_list_failure(error));
        let downloads =
            self.downloads.iter().map(|(year, error)| language.sync_failure(*year, error));
        let elsewhere =
            (self.held_elsewhere > 0).then(|| language.held_elsewhere(self.held_elsewhere));
        held_list
            .chain(elsewhere)
            .chain(self.caches.values().map(ToString::to_string))
            .chain(downloads)
            .collect()
    }
}
