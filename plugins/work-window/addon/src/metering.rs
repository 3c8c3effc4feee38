//! What the host half tells the meter, and the meter's files.

use bridle_kit::{Addon, Failure};
use bridle_spend::{Model, Outcome, Usage};
use serde::Deserialize;
use ts_rs::TS;

use crate::window::Window;
use crate::wire::Now;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("meter", handle);
    addon.quick("hasDayBudget", |it: &Window, ()| Ok(it.meter.lock()?.config.day_budget.is_some()));
    addon.background("saveSpend", save);
    addon.background("readSpend", |it: &Window, now: Now| {
        let mut journal = it.journal.lock()?;
        let reading = journal.read_new(now.into());
        let is_news = reading.as_ref().is_ok_and(|it| !it.entries.is_empty());
        it.meter.lock()?.take_in(reading);
        Ok(is_news)
    });
    addon.background("compactSpend", |it: &Window, now: Now| {
        let ledger = it.meter.lock()?.ledger.clone();
        it.journal
            .lock()?
            .compact(&ledger, now.into())
            .map_err(|error| Failure::new(error.code(), error))
    });
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct MeterNews {
    /// The session at the top, also for a subagent's news.
    session_id: String,
    event: MeterEvent,
    now: Now,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum MeterEvent {
    /// A turn starts on a message, and no task is parked.
    Prompt {
        message_id: String,
        text: String,
        is_goal_round: bool,
    },
    Step {
        agent: String,
        model: Option<Model>,
    },
    Used {
        sent_at: Now,
        model: Model,
        usage: Usage,
        is_aside: bool,
    },
    Rest {
        outcome: Outcome,
        waiting: Vec<String>,
    },
    /// The session is a new version of another.
    Copied {
        from: String,
        resent: Option<String>,
    },
}

/// Gives whether there is something to save.
fn handle(
    it: &Window,
    MeterNews { session_id: session, event, now }: MeterNews,
) -> Result<bool, Failure> {
    let (mut meter, now) = (it.meter.lock()?, now.into());
    match event {
        MeterEvent::Prompt { message_id, text, is_goal_round } => {
            let is_under_way =
                meter.ledger.task_of(&session).is_some_and(|task| task.outcome.is_none());
            if !(is_goal_round && is_under_way) {
                meter.begin(&session, &message_id, &text, now);
            }
        }
        MeterEvent::Step { agent, model } => meter.step(&session, &agent, model, now),
        MeterEvent::Used { sent_at, model, usage, is_aside } => {
            meter.count(&session, (sent_at.into(), model, usage), is_aside);
        }
        MeterEvent::Rest { outcome, waiting } => meter.rest(&session, outcome, &waiting, now),
        MeterEvent::Copied { from, resent } => meter.carry(&from, &session, resent, now),
    }
    Ok(meter.has_unsaved())
}

fn save(it: &Window, now: Now) -> Result<(), Failure> {
    let mut journal = it.journal.lock()?;
    loop {
        let Some(entry) = it.meter.lock()?.unsaved.front().cloned() else { return Ok(()) };
        journal
            .append(&entry, now.into())
            .map_err(|error| Failure::new("store-unavailable", error))?;
        it.meter.lock()?.unsaved.pop_front();
    }
}
