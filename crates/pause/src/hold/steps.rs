//! What becomes of a run, a step or a retry that the host is about to start.

use bridle_session_log::InboxTarget;

use super::{Hold, Run, close_latches, forget_absent, holders};
use crate::inbox::{is_round_prompt, reports_end_of};
use crate::log_state::PARKED;
use crate::mark::{Latch, Mark, Owed, is_notice, plain_notice_id};
use crate::{Action, OUTAGE, Surroundings, Verdict};

impl Hold {
    /// Decides on the step that the host proposes, once it has claimed the step's messages.
    ///
    /// A caller may leave this call out while the log is not [marked](Self::is_marked), nobody is
    /// [holding](Surroundings::holding) and no [notice](crate::is_notice) is claimed. The step would
    /// pass with no action.
    pub fn handle_step(&mut self, around: &Surroundings) -> (Verdict, Vec<Action>) {
        let mark = self.draft();
        let claimed = self.log.messages.claimed();
        let notices = claimed.iter().filter(|taken| is_notice(&taken.message.id)).count();
        if notices > 0 && notices == claimed.len() && mark.owed != Owed::Reply {
            return (Verdict::Skip, Vec::new());
        }
        if let Some(stop) = self.stop_if_held(self.waits_in_place(around), around) {
            return stop;
        }
        if !self.is_marked() && notices == 0 {
            return (Verdict::Pass, Vec::new());
        }
        let order = self.log.claimed_in_order();
        let released_by = mark.holders.clone();
        (Verdict::Resume { order, released_by }, self.admit(mark, around))
    }

    /// Decides on a failed request that the host is about to make again. A parked one is made anew
    /// when the hold ends.
    ///
    /// An outage that may pass is waited out in place, so that hours of tries add no turn to the
    /// conversation, and the host's own Stop still works.
    pub fn handle_retry(&mut self, around: &Surroundings) -> (Verdict, Vec<Action>) {
        let mark = self.draft();
        let may_pass = mark.outage.as_ref().is_some_and(|outage| outage.cause.is_passing())
            && !self.is_out_of_tries
            && holders(&mark, around).iter().all(|name| name == OUTAGE);
        let waits = may_pass || self.waits_in_place(around);
        self.stop_if_held(waits, around).unwrap_or((Verdict::Pass, Vec::new()))
    }

    fn stop_if_held(
        &mut self,
        waits: bool,
        around: &Surroundings,
    ) -> Option<(Verdict, Vec<Action>)> {
        let mut mark = self.draft();
        if self.run == Run::Waiting {
            self.run = Run::Normal;
        }
        if holders(&mark, around).is_empty() {
            return None;
        }
        if !waits {
            return Some((Verdict::Park, self.park(mark, around)));
        }
        self.run = Run::Waiting;
        close_latches(&mut mark);
        Some((Verdict::Wait, self.reconcile(mark, around)))
    }

    pub(super) fn run_starting(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.run = Run::Normal;
        if self.log.newest_pending().is_some_and(|it| reports_end_of(it, &self.stopped_subagents)) {
            self.run = Run::Stopping;
            return vec![Action::Cancel { reason: format!("{PARKED}{OUTAGE}") }];
        }
        let goes_first = self.is_interrupted(&mark, around) && self.has_follow_up();
        let mut actions =
            if goes_first { self.adopt_interrupted(&mut mark, around) } else { Vec::new() };
        if holders(&mark, around).is_empty() || self.waits_in_place(around) {
            actions.extend(self.unguard());
            actions.extend(goes_first.then(|| self.write(&mark)).into_iter().flatten());
            let leaves_queue = goes_first || (self.is_marked() && self.log.must_leave_queue());
            actions.extend(leaves_queue.then(|| self.stand_in()));
            return actions;
        }
        // Archiving stops subagents and commands, whose reports start the agent. If that left a run
        // owed, the session would start by itself when it is opened again.
        if !around.archived {
            mark.owed = mark.owed.max(Owed::Wake);
        }
        // New work is a reason to try again when the hold ends.
        actions.extend(self.unstall(&mark));
        // Hosts leave a session out of the sidebar until it has a turn. So its first turn may open,
        // and is parked before its step.
        if self.log.has_turns {
            actions.extend(self.park(mark, around));
        } else {
            actions.extend(self.unguard());
            actions.extend(self.reconcile(mark, around));
        }
        actions
    }

    /// A host starts a subagent only for a message. That message is taken out again here, so that the
    /// subagent repeats the step that was cut off and reads nothing new.
    pub(super) fn revived(&mut self, mut mark: Mark) -> Vec<Action> {
        self.run = Run::Normal;
        let newest = self.log.newest_pending();
        let mut actions = self.log.remove_pending(|message| Some(message) == newest);
        actions.extend(self.unguard());
        // With no mark it was cut off in the middle of a step.
        if !self.is_marked() {
            mark.holders.insert(crate::PAUSE.into());
            mark.owed = Owed::Reply;
        }
        actions.extend(self.write(&mark));
        actions.extend((mark.owed >= Owed::Turn).then(|| self.stand_in()));
        actions
    }

    /// A new turn always takes the head of the queue. A notice is put there, so that no prompt is taken.
    fn stand_in(&mut self) -> Action {
        Action::Plant { target: InboxTarget::NextTurn, id: plain_notice_id(self.next_number()) }
    }

    pub(super) fn park(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.run = Run::Stopping;
        close_latches(&mut mark);
        // New work has come since the missing holders were uninstalled, so they no longer count.
        if !self.log.in_turn() {
            forget_absent(&mut mark, around);
        }
        let names = Vec::from_iter(holders(&mark, around)).join("+");
        let mut actions = self.log.remove_pending(is_round_prompt);
        actions.extend(self.reconcile(mark, around));
        actions.retain(|action| *action != Action::Flush);
        actions.extend([Action::Cancel { reason: format!("{PARKED}{names}") }, Action::Flush]);
        actions
    }

    fn admit(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        let mut actions = self.restart_goal_and_subagents(&mark, around);
        forget_absent(&mut mark, around);
        // With no latch, the mark is left as it is. It is erased once the step has started, so a crash
        // before that still finds the work.
        if !mark.latches.is_empty() {
            mark.latches.values_mut().for_each(|latch| *latch = Latch::Closing);
            mark.holders = mark.latches.keys().cloned().collect();
            actions.extend(self.write(&mark));
        }
        actions
    }
}
