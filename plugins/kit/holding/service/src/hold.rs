//! The hold on one session.

use std::sync::{Mutex, MutexGuard};

use bridle_kit::{Addon, Failure};
use bridle_pause::{Action, Hold, Input, Surroundings, Verdict, View};
use bridle_session_log::{Event, Header};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// JavaScript opens the service once for each agent.
pub(crate) fn register(addon: &mut impl Addon) {
    addon.service("hold", |header: Header| Ok(HoldService(Mutex::new(Hold::new(&header)))));
    addon.quick("handle", |service: &HoldService, call: HoldCall| {
        Ok(service.caught_up(&call.now)?.handle(call.input, &call.now.around))
    });
    addon.quick("step", |service: &HoldService, now: HoldMoment| {
        let (verdict, actions) = service.caught_up(&now)?.handle_step(&now.around);
        Ok(HoldStep { verdict, actions })
    });
    addon.quick("retry", |service: &HoldService, now: HoldMoment| {
        let (verdict, actions) = service.caught_up(&now)?.handle_retry(&now.around);
        Ok(HoldStep { verdict, actions })
    });
    addon.quick("view", |service: &HoldService, now: HoldMoment| {
        let hold = service.caught_up(&now)?;
        let (marked, guarded) = (hold.is_marked(), hold.is_guarded());
        Ok(HoldReport { state: hold.view(&now.around), marked, guarded })
    });
}

struct HoldService(Mutex<Hold>);

impl HoldService {
    fn caught_up(&self, now: &HoldMoment) -> Result<MutexGuard<'_, Hold>, Failure> {
        let mut hold = self.0.lock()?;
        now.events.iter().for_each(|event| hold.handle_event(event));
        Ok(hold)
    }
}

/// The events since the last call, and how things stand after them.
#[derive(Deserialize, TS)]
struct HoldMoment {
    events: Vec<Event>,
    around: Surroundings,
}

#[derive(Deserialize, TS)]
struct HoldCall {
    now: HoldMoment,
    input: Input,
}

#[derive(Serialize, TS)]
struct HoldStep {
    verdict: Verdict,
    actions: Vec<Action>,
}

#[derive(Serialize, TS)]
struct HoldReport {
    state: View,
    marked: bool,
    guarded: bool,
}
