//! Reading a hold.

use std::collections::BTreeSet;

use super::{Hold, holders};
use crate::ledger::Position;
use crate::mark::{Latch, Owed};
use crate::{Phase, Surroundings, View};

impl Hold {
    /// The hold as a person should see it.
    pub fn view(&self, around: &Surroundings) -> View {
        let mark = self.draft();
        let holders = holders(&mark, around);
        let names = mark.latches.keys().filter(|name| around.installed.contains(*name)).cloned();
        let (armed, latched): (BTreeSet<_>, _) =
            names.partition(|name| mark.latches[name] == Latch::Armed);
        if holders.is_empty() {
            let phase = if armed.is_empty() { Phase::Free } else { Phase::Armed };
            return View { phase, armed, ..View::default() };
        }
        let settled = self.is_still(around) && (self.saved || !self.is_marked());
        let helpers = self.has_helpers(&mark, around);
        let fragile = around.subagents.iter().filter(|each| each.foreground || each.nested);
        View {
            phase: if settled { Phase::Held } else { Phase::Draining },
            holders,
            armed,
            latched,
            parked: helpers || self.owes_run(&mark),
            parked_task: helpers || mark.owed == Owed::Reply,
            waiting: self.ledger.waiting(),
            fragile: fragile.map(|subagent| subagent.id.clone()).collect(),
        }
    }

    /// Whether nothing more happens until the hold ends.
    pub(super) fn is_still(&self, around: &Surroundings) -> bool {
        let foreground = around.subagents.iter().filter(|each| each.foreground && !each.nested);
        let stopped = match self.ledger.position {
            Position::BetweenTurns => true,
            Position::Calling(calls) => calls <= foreground.count(),
            _ => self.waiting,
        };
        stopped && around.subagents.iter().all(|subagent| subagent.waiting)
    }
}
