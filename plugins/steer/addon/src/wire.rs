//! What JavaScript passes in. Several of these are a route's body, unchecked until here.

use bridle_session_log::{Event, Header};
use bridle_steer::{Error, Facts, Mode, Request};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub(crate) struct History {
    pub(crate) header: Header,
    pub(crate) events: Vec<Event>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NewEvents {
    pub(crate) session_id: String,
    pub(crate) events: Vec<Event>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NewFacts {
    pub(crate) session_id: String,
    pub(crate) facts: Facts,
    pub(crate) now: i64,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Moment {
    pub(crate) long_task_ms: i64,
    pub(crate) now: i64,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", expecting = "an object with a sessionId")]
pub(crate) struct SessionRef {
    pub(crate) session_id: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MessageRef {
    pub(crate) session_id: String,
    pub(crate) id: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MessageEdit {
    pub(crate) session_id: String,
    pub(crate) id: String,
    pub(crate) text: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NewMessage {
    pub(crate) session_id: String,
    text: String,
    #[ts(optional)]
    mode: Option<String>,
    request_id: String,
}

impl NewMessage {
    pub(crate) fn request(&self) -> Result<Request, Error> {
        let mode = self.mode.as_deref().map_or(Ok(Mode::default()), str::parse)?;
        Request::new(&self.request_id, mode, &self.text)
    }
}
