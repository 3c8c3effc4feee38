//! The gate, its files and its holiday sync, as one service. No mutex is held while a file is used.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bridle_config::Text;
use bridle_kit::Failure;
use bridle_store::Presence;
use bridle_work_window::{
    Config, Gate, HeldList, HeldTask, HolidaySync, Language, Question, Request, Status, StoreError,
    SyncError, parse_instant,
};

use crate::config;
use crate::wire::{
    FinishedDownload, HeldTasks, Needs, NewConfig, NewlyHeld, Now, Owner, Polled, SessionAt,
    SessionNews, StatusQuery, Target, Week, WeekQuery, WindowOptions, Wording,
};

pub(crate) struct Window {
    gate: Mutex<Gate>,
    sync: Mutex<Arc<HolidaySync>>,
    needs: Mutex<Needs>,
    cache_folder: PathBuf,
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
        let mut config = config::read(options.config)?;
        let (sync, needs, caches) = open_sync(&mut config, &options.cache_folder);
        Ok(Self {
            gate: Mutex::new(Gate::new(config)),
            sync: Mutex::new(sync),
            needs: Mutex::new(needs),
            cache_folder: options.cache_folder,
            held_list: HeldList::new(options.held_list),
            seen: Mutex::default(),
            troubles: Mutex::new(Troubles { caches, ..Troubles::default() }),
        })
    }

    /// Gives the mistake of listing a provider that the host lacks.
    pub(crate) fn configure(&self, new: NewConfig) -> Result<Option<Text>, Failure> {
        let mut config = config::read(new.config)?;
        let (sync, needs, caches) = open_sync(&mut config, &self.cache_folder);
        let mistake = config::fit_to_host(&mut config, new.providers);
        self.gate.lock()?.reconfigure(config, new.now.into());
        (*self.sync.lock()?, *self.needs.lock()?) = (sync, needs);
        let mut troubles = self.troubles.lock()?;
        (troubles.caches, troubles.downloads) = (caches, BTreeMap::new());
        Ok(mistake)
    }

    /// The coming week under a config that is not in use.
    pub(crate) fn week(
        &self,
        WeekQuery { config, providers, language, now }: WeekQuery,
    ) -> Result<Week, Failure> {
        let mut config = config::read(Some(config))?;
        open_sync(&mut config, &self.cache_folder);
        let mistake = config::fit_to_host(&mut config, providers);
        Ok(Week {
            time_zone: config.schedule.zone.to_string(),
            days: config.schedule.week_from(now.into(), language),
            mistake: mistake.map(|text| language.pick(&text).to_owned()),
        })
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
        Ok(self.gate.lock()?.config().describe_wait(now.into(), language))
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
fn open_sync(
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
