//! Records what each step of a session does to its workspace.

use std::path::PathBuf;

use bridle_checkpoints::{Gap, NewStep, Plan};
use bridle_kit::{Addon, Failure};
use serde::Deserialize;
use ts_rs::TS;

use crate::{Versions, files_failure};

/// More names than this would crowd the model's context, and tell it no more.
const MOST_NAMED: usize = 30;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("recoverFiles", |it: &Versions, ()| {
        it.recorder.recover().map_err(files_failure)
    });
    addon.background("setWorking", |it: &Versions, Working { session_id, folder, is_working }| {
        it.recorder.set_working(&session_id, &folder, is_working).map_err(files_failure)
    });
    addon.background("beginTurn", begin_turn);
    addon.background("beginStep", |it: &Versions, step: Step| {
        it.recorder.begin_step(step.of(&it.history_name(&step.session_id)?)).map_err(files_failure)
    });
    addon.background("announce", |it: &Versions, Announcement { session_id, file }| {
        it.recorder.announce(&session_id, &file).map_err(files_failure)
    });
    addon.background("endStep", |it: &Versions, session_id: String| {
        it.recorder.end_step(&session_id).map_err(files_failure)
    });
    addon.background("skipStep", |it: &Versions, SkippedStep { step, code, cause }| {
        let history = it.history_name(&step.session_id)?;
        it.recorder.skip_step(step.of(&history), Gap::new(&code, cause)).map_err(files_failure)
    });
    addon.background("tidy", tidy);
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Working {
    session_id: String,
    folder: PathBuf,
    is_working: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ToolStep")]
struct Step {
    /// The root session, also for a subagent's tools.
    session_id: String,
    /// The id of its latest message.
    anchor: String,
    folder: PathBuf,
}

#[derive(Deserialize, TS)]
struct SkippedStep {
    step: Step,
    code: String,
    cause: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Announcement {
    session_id: String,
    file: PathBuf,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct NewTurn {
    session_id: String,
    /// The id of the last message before it.
    anchor: Option<String>,
    prompt_id: String,
    /// Whether its steps will be.
    is_captured: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Tidying {
    /// Whether to look for what has expired, even if the store is small.
    expires: bool,
    is_idle: bool,
}

impl Step {
    fn of<'a>(&'a self, history: &'a str) -> NewStep<'a> {
        NewStep { history, branch: &self.session_id, anchor: &self.anchor, folder: &self.folder }
    }
}

/// A turn works on the files as they are. Gives the line that tells the model, if they are not its own.
fn begin_turn(it: &Versions, turn: NewTurn) -> Result<Option<String>, Failure> {
    let store = it.recorder.store();
    let history = store.history(&it.history_name(&turn.session_id)?);
    if turn.is_captured {
        history.begin().map_err(files_failure)?;
    }
    history.keep_files(&turn.session_id, turn.anchor.as_deref(), true).map_err(files_failure)?;
    let untold = history.take_untold(&turn.session_id, &turn.prompt_id).map_err(files_failure)?;
    Ok(notice(&untold))
}

/// Names are quoted as JSON, so that one with a line break or a quote stays a name.
fn notice(differences: &Plan) -> Option<String> {
    let names = differences.files().map(|file| serde_json::json!(file.path).to_string());
    let mut names = Vec::from_iter(names);
    if let more @ 1.. = names.len().saturating_sub(MOST_NAMED) {
        names.splice(MOST_NAMED.., [format!("and {more} more")]);
    }
    let opening = "These workspace files differ from what this conversation shows, so read them before relying on them";
    (!names.is_empty()).then(|| format!("{opening}: {}.", names.join(", ")))
}

fn tidy(it: &Versions, Tidying { expires, is_idle }: Tidying) -> Result<(), Failure> {
    let store = it.recorder.store();
    if expires || store.needs_collecting().map_err(files_failure)? {
        store.collect().map_err(files_failure)?;
    }
    if is_idle {
        store.release_memory();
    }
    Ok(())
}
