//! Turns what a person asks for into an edit that is ready to begin.

use bridle_kit::{Addon, Failure};
use bridle_versions::{
    Destination, Edit, Ending, FileChoice, Files, Holds, Impact, Operation, Plan, Present,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::restoring::{FilesTarget, Picks};
use crate::{Log, Versions, failure, is_among, predecessor};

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
    /// Whether to ask first if tools would be run again or a compaction undone. The editor leaves
    /// this off, since it shows that warning itself.
    #[serde(default)]
    warns: bool,
    /// Whether a page is showing the session, and will go to the new one.
    #[serde(default)]
    follows: bool,
    /// What to do with the files that the dropped turns changed. If this is missing, a page is
    /// asked. For a script the files are kept, and the model is not told.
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
    /// The session to edit, or to switch to.
    history: String,
    /// The conversation's visible session.
    present: String,
}

#[derive(Deserialize, TS)]
struct Situation {
    request: EditRequest,
    present: Log,
    /// The log to edit or to switch to. It is left out when it is `present`.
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
    /// If there is one, the edit must not begin until the person has confirmed it.
    question: Option<EditQuestion>,
    /// Whether `history` is a copy that has had no turn of its own. The new copy then has all of
    /// it, and it can be removed.
    replaces_copy: bool,
}

/// What a person is asked before an edit. The same request, confirmed, goes ahead.
#[derive(Serialize, TS)]
#[ts(optional_fields)]
struct EditQuestion {
    /// The work that the edit would end.
    ends: Vec<Ending>,
    /// What the edit would drop, if the request asked to be warned.
    #[serde(skip_serializing_if = "Option::is_none")]
    impact: Option<Impact>,
    /// Where a page finds the files to offer, unless the request has said what to do with them.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<DroppedFiles>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct DroppedFiles {
    session_id: String,
    target: FilesTarget,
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
    let files = target.filter(|_| request.follows && request.files.is_none()).map(|target| {
        let target = FilesTarget::Before { message_id: target.message().id.clone() };
        DroppedFiles { session_id: parent.id.clone(), target }
    });

    let mut edit = Edit::new(&id, time, &from, &to, destination);
    edit.files = (to != parent.id).then(|| Files { source: parent.id.clone(), choice });
    edit.messages = plan.messages().cloned().collect();
    (edit.holds, edit.runs) = (situation.holds, plan.runs);
    edit.goal = situation.goal && plan.keeps_goal && plan.runs;
    let repeats = plan.impact.drops_tool_calls || plan.impact.undoes_compaction;
    let needs_asking = !plan.ends.is_empty() || asks_of_files || (request.warns && repeats);
    let question = (needs_asking && !request.confirmed).then(|| EditQuestion {
        ends: plan.ends.clone(),
        impact: request.warns.then_some(plan.impact),
        files,
    });
    Ok(PlannedEdit { plan, edit, question, replaces_copy })
}
