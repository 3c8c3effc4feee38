//! Reads the `versions.json` of dsh-edit-resend.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use bridle_store::{if_found, without_bom};
use serde::Deserialize;

use crate::tree::{add_child, position};
use crate::{Change, Error, Store, Version};

/// One version as dsh-edit-resend stored it. Its `effect` also has positions in the parent's log,
/// which we drop, since a migration renumbers events but keeps turns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    effect: Change,
    inverse_session_id: String,
    time: i64,
}

impl Store {
    /// Adds the versions in a `versions.json` of dsh-edit-resend that are not yet known, and
    /// counts them. The file is only read, and may be missing.
    ///
    /// # Errors
    ///
    /// When the file is not in that plugin's format, or the store cannot be written.
    pub fn import(&self, path: &Path) -> Result<usize, Error> {
        let Some(bytes) = if_found(fs_err::read(path))? else { return Ok(0) };
        let records: BTreeMap<String, Record> = serde_json::from_slice(without_bom(&bytes))
            .map_err(|cause| Error::Import { path: path.into(), cause })?;
        let known = self.read()?;
        if records.keys().all(|session| position(&known, session).is_some()) {
            return Ok(0);
        }
        self.update(|all| Ok(merge(all, records.into_iter().collect())))
    }
}

fn merge(all: &mut Vec<Version>, mut records: Vec<(String, Record)>) -> usize {
    records.retain(|(session, _)| position(all, session).is_none());
    records.sort_by_key(|(_, record)| record.time);
    let mut waiting: HashSet<String> = records.iter().map(|(session, _)| session.clone()).collect();
    let total = records.len();
    // A clock that was set back dates a child before its parent, so time alone is not an order.
    while let Some(next) = records.iter().position(|it| !waiting.contains(&it.1.inverse_session_id))
    {
        let (session, Record { effect, inverse_session_id, time }) = records.remove(next);
        add_child(all, (&inverse_session_id, time), (&session, time), effect);
        waiting.remove(&session);
    }
    total - records.len()
}
