//! Bringing the mark, the inbox and the agent into line with who holds.

use bridle_session_log::InboxTarget;

use super::{Hold, holders};
use crate::mark::{Latch, Mark, Owed, is_notice, plain_notice_id};
use crate::{Action, Surroundings};

impl Hold {
    pub(super) fn settle(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        let at_rest = !around.running || self.stopping;
        let position = self.ledger.position;
        if self.waits_in_place(around) && at_rest {
            return Vec::new();
        }
        // Outside a step, a notice in the inbox would make the host think that it has a steer.
        mark.guard = !self.waits_in_place(around) && (at_rest || position.is_in_step());
        // A goal that we disarmed is armed again before the first step.
        mark.goal = around.goal_armed || (mark.goal && (at_rest || !position.has_stepped()));
        mark.subagents.extend(around.subagents.iter().map(|subagent| subagent.id.clone()));
        if !around.running {
            self.resolve_latches(&mut mark, around);
        }
        let holders = holders(&mark, around);
        let held = !holders.is_empty();

        let mut actions = Vec::new();
        let guarded = self.ledger.mark().is_some_and(|logged| logged.guard);
        if at_rest && (held || self.is_marked()) {
            actions = self.ledger.put_back(guarded || !around.running, |_| true);
        }
        let mut wake = false;
        if held {
            mark.holders.retain(|name| !around.installed.contains(name));
            mark.holders.extend(holders);
            if mark.latches.is_empty() && at_rest && !self.has_work(&mark, around) {
                mark = Mark::default();
            }
        } else if !around.running && self.is_marked() && may_go_on(&mark, around) {
            wake = self.owes_run(&mark);
            if !wake {
                actions.extend(self.restart_helpers(&mark, around));
                mark = Mark { latches: mark.latches, guard: true, ..Mark::default() };
            }
        } else if !at_rest && position.has_stepped() && !self.waiting && mark.latches.is_empty() {
            mark = Mark::default();
        }

        let restored = actions.iter().any(|action| matches!(action, Action::PutBack { .. }));
        // The host is still up, so what left the inbox was deleted. A new mark makes that final.
        let deleted = !at_rest && !guarded && !self.ledger.swept.is_empty();
        if restored || deleted || self.differs(&mark) {
            // The first hold on an idle agent shows only once its mark is on disk.
            self.saved &= self.ledger.mark().is_some_and(|logged| !logged.holders.is_empty());
            actions.extend(self.write(mark));
        }
        if held && at_rest && around.goal_armed {
            actions.push(Action::DisarmGoal);
        }
        if wake {
            // The step that follows flushes the log.
            actions.push(Action::Wake { id: plain_notice_id(self.next_number()) });
        } else if !actions.is_empty() || (held && !self.saved && self.is_still(around)) {
            actions.push(Action::Flush);
        }
        actions
    }

    /// The run is over: a closing latch closes if it caught something, and is armed otherwise.
    fn resolve_latches(&self, mark: &mut Mark, around: &Surroundings) {
        let resolved = if self.has_work(mark, around) { Latch::Closed } else { Latch::Armed };
        for latch in mark.latches.values_mut().filter(|latch| **latch == Latch::Closing) {
            *latch = resolved;
        }
    }

    pub(super) fn owes_run(&self, mark: &Mark) -> bool {
        mark.owed == Owed::Reply || (mark.owed != Owed::Nothing && self.ledger.has_messages())
    }

    pub(super) fn has_helpers(&self, mark: &Mark, around: &Surroundings) -> bool {
        mark.goal || !around.subagents.is_empty() || !self.orphans.is_empty()
    }

    fn has_work(&self, mark: &Mark, around: &Surroundings) -> bool {
        self.owes_run(mark) || self.has_helpers(mark, around)
    }

    pub(super) fn differs(&self, mark: &Mark) -> bool {
        let Some(logged) = self.ledger.mark() else { return !mark.is_empty() };
        *mark != logged || mark.guard != self.ledger.is_guarded()
    }

    /// Logs `mark` in a new notice, which takes the place of all earlier ones.
    pub(super) fn write(&mut self, mark: Mark) -> Vec<Action> {
        if mark.is_empty() && !self.is_marked() {
            return Vec::new();
        }
        let number = self.next_number();
        let id = mark.to_id(&self.ledger.session, number);
        let mut actions = vec![Action::Plant { target: InboxTarget::NextStep, id: id.clone() }];
        actions.extend(self.ledger.remove_pending(|message| is_notice(&message.id)));
        if !mark.guard || mark.is_empty() {
            actions.push(Action::Remove { id });
        }
        actions
    }
}

/// Work that an absent holder parked stays put: that holder may only be late to load.
fn may_go_on(mark: &Mark, around: &Surroundings) -> bool {
    let mut names = mark.holders.iter().chain(mark.latches.keys());
    !around.archived && names.all(|name| around.installed.contains(name))
}
