//! Passes the host half's events to the meter, and reads and writes the meter's journal.

use bridle_kit::{Addon, Failure};
use bridle_spend::{Event, Model, Outcome, Usage};
use bridle_work_window::Sender;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::held::first_words;
use crate::window::Window;
use crate::wire::Now;

const LABEL_CHARS: usize = 60;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("meter", handle);
    addon.background("saveSpend", save);
    addon.background("readSpend", read_new);
    addon.background("compactSpend", |it: &Window, now: Now| {
        let ledger = it.spending.lock()?.meter.ledger().clone();
        it.journal
            .lock()?
            .compact(&ledger, now.into())
            .map_err(|error| Failure::new(error.code(), error))
    });
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct MeterInput {
    /// The root session, also when the event is a subagent's.
    session_id: String,
    event: MeterEvent,
    now: Now,
}

/// The JSON form of `bridle_spend::Event`, which documents each.
#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum MeterEvent {
    Prompt {
        message_id: String,
        text: String,
        sender: Sender,
        has_parked_task: bool,
        queued: Vec<String>,
    },
    StepProposed {
        agent: String,
        model: Option<Model>,
    },
    StepBegan,
    Used {
        sent_at: Now,
        model: Model,
        usage: Usage,
        is_aside: bool,
    },
    TurnEnded {
        outcome: Outcome,
    },
    /// The session's own agent is idle. Its subagents may not be.
    Idle {
        has_parked_task: bool,
        goal_goes_on: bool,
        queued: Vec<String>,
    },
    Copied {
        from: String,
        resent: Option<String>,
    },
    Unloaded,
}

/// What the host half must do after an event.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum MeterAction {
    /// Call `saveSpend`.
    Save,
    /// Call `poll`, since a budget may have begun or ceased to hold a session.
    Poll,
    /// Call `compactSpend`.
    Compact,
    /// Call `readSpend`, and let the step wait for it, since a day's budget counts every process.
    Read,
}

fn handle(it: &Window, input: MeterInput) -> Result<Vec<MeterAction>, Failure> {
    let MeterInput { session_id, event, now } = input;
    let (gate, mut spending, now) = (it.gate.lock()?, it.spending.lock()?, now.into());
    let mut actions = Vec::new();
    let event = match event {
        MeterEvent::Prompt { message_id, text, sender, has_parked_task, queued } => {
            let (label, is_goal_round) = (first_words(&text, LABEL_CHARS), sender == Sender::Goal);
            let has_earlier_work = has_parked_task || gate.has_running_subagents(&session_id);
            Event::Prompt { message_id, label, is_goal_round, has_earlier_work, queued }
        }
        MeterEvent::StepProposed { agent, model } => {
            actions.extend(spending.meter.config().day_budget.map(|_| MeterAction::Read));
            Event::StepProposed { agent, model }
        }
        MeterEvent::StepBegan => Event::StepBegan,
        MeterEvent::Used { sent_at, model, usage, is_aside } => {
            actions.extend(spending.take_compaction(now).then_some(MeterAction::Compact));
            Event::Used {
                sent_at: spending.zone.local_time(sent_at.into()),
                model,
                usage,
                is_aside,
            }
        }
        MeterEvent::TurnEnded { outcome } => Event::TurnEnded(outcome),
        MeterEvent::Idle { .. } if gate.is_running(&session_id) => return Ok(actions),
        MeterEvent::Idle { has_parked_task, goal_goes_on, queued } => {
            Event::Idle { has_parked_task, goal_goes_on, queued }
        }
        MeterEvent::Copied { from, resent } => Event::Copied { from, resent },
        MeterEvent::Unloaded => Event::Unloaded,
    };
    let is_request = matches!(event, Event::Used { .. });
    spending.handle(&session_id, event, now);
    if spending.has_unsaved() {
        actions.push(MeterAction::Save);
        // A request only adds to what is spent: its own task's, and the day's, which all sessions share.
        let changes_no_hold = is_request
            && spending.meter.config().day_budget.is_none()
            && spending.hold(&session_id, now).is_none();
        actions.extend((!changes_no_hold).then_some(MeterAction::Poll));
    }
    Ok(actions)
}

/// Gives whether another process had added anything.
fn read_new(it: &Window, now: Now) -> Result<bool, Failure> {
    let mut journal = it.journal.lock()?;
    let reading = journal.read_new(now.into());
    let has_entries = reading.as_ref().is_ok_and(|it| !it.entries.is_empty());
    it.spending.lock()?.load(reading);
    Ok(has_entries)
}

fn save(it: &Window, now: Now) -> Result<(), Failure> {
    let mut journal = it.journal.lock()?;
    loop {
        // The entry is copied so that the event loop never waits for the disk behind this lock.
        let Some(entry) = it.spending.lock()?.meter.next_unsaved().cloned() else { return Ok(()) };
        journal
            .append(&entry, now.into())
            .map_err(|error| Failure::new("store-unavailable", error))?;
        it.spending.lock()?.meter.mark_saved();
    }
}
