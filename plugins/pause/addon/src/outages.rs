//! The schedule of tries, with its config and its file.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use bridle_config::{Table, Text, text};
use bridle_kit::{Addon, Failure};
use bridle_pause::{Config, FailedRequest, Outage, Retries, RetriesFile, RetryAction, View};
use bridle_settings::Configured;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub(crate) fn register(addon: &mut impl Addon) {
    bridle_settings::register::<Outages>(addon);
    addon.service("outages", Outages::open);
    addon.quick("configure", Outages::configure);
    addon.quick("isInUse", |it: &Outages, ()| {
        Ok(it.config.lock()?.hold_failures || it.retries.lock()?.sessions().next().is_some())
    });
    addon.quick("outageOf", |it: &Outages, failed: FailedRequest| {
        let is_on = it.config.lock()?.hold_failures;
        Ok(Outage::of(&failed).filter(|_| is_on))
    });
    addon.quick("sessions", |it: &Outages, ()| {
        Ok(it.retries.lock()?.sessions().map(String::from).collect::<Vec<_>>())
    });
    addon.quick("isTrying", |it: &Outages, id: String| Ok(it.retries.lock()?.is_trying(&id)));
    addon.quick("outlook", |it: &Outages, HeldFor { id, outage }| {
        Ok(it.retries.lock()?.outlook(&id, &outage))
    });
    addon.quick("look", |it: &Outages, SessionLook { id, view, is_busy }| {
        Ok(it.retries.lock()?.handle_view(&id, &view, is_busy))
    });
    addon.quick("handle", Outages::handle);
    addon.quick("poll", Outages::poll);
    addon.background("processes", |it: &Outages, ()| it.file.processes().map_err(store_failure));
    addon.background("adopt", |it: &Outages, ended: BTreeSet<String>| {
        let adopted = it.file.adopt(&ended).map_err(store_failure)?;
        it.retries.lock()?.adopt(adopted);
        Ok(())
    });
    addon.background("save", |it: &Outages, ()| {
        let retries = it.retries.lock()?.clone();
        Ok(it.file.save(retries).map_err(store_failure)?.map(|damage| damage.to_string()))
    });
}

struct Outages {
    config: Mutex<Config>,
    retries: Mutex<Retries>,
    /// As the last poll left it.
    polled: Mutex<Retries>,
    file: RetriesFile,
}

impl Configured for Outages {
    fn table() -> Table {
        Config::table()
    }

    fn without_config() -> Text {
        text!(
            "Until it is fixed, a task whose request fails waits for Resume.",
            "改正之前，请求失败的任务会等你点“继续”。"
        )
    }
}

impl Outages {
    fn open(RetriesPlace { folder, process }: RetriesPlace) -> Result<Self, Failure> {
        let (retries, polled) = Default::default();
        let file = RetriesFile::in_folder(folder, process);
        Ok(Self { config: Mutex::new(Config::CAUTIOUS), retries, polled, file })
    }

    /// There is no config while the typed one has a mistake, unless an earlier one was good.
    fn configure(&self, config: Option<Value>) -> Result<(), Failure> {
        let config = config.and_then(|config| Config::from_json(&config).ok());
        *self.config.lock()? = config.unwrap_or(Config::CAUTIOUS);
        Ok(())
    }

    fn handle(&self, RetryCall { id, event, now }: RetryCall) -> Result<(), Failure> {
        let (mut retries, now) = (self.retries.lock()?, now as u64);
        match event {
            RetryEvent::Failed { outage, retry_after_ms } => {
                retries.handle_failure(&id, outage, retry_after_ms as u64, now);
            }
            RetryEvent::Answered { provider } => retries.handle_answer(&id, &provider),
            RetryEvent::Resumed => retries.handle_resume(&id, now),
            RetryEvent::ResumedAlike { outage } => retries.handle_resume_alike(&outage, now),
            RetryEvent::Gone => retries.forget(&id),
        }
        Ok(())
    }

    fn poll(&self, now: f64) -> Result<RetryPoll, Failure> {
        let limit_ms = self.config.lock()?.limit_ms();
        let (mut retries, mut polled) = (self.retries.lock()?, self.polled.lock()?);
        let actions = retries.poll(now as u64, limit_ms);
        let has_changed = *retries != *polled;
        polled.clone_from(&retries);
        let deadline = retries.deadline(now as u64, limit_ms).map(|time| time as f64);
        Ok(RetryPoll { actions, deadline, has_changed })
    }
}

fn store_failure(error: bridle_store::Error) -> Failure {
    Failure::new(error.code(), error).with_status(500)
}

#[derive(Deserialize, TS)]
struct RetriesPlace {
    folder: PathBuf,
    process: String,
}

#[derive(Deserialize, TS)]
struct HeldFor {
    id: String,
    outage: Outage,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SessionLook {
    id: String,
    view: View,
    is_busy: bool,
}

#[derive(Deserialize, TS)]
struct RetryCall {
    id: String,
    event: RetryEvent,
    now: f64,
}

#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum RetryEvent {
    Failed { outage: Outage, retry_after_ms: f64 },
    Answered { provider: String },
    Resumed,
    ResumedAlike { outage: Outage },
    Gone,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct RetryPoll {
    actions: Vec<RetryAction>,
    deadline: Option<f64>,
    has_changed: bool,
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<Outages>(env!("CARGO_MANIFEST_DIR"));
}
