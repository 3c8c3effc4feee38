//! Says which holiday downloads are due, and puts their results in the calendar and the prices.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bridle_kit::{Addon, Failure};
use bridle_work_window::{Config, HolidaySync, Reply, Request, StoreError};
use serde::Deserialize;
use ts_rs::TS;

use crate::window::Window;
use crate::wire::{Needs, Now};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("dueDownloads", Window::due_downloads);
    addon.background("finishDownload", Window::finish_download);
}

#[derive(Deserialize, TS)]
struct FinishedDownload {
    request: Request,
    reply: Reply,
    now: Now,
}

impl Window {
    fn due_downloads(&self, now: Now) -> Result<Vec<Request>, Failure> {
        let sync = self.sync()?;
        Ok(self
            .gate
            .lock()?
            .calendar_mut()
            .map_or_else(Vec::new, |calendar| sync.due(calendar, now.into())))
    }

    /// Takes in a reply. After a failure, gives the next request to try, if there is to be one.
    fn finish_download(&self, download: FinishedDownload) -> Result<Option<Request>, Failure> {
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
        self.spending.lock()?.follow_schedule(gate.config());
        drop(gate);
        let mut troubles = self.troubles.lock()?;
        troubles.downloads.remove(&request.year);
        troubles.caches.remove(&request.year);
        troubles.caches.extend(saved.err().map(|error| (request.year, error)));
        Ok(None)
    }

    fn sync(&self) -> Result<Arc<HolidaySync>, Failure> {
        Ok(Arc::clone(&*self.sync.lock()?))
    }
}

/// Starts a sync for the config, and puts the cached years in its calendar. Also gives the years
/// whose files could not be used.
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
