//! Custody: a message that we accepted or held is ours until the model has read it or the person has
//! removed it. A host can lose one in two ways, and both leave it in the log, from where it is put
//! back: a turn claims it and ends before showing it, or the host empties the inbox as it closes.

use bridle_session_log::{InboxTarget, Message, Taken};

use super::Hold;
use crate::inbox::{is_work, reports_end_of};
use crate::log_state::Ending;
use crate::mark::{guard_id, is_guard};
use crate::{Action, Surroundings};

/// Begins the id of each message that one of Bridle's plugins sends.
const OWN_PREFIX: &str = "dsh-bridle-";

impl Hold {
    /// Returns what the host has lost or misplaced to the heads of its lists. The agent must be at rest.
    pub(super) fn put_back(&self, around: &Surroundings) -> Vec<Action> {
        let to_list = |target| {
            let misplaced = self.queued_steers(around).filter(|_| target == InboxTarget::NextStep);
            let lost = self.lost(around).filter(|it| it.target == target).map(|it| &it.message);
            let ids: Vec<_> = misplaced.chain(lost).map(|message| message.id.clone()).collect();
            (!ids.is_empty()).then_some(Action::PutBack { target, ids })
        };
        [InboxTarget::NextStep, InboxTarget::NextTurn].into_iter().filter_map(to_list).collect()
    }

    /// Keeps a guard notice in the inbox for exactly as long as there are messages to keep.
    pub(super) fn guard(&mut self, around: &Surroundings) -> Vec<Action> {
        let is_needed = self.lost(around).next().is_some()
            || self.log.pending().any(|(target, each)| self.keeps(target, each, around));
        match (is_needed, self.log.is_guarded()) {
            (true, false) => {
                let id = guard_id(self.next_number());
                vec![Action::Plant { target: InboxTarget::NextStep, id }]
            }
            (false, true) => self.unguard(),
            _ => Vec::new(),
        }
    }

    /// A running agent must have no guard, which its host would take for a steer.
    pub(super) fn unguard(&self) -> Vec<Action> {
        self.log.remove_pending(|message| is_guard(&message.id))
    }

    /// Whether any message still has to reach the model.
    pub(super) fn has_messages(&self, around: &Surroundings) -> bool {
        self.log.pending().any(|(_, message)| is_work(message))
            || self.lost(around).next().is_some()
    }

    fn lost(&self, around: &Surroundings) -> impl Iterator<Item = &Taken> {
        let messages = &self.log.messages;
        let claimed = messages.claimed().iter().filter(|Taken { target, message, .. }| {
            match self.log.ending {
                Ending::Unfinished | Ending::Failed(_) => self.keeps(*target, message, around),
                // Stop also takes back a prompt that has only just been sent in the host's own box.
                Ending::Stopped => self.is_ours(message),
                // Another plugin refused its step. Put back, it would block the queue every time.
                Ending::Over => false,
            }
        });
        let was_swept = messages.cleared().iter().any(|taken| is_guard(&taken.message.id));
        let swept = messages.cleared().iter().filter(move |_| was_swept);
        // The host reports that the subagents which it cut off have ended. They will be revived, so
        // those reports are not put back.
        claimed.chain(swept).filter(|Taken { message, .. }| {
            is_work(message) && !reports_end_of(message, &self.orphans)
        })
    }

    fn queued_steers(&self, around: &Surroundings) -> impl Iterator<Item = &Message> {
        self.log.messages.inbox().next_turn().iter().filter(|message| {
            self.log.queued_steers.contains(&message.id)
                && self.keeps(InboxTarget::NextStep, message, around)
        })
    }

    fn keeps(&self, target: InboxTarget, message: &Message, around: &Surroundings) -> bool {
        let is_prompt = message.is_human() || target == InboxTarget::NextTurn;
        is_work(message)
            && (self.is_ours(message)
                || self.is_marked()
                || self.run == super::Run::Stopping
                || (is_prompt && around.keeps_all))
    }

    fn is_ours(&self, message: &Message) -> bool {
        message.id.starts_with(OWN_PREFIX) || self.log.kept.contains(&message.id)
    }
}
