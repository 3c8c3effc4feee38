//! Reading a hold.

use std::collections::BTreeSet;

use super::state::State;
use super::{Hold, Run, holders};
use crate::log_state::{Ending, Position};
use crate::mark::{Latch, Owed};
use crate::{OUTAGE, Phase, Surroundings, View};

impl Hold {
    /// The hold as a person should see it.
    pub fn view(&self, around: &Surroundings) -> View {
        let mark = self.draft();
        let holders = holders(&mark, around);
        let names = mark.latches.keys().filter(|name| around.installed.contains(*name)).cloned();
        let (armed, latched): (BTreeSet<_>, _) =
            names.partition(|name| mark.latches[name] == Latch::Armed);
        let has_more = self.has_goal_or_subagents(&mark, around);
        let parked_task = has_more || mark.owed == Owed::Reply;
        let interrupted = !around.running && self.is_interrupted(&mark, around);
        if holders.is_empty() {
            let phase = if armed.is_empty() { Phase::Free } else { Phase::Armed };
            let state = self.state(&mark, around);
            let is_left = !around.running && state != State::Due && self.log.is_guarded();
            let waiting = if is_left { self.log.waiting(interrupted) } else { Vec::new() };
            let parked_task = parked_task && state == State::Stalled;
            let failure = self.failure().filter(|_| parked_task || !waiting.is_empty());
            return View {
                phase,
                armed,
                parked_task,
                waiting,
                failure,
                interrupted,
                ..View::default()
            };
        }
        let is_in_effect = self.is_still(around) && (self.is_saved || !self.is_marked());
        let fragile = around.subagents.iter().filter(|each| each.foreground || each.nested);
        let outage = mark.outage.clone().filter(|_| holders.contains(OUTAGE));
        View {
            phase: if is_in_effect { Phase::Held } else { Phase::Draining },
            holders,
            armed,
            latched,
            parked: !around.archived && (has_more || self.owes_run(&mark, around)),
            parked_task,
            goal: mark.goal,
            waiting: self.log.waiting(interrupted),
            fragile: fragile.map(|subagent| subagent.id.clone()).collect(),
            failure: None,
            outage,
            interrupted,
        }
    }

    fn failure(&self) -> Option<String> {
        let Ending::Failed(cause) = &self.log.ending else { return None };
        Some(cause.clone())
    }

    /// Whether nothing more happens until the hold ends.
    pub(super) fn is_still(&self, around: &Surroundings) -> bool {
        let foreground = around.subagents.iter().filter(|each| each.foreground && !each.nested);
        let stopped = match self.log.position {
            Position::BetweenTurns => true,
            Position::Calling(calls) => calls <= foreground.count(),
            _ => self.run == Run::Waiting,
        };
        stopped && around.subagents.iter().all(|subagent| subagent.waiting)
    }
}
