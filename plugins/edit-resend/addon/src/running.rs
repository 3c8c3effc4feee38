//! Runs each edit's machine. The journal's actions are carried out here, and the rest by the host half.

use bridle_kit::{Addon, Failure};
use bridle_session_log::{Body, Message};
use bridle_versions::{Action, Edit, Event, Machine, old_title};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Log, Versions, failure, is_among};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.background("begin", |it: &Versions, edit: Edit| it.run(Machine::new(edit)));
    addon.background("advance", |it: &Versions, Outcome { id, event }| {
        let machine = it.machines.lock()?.remove(&id);
        let mut machine =
            machine.ok_or_else(|| failure(bridle_versions::Error::UnknownEdit(id)))?;
        machine.handle(event);
        it.run(machine)
    });
    addon.background("interrupted", |it: &Versions, archived: Vec<String>| {
        let machines = it.store.interrupted(is_among(&archived)).map_err(failure)?;
        let take_up =
            |it_was: Machine| Ok(Interrupted { edit: it_was.edit(), step: it.run(it_was)? });
        machines.into_iter().map(take_up).collect::<Result<Vec<_>, Failure>>()
    });
    addon.background("missing", |_: &Versions, FindMissing { log, messages }| {
        Ok(log.fold().missing(messages))
    });
    addon.background("oldTitle", old_title_event);
}

#[derive(Deserialize, TS)]
#[ts(rename = "ActionOutcome")]
struct Outcome {
    id: String,
    event: Event,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct EditStep {
    /// With none, the edit has ended.
    action: Option<Action>,
    is_committed: bool,
    /// The id of the message that the edit sends in place of an earlier one.
    prompt_id: Option<String>,
    /// Why the journal could not be written since the last step.
    failure: Option<String>,
}

#[derive(Serialize, TS)]
struct Interrupted {
    edit: Edit,
    step: EditStep,
}

#[derive(Deserialize, TS)]
struct FindMissing {
    log: Log,
    messages: Vec<Message>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Titled {
    session_id: String,
    title: String,
}

#[derive(Serialize, TS)]
struct NewEvent {
    r#type: String,
    data: Value,
}

impl Versions {
    fn run(&self, mut machine: Machine) -> Result<EditStep, Failure> {
        let mut failure = None;
        while let Some(result) = self.store.carry_out(&machine) {
            machine.handle(if result.is_ok() { Event::Done } else { Event::Failed });
            failure = failure.or(result.err().map(|error| error.to_string()));
        }
        let (edit, action, is_committed) =
            (machine.edit(), machine.action(), machine.is_committed());
        if action.is_some() {
            self.machines.lock()?.insert(edit.id.clone(), machine);
        }
        let prompt_id = edit.prompt().map(|prompt| prompt.id.clone());
        Ok(EditStep { action, is_committed, prompt_id, failure })
    }
}

/// The event that marks a session as an old version, unless its title says so already.
fn old_title_event(
    it: &Versions,
    Titled { session_id, title }: Titled,
) -> Result<Option<NewEvent>, Failure> {
    let tree = it.store.tree(&session_id).map_err(failure)?;
    let index = tree.and_then(|tree| tree.versions().iter().position(|it| it == tree.current()));
    let new_title = index.map(|index| old_title(&title, index + 1)).filter(|new| *new != title);
    Ok(new_title.map(|title| {
        let body = Body::renamed(&title);
        NewEvent { r#type: body.kind().into(), data: body.data() }
    }))
}
