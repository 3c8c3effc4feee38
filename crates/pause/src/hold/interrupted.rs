//! An interrupted task is one that a crash or a shutdown cut off while nobody held it. Nothing holds
//! it afterwards either: Resume continues it, and a new prompt replaces it.

use std::collections::BTreeSet;

use bridle_session_log::InboxTarget;

use super::{Hold, Run};
use crate::inbox::{is_work, reports_end_of};
use crate::mark::{Mark, Note, Owed};
use crate::{Action, OUTAGE, Surroundings};

impl Hold {
    pub(super) fn is_interrupted(&self, mark: &Mark, around: &Surroundings) -> bool {
        let has_reply_left = self.log.cut_off.is_some() && mark.owed != Owed::Reply;
        self.tracks_interruptions(around) && (has_reply_left || !self.cut_off_subagents.is_empty())
    }

    /// Puts the interrupted task in the mark, as if a hold had parked it.
    pub(super) fn adopt_interrupted(
        &mut self,
        mark: &mut Mark,
        around: &Surroundings,
    ) -> Vec<Action> {
        if !self.is_interrupted(mark, around) {
            return Vec::new();
        }
        mark.holders.insert(OUTAGE.into());
        if self.log.cut_off.is_some() {
            mark.owed = Owed::Reply;
        }
        mark.goal |= self.log.is_goal_round;
        mark.subagents.extend(self.cut_off_subagents.iter().cloned());
        self.orphans.append(&mut self.cut_off_subagents);
        self.log.remove_pending(|message| reports_end_of(message, &self.orphans))
    }

    /// Whether the next prompt was queued to follow the interrupted task, which must then go first.
    pub(super) fn has_follow_up(&self) -> bool {
        let mut queue = self.log.messages.inbox().next_turn().iter();
        let prompt = queue.find(|message| is_work(message));
        prompt.zip(self.log.cut_off).is_some_and(|(it, end)| self.log.arrival(it) < end)
    }

    /// Logs which background subagents are at work, since a crash gives no time to.
    pub(super) fn note_subagents(&mut self, around: &Surroundings) -> Vec<Action> {
        let running = around.subagents.iter().filter(|each| !each.foreground && !each.nested);
        let running = running.map(|subagent| &subagent.id);
        let all = running.chain(&self.orphans).chain(&self.cut_off_subagents);
        let subagents = BTreeSet::from_iter(all.cloned());
        if !self.tracks_interruptions(around) || subagents == self.log.subagents {
            return Vec::new();
        }
        self.write_note(subagents, false)
    }

    /// Logs that the person gave up the task, so that it is not offered after the next restart.
    pub(super) fn note_stop(&mut self, around: &Surroundings) -> Vec<Action> {
        if !self.tracks_interruptions(around) {
            return Vec::new();
        }
        let cut_off = std::mem::take(&mut self.cut_off_subagents);
        self.write_note(&self.log.subagents - &cut_off, true)
    }

    /// As [`note_stop`](Self::note_stop), for a session whose subagents end with it.
    pub(super) fn note_end(&mut self, around: &Surroundings) -> Vec<Action> {
        self.cut_off_subagents.clone_from(&self.log.subagents);
        let has_work = self.log.cut_off.is_some() || !self.cut_off_subagents.is_empty();
        if has_work { self.note_stop(around) } else { Vec::new() }
    }

    fn tracks_interruptions(&self, around: &Surroundings) -> bool {
        around.installed.contains(OUTAGE) && !self.waits_in_place(around) && self.run != Run::Closed
    }

    fn write_note(&mut self, subagents: BTreeSet<String>, stopped: bool) -> Vec<Action> {
        let id = Note { n: self.next_number(), subagents, stopped }.to_id();
        vec![Action::Plant { target: InboxTarget::NextStep, id: id.clone() }, Action::Remove { id }]
    }
}
