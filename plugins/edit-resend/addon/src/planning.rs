//! From what a person asks for to an edit that is ready to begin.

use bridle_kit::{Addon, Failure};
use bridle_versions::{
    Destination, Edit, Ending, FileChoice, Files, Holds, Operation, Plan, Present, predecessor,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::restoring::Picks;
use crate::{Log, Versions, failure, is_among};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("readRequest", |_: &Versions, body: Value| read::<EditRequest>(&body));
    addon.quick("readScripted", read_scripted);
    addon.background("locate", locate);
    addon.background("plan", plan);
}

/// What a person asked of a session.
#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct EditRequest {
    session_id: String,
    intent: Intent,
    /// Whether they have been told what it ends or repeats, and go ahead.
    #[serde(default)]
    confirmed: bool,
    /// Whether to ask before tools are run again or a compaction is undone. An editor says that itself.
    #[serde(default)]
    warns: bool,
    /// Whether a page is showing the session, and will go to the new one.
    #[serde(default)]
    follows: bool,
    /// Without it, a page is asked if there are any, and a script keeps them untold.
    #[ts(optional = nullable)]
    files: Option<FilesWanted>,
    #[ts(optional = nullable)]
    picks: Option<Picks>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum FilesWanted {
    Restore,
    Keep,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Intent {
    Apply {
        operation: Operation,
    },
    Switch {
        version: u32,
    },
    /// The body of a `POST /edit-resend`.
    Scripted {
        request: Value,
    },
}

#[derive(Deserialize, TS)]
struct Locate {
    request: EditRequest,
    archived: Vec<String>,
}

/// The sessions that a request is about.
#[derive(Serialize, TS)]
struct Sessions {
    /// The one to edit, or to switch to.
    history: String,
    /// The one in the sidebar now.
    present: String,
}

#[derive(Deserialize, TS)]
struct Situation {
    request: EditRequest,
    present: Log,
    /// Left out when it is the present session.
    #[ts(optional)]
    history: Option<Log>,
    id: String,
    time: i64,
    /// The session to archive. It is that of `present`, unless that stands in for a deleted one.
    from: String,
    /// The session to end up in: a new one, or that of `history` to reopen it.
    to: String,
    working: bool,
    background: Vec<Ending>,
    holds: Holds,
    /// Whether the present session's goal makes rounds, or would after a hold.
    goal: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct PlannedEdit {
    plan: Plan,
    edit: Edit,
    /// Whether the person must go ahead first.
    asks: bool,
    /// The first message that a new version drops.
    first_dropped: Option<String>,
    /// Whether `history` is a copy that was only looked at, so that the new copy has all of it.
    replaces_copy: bool,
}

fn read<'a, T: Deserialize<'a>>(body: &'a Value) -> Result<T, Failure> {
    T::deserialize(body).map_err(|cause| Failure::new("invalid-input", cause))
}

fn read_scripted(_: &Versions, mut body: Value) -> Result<EditRequest, Failure> {
    read::<predecessor::Request>(&body)?;
    let intent = json!(Intent::Scripted { request: body.clone() });
    body.as_object_mut().map(|fields| fields.insert("intent".into(), intent));
    read(&body)
}

fn locate(it: &Versions, Locate { request, archived }: Locate) -> Result<Sessions, Failure> {
    let version =
        if let Intent::Switch { version } = request.intent { Some(version) } else { None };
    let (history, present) =
        it.store.locate(&request.session_id, version, is_among(&archived)).map_err(failure)?;
    Ok(Sessions { history, present })
}

fn plan(it: &Versions, situation: Situation) -> Result<PlannedEdit, Failure> {
    let Situation { request, present, history, id, time, from, to, .. } = situation;
    let parent = history.as_ref().unwrap_or(&present).header.clone();
    let (left, history) = (present.fold(), history.map(Log::fold));
    let history = history.as_ref().unwrap_or(&left);
    let mut present = Present::new(&left, &id, time);
    (present.working, present.background) = (situation.working, situation.background);

    let new_version = |operation| {
        let plan = history.plan(&operation, &present).map_err(failure)?;
        let change = Box::new(plan.change.clone().expect("an operation changes something"));
        let (parent_session, parent_created_at) = (parent.id.clone(), parent.created_at);
        let destination = Destination::New { parent_session, parent_created_at, operation, change };
        Ok::<_, Failure>((plan, destination))
    };
    let mut replaces_copy = false;
    let (plan, destination) = match request.intent {
        Intent::Apply { operation } => new_version(operation)?,
        Intent::Scripted { request } => {
            let request: predecessor::Request = read(&request)?;
            new_version(request.into_operation(history).map_err(failure)?)?
        }
        Intent::Switch { version } if to == parent.id => {
            (history.plan_reopening(&present), Destination::Existing { version })
        }
        Intent::Switch { version } => {
            let tree = it.store.tree(&parent.id).map_err(failure)?;
            let is_copy = tree.is_some_and(|tree| !tree.current().former_sessions.is_empty());
            replaces_copy = is_copy && !history.has_own_turns();
            (history.plan_copy(&present), Destination::Existing { version })
        }
    };
    let target = match &destination {
        Destination::New { operation, .. } => Some(history.target(operation).map_err(failure)?),
        _ => None,
    };
    let (mut choice, mut asks_of_files) = (FileChoice::Leave, false);
    if let Some(target) = target {
        let kept = || history.cut_before(target).kept;
        choice = FileChoice::Keep { tells: request.follows || request.files.is_some() };
        if request.files == Some(FilesWanted::Restore) {
            it.check_restorable(&parent.id, &kept(), &from)?;
            let Picks { picked, left } = request.picks.unwrap_or_default();
            choice = FileChoice::Restore { picked, left };
        }
        // A store that cannot be read has nothing to offer, and must not stand in an edit's way.
        asks_of_files = request.follows
            && request.files.is_none()
            && it.has_files_to_restore(&parent.id, &kept()).unwrap_or(false);
    }
    let first_dropped = target.map(|target| target.message().id.clone());

    let mut edit = Edit::new(&id, time, &from, &to, destination);
    edit.files = (to != parent.id).then(|| Files { source: parent.id.clone(), choice });
    edit.messages = plan.messages().cloned().collect();
    (edit.holds, edit.runs) = (situation.holds, plan.runs);
    edit.goal = situation.goal && plan.keeps_goal && plan.runs;
    let repeats = plan.impact.drops_tool_calls || plan.impact.undoes_compaction;
    let is_weighty = !plan.ends.is_empty() || asks_of_files || (request.warns && repeats);
    let asks = is_weighty && !request.confirmed;
    Ok(PlannedEdit { plan, edit, asks, first_dropped, replaces_copy })
}
