//! The states of a hold. Each follows from the log and the surroundings, so none has to be stored.

use super::{Hold, Run, holders};
use crate::Surroundings;
use crate::mark::{Mark, Owed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Nobody holds, and the log has no mark.
    Free,
    /// Someone holds, and the agent is finishing a step, or waits in place before the next.
    Draining,
    /// Someone holds, and the agent is at rest.
    Parked,
    /// Nobody holds, but the mark names a holder that is not loaded, or the session is archived.
    Stranded,
    /// Nobody holds, but the work failed before its first step when it was woken.
    Stalled,
    /// Nobody holds, and the agent owes a run.
    Due,
    /// Nobody holds, and the agent owes no run.
    Spent,
    /// The agent runs again, and the mark is still needed: for a latch, or in case of a crash.
    Resuming,
    /// The agent has taken a step since the hold ended.
    Resumed,
    /// An agent that waits in place is between runs. Whoever starts it again decides what it owes.
    Asleep,
    /// The agent is being disposed of, or was replaced. Its log must stay as it is.
    Closed,
}

impl Hold {
    pub(super) fn state(&self, mark: &Mark, around: &Surroundings) -> State {
        if self.run == Run::Closed {
            return State::Closed;
        }
        if self.is_at_rest(around) && self.waits_in_place(around) {
            return State::Asleep;
        }
        if !holders(mark, around).is_empty() {
            return if self.is_at_rest(around) { State::Parked } else { State::Draining };
        }
        if mark.is_empty() {
            return State::Free;
        }
        if around.running {
            let has_moved = self.run == Run::Normal && self.log.position.has_stepped();
            let is_over = has_moved && mark.latches.is_empty() && mark.outage.is_none();
            return if is_over { State::Resumed } else { State::Resuming };
        }
        // A holder that is missing may only be late to load.
        let mut names = mark.holders.iter().chain(mark.latches.keys());
        if around.archived || !names.all(|name| around.installed.contains(name)) {
            return State::Stranded;
        }
        match (self.owes_run(mark, around), self.log.is_stalled) {
            (true, true) => State::Stalled,
            (true, false) => State::Due,
            (false, _) => State::Spent,
        }
    }

    pub(super) fn is_at_rest(&self, around: &Surroundings) -> bool {
        !around.running || self.run == Run::Stopping
    }

    pub(super) fn waits_in_place(&self, around: &Surroundings) -> bool {
        self.log.subagent || around.waits_in_place
    }

    pub(super) fn owes_run(&self, mark: &Mark, around: &Surroundings) -> bool {
        mark.owed == Owed::Reply || (mark.owed != Owed::Nothing && self.has_messages(around))
    }

    pub(super) fn has_goal_or_subagents(&self, mark: &Mark, around: &Surroundings) -> bool {
        mark.goal || !around.subagents.is_empty() || !self.orphans.is_empty()
    }

    pub(super) fn has_work(&self, mark: &Mark, around: &Surroundings) -> bool {
        self.owes_run(mark, around) || self.has_goal_or_subagents(mark, around)
    }
}
