//! What a hold does in each state, to bring the mark, the inbox and the agent into line.

use bridle_session_log::InboxTarget;

use super::state::State;
use super::{Hold, holders};
use crate::mark::{Latch, Mark, plain_notice_id};
use crate::{Action, Surroundings};

/// A command can be a whole script, and its start is enough to know it by.
const MAX_LABEL_CHARS: usize = 200;

impl Hold {
    pub(super) fn reconcile(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.bring_up_to_date(&mut mark, around);
        let state = self.state(&mark, around);
        let mut last = Vec::new();
        match state {
            State::Closed | State::Asleep => return Vec::new(),
            State::Free | State::Stranded | State::Stalled | State::Resuming => {}
            State::Draining => name_holders(&mut mark, around),
            State::Parked => {
                name_holders(&mut mark, around);
                if mark.latches.is_empty() && mark.jobs.is_empty() && !self.has_work(&mark, around)
                {
                    mark = Mark::default();
                }
                last.extend(around.goal_armed.then_some(Action::DisarmGoal));
            }
            State::Due => last.extend(self.wake()),
            State::Spent => {
                last = self.restart_goal_and_subagents(&mark, around);
                mark = Mark { latches: mark.latches, jobs: mark.jobs, ..Mark::default() };
            }
            State::Resumed => mark = Mark::default(),
        }

        let mut actions = Vec::new();
        if self.is_at_rest(around) {
            actions = self.put_back(around);
            actions.extend(self.guard(around));
        }
        if self.differs(&mark) {
            actions.extend(self.write(&mark));
        }
        actions.extend(self.note_subagents(around));
        actions.extend(last);
        let is_held = matches!(state, State::Draining | State::Parked);
        let is_unsaved = is_held && self.is_marked() && !self.is_saved && self.is_still(around);
        // The step that follows a wake flushes the log.
        if state != State::Due && (is_unsaved || !actions.is_empty()) {
            actions.push(Action::Flush);
        }
        actions
    }

    /// A host that is loading or compacting a session calls its agent idle, and starts it only
    /// afterwards. Each notice makes the hold look again, so one for each look would never end.
    fn wake(&mut self) -> Option<Action> {
        if self.wake_id.as_ref().is_some_and(|id| self.log.messages.inbox().contains(id)) {
            return None;
        }
        let id = plain_notice_id(self.next_number());
        self.wake_id = Some(id.clone());
        Some(Action::Wake { id })
    }

    /// Copies into the mark what the host would forget at a restart.
    fn bring_up_to_date(&self, mark: &mut Mark, around: &Surroundings) {
        // A goal that we disarmed is armed again before the first step.
        let is_still_disarmed = self.is_at_rest(around) || !self.log.position.has_stepped();
        mark.goal = around.goal_armed || (mark.goal && is_still_disarmed);
        mark.subagents.extend(around.subagents.iter().map(|subagent| subagent.id.clone()));
        let jobs = around.jobs.iter().filter(|job| job.running);
        let label = |text: &str| text.chars().take(MAX_LABEL_CHARS).collect();
        mark.jobs = jobs.map(|job| (job.id.clone(), label(&job.label))).collect();
        if !around.running && !self.has_work(mark, around) {
            mark.outage = None;
        }
        // A pause that was asked for during a run holds if work is left when the run ends. If none
        // is, it applies to the next run instead.
        if !around.running {
            let resolved = if self.has_work(mark, around) { Latch::Closed } else { Latch::Armed };
            for latch in mark.latches.values_mut().filter(|latch| **latch == Latch::Closing) {
                *latch = resolved;
            }
        }
    }

    pub(super) fn differs(&self, mark: &Mark) -> bool {
        let is_stale = self.log.is_mark_stale;
        self.log.mark().map_or(!mark.is_empty(), |logged| is_stale || *mark != logged)
    }

    /// Logs `mark`, which takes the place of all earlier ones.
    pub(super) fn write(&mut self, mark: &Mark) -> [Action; 2] {
        // A session must not show as held before the first mark that names a holder is on disk.
        self.is_saved &= self.log.mark().is_some_and(|logged| !logged.holders.is_empty());
        let number = self.next_number();
        let id = mark.to_id(&self.log.session, number);
        [Action::Plant { target: InboxTarget::NextStep, id: id.clone() }, Action::Remove { id }]
    }
}

/// Puts the present holders in the mark. One that is not loaded stays, since it may be loaded later.
fn name_holders(mark: &mut Mark, around: &Surroundings) {
    let holders = holders(mark, around);
    mark.holders.retain(|name| !around.installed.contains(name));
    mark.holders.extend(holders);
}
