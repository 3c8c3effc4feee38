//! Records what each step of a session does to its workspace.

use std::path::PathBuf;
use std::time::SystemTime;

use bridle_checkpoints::{Gap, NewStep, Plan};
use bridle_kit::{Addon, Failure};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::config::Capturing;
use crate::{Versions, files_failure};

/// The most files that the model's notice names. More would crowd its context, and tell it no more.
const MOST_NAMED: usize = 30;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("recoverFiles", |it: &Versions, ()| {
        it.recorder.recover().map_err(files_failure)
    });
    addon.background("setWorking", |it: &Versions, Working { session_id, folder, is_working }| {
        it.recorder.set_working(&session_id, &folder, is_working).map_err(files_failure)
    });
    addon.quick("coverage", |it: &Versions, folders| Ok(coverage(*it.capturing.lock()?, folders)));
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
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ToolFolders {
    /// The root session's workspace.
    folder: PathBuf,
    /// Where the agent that calls the tool works, which for a subagent may be elsewhere.
    agent_folder: PathBuf,
}

/// How far a tool call's changes can be restored.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Coverage {
    /// Whether to capture the workspace around the call.
    is_captured: bool,
    /// What a restore must warn of, for `skipStep`.
    gap: Option<Gap>,
}

impl Step {
    fn of<'a>(&'a self, history: &'a str) -> NewStep<'a> {
        NewStep { history, branch: &self.session_id, anchor: &self.anchor, folder: &self.folder }
    }
}

/// Lets a turn go on with the files as they are. If they belong to another version, gives the
/// notice that tells the model so.
fn begin_turn(it: &Versions, turn: NewTurn) -> Result<Option<String>, Failure> {
    let store = it.recorder.store();
    let history = store.history(&it.history_name(&turn.session_id)?);
    if *it.capturing.lock()? == Capturing::On {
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

fn coverage(capturing: Capturing, ToolFolders { folder, agent_folder }: ToolFolders) -> Coverage {
    if capturing != Capturing::On {
        return Coverage { is_captured: false, gap: Some(Gap::new("off", "checkpoints were off")) };
    }
    let gap = (!agent_folder.starts_with(folder)).then(|| {
        Gap::new("other-folder", format!("a subagent worked in {}", agent_folder.display()))
    });
    Coverage { is_captured: true, gap }
}

fn tidy(it: &Versions, (): ()) -> Result<(), Failure> {
    if *it.capturing.lock()? == Capturing::Suspended {
        return Ok(());
    }
    it.recorder.tidy(SystemTime::now()).map_err(files_failure)
}

#[test]
fn a_call_is_covered_only_in_the_workspace_and_while_checkpoints_are_on() {
    let covered = |capturing, agent_folder: &str| {
        let folders = ToolFolders { folder: "/work".into(), agent_folder: agent_folder.into() };
        let Coverage { is_captured, gap } = coverage(capturing, folders);
        (is_captured, gap.map(|gap| gap.code))
    };
    assert_eq!(covered(Capturing::On, "/work/inner"), (true, None));
    assert_eq!(covered(Capturing::On, "/work-2"), (true, Some("other-folder".into())));
    for capturing in [Capturing::Off, Capturing::Suspended] {
        assert_eq!(covered(capturing, "/work"), (false, Some("off".into())));
    }
}
