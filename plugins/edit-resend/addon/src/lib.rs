//! Gives the host half the planner and the store of `bridle-versions`.

mod wire;

use std::path::Path;

use bridle_kit::{Addon, Failure};
use bridle_session_log::Message;
use bridle_versions::{
    Destination, Draft, Error, Interrupted, Move, Pager, Present, Store, Tree, predecessor,
};
use serde::Deserialize;
use serde_json::{Value, json};
use wire::{
    FindMissing, Intent, Locate, Log, OpenDraft, Outline, Prepare, Prepared, Sessions, Status, Wish,
};

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    addon.service("versions", |folder: String| Ok(Store::new(folder)));
    addon.quick("eventTypes", event_types);
    addon.quick("readWish", |_: &Store, body: Value| read::<Wish>(&body));
    addon.quick("readScripted", read_scripted);

    addon.background("locate", locate);
    addon.background("prepare", prepare);
    addon.background("begin", |store: &Store, it: Move| store.begin(&it).map_err(failure));
    addon.background("commit", |store: &Store, id: String| store.commit(&id).map_err(failure));
    addon.background("finish", |store: &Store, id: String| store.finish(&id).map_err(failure));
    addon.background("abandon", |store: &Store, id: String| store.abandon(&id).map_err(failure));
    addon.background("interrupted", interrupted);
    addon.background("missing", missing);
    addon.background("discardUnsent", discard_unsent);
    addon.background("import", import);

    addon.background("status", status);
    addon.background("pagers", pagers);
    addon.background("draft", draft);
    addon.background("outline", outline);
    addon.background("timeline", timeline);
}

fn failure(error: Error) -> Failure {
    let status = match error {
        Error::EmptyEdit => 400,
        Error::Io(_) | Error::NewerFormat { .. } => 500,
        _ => 409,
    };
    Failure::new(error.code(), error).with_status(status)
}

fn read<'a, T: Deserialize<'a>>(body: &'a Value) -> Result<T, Failure> {
    T::deserialize(body).map_err(|cause| Failure::new("invalid-input", cause))
}

fn event_types(_: &Store, (): ()) -> Result<Vec<String>, Failure> {
    Ok(bridle_versions::event_types().map(String::from).collect())
}

fn read_scripted(_: &Store, mut body: Value) -> Result<Wish, Failure> {
    read::<predecessor::Request>(&body)?;
    let intent = json!(Intent::Scripted { request: body.clone() });
    body.as_object_mut().map(|fields| fields.insert("intent".into(), intent));
    read(&body)
}

fn locate(store: &Store, Locate { wish, archived }: Locate) -> Result<Sessions, Failure> {
    let version = if let Intent::Switch { version } = wish.intent { Some(version) } else { None };
    let is_archived = |session: &str| archived.iter().any(|it| it == session);
    let (history, present) =
        store.locate(&wish.session_id, version, is_archived).map_err(failure)?;
    Ok(Sessions { history, present })
}

fn prepare(_: &Store, input: Prepare) -> Result<Prepared, Failure> {
    let Prepare { intent, present, history, id, time, to, working, background } = input;
    let from = present.header.id.clone();
    let parent = history.as_ref().unwrap_or(&present).header.clone();
    let (left, history) = (present.fold(), history.map(Log::fold));
    let history = history.as_ref().unwrap_or(&left);
    let mut present = Present::new(&left, &id, time);
    (present.working, present.background) = (working, background);

    let new_version = |operation| {
        let plan = history.plan(&operation, &present).map_err(failure)?;
        let change = Box::new(plan.change.clone().expect("an operation changes something"));
        let (parent_session, parent_created_at) = (parent.id.clone(), parent.created_at);
        let destination = Destination::New { parent_session, parent_created_at, operation, change };
        Ok::<_, Failure>((plan, destination))
    };
    let (plan, destination) = match intent {
        Intent::Apply { operation } => new_version(operation)?,
        Intent::Scripted { request } => {
            let request: predecessor::Request = read(&request)?;
            new_version(request.into_operation(history).map_err(failure)?)?
        }
        Intent::Switch { version } if to == parent.id => {
            (history.plan_reopening(&present), Destination::Existing { version })
        }
        Intent::Switch { version } => {
            (history.plan_copy(&present), Destination::Existing { version })
        }
    };
    let mut r#move = Move::new(&id, time, &from, &to, destination);
    r#move.messages = plan.messages().cloned().collect();
    Ok(Prepared { plan, r#move })
}

fn interrupted(store: &Store, archived: Vec<String>) -> Result<Vec<Interrupted>, Failure> {
    store.interrupted(|session| archived.iter().any(|it| it == session)).map_err(failure)
}

fn missing(_: &Store, FindMissing { log, messages }: FindMissing) -> Result<Vec<Message>, Failure> {
    Ok(log.fold().missing(messages))
}

fn discard_unsent(store: &Store, id: String) -> Result<(), Failure> {
    store.discard_unsent(&id).map_err(failure)
}

fn import(store: &Store, path: String) -> Result<usize, Failure> {
    store.import(Path::new(&path)).map_err(failure)
}

fn status(store: &Store, session: String) -> Result<Status, Failure> {
    // Reading is what finds damage, so it comes first.
    let has_versions = store.tree(&session).map_err(failure)?.is_some();
    let unsent = store.unsent(&session).map_err(failure)?;
    let damaged = store.damaged_files().map_err(failure)?;
    let damaged_files = damaged.iter().map(|path| path.display().to_string()).collect();
    Ok(Status { has_versions, unsent, damaged_files })
}

fn pagers(store: &Store, log: Log) -> Result<Vec<Pager>, Failure> {
    let tree = store.tree(&log.header.id).map_err(failure)?;
    Ok(tree.map(|tree| tree.pagers(&log.fold())).unwrap_or_default())
}

fn draft(_: &Store, OpenDraft { log, message_id, block }: OpenDraft) -> Result<Draft, Failure> {
    log.fold().draft(&message_id, block).map_err(failure)
}

fn outline(store: &Store, log: Log) -> Result<Outline, Failure> {
    let tree = store.tree(&log.header.id).map_err(failure)?;
    let versions = tree.as_ref().map(Tree::outline).unwrap_or_default();
    Ok(Outline { turns: log.fold().outline(), versions })
}

fn timeline(store: &Store, log: Log) -> Result<Value, Failure> {
    let tree = store.tree(&log.header.id).map_err(failure)?;
    Ok(predecessor::timeline(&log.fold(), tree.as_ref()))
}
