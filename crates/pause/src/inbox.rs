//! The kinds of message in a held inbox, and their order.

use std::collections::BTreeSet;

use bridle_session_log::{InboxTarget, Message, Taken};

use crate::Action;
use crate::log_state::LogState;
use crate::mark::{Owed, is_notice};

/// A goal's prompt for one round. The goal writes a new one after it is armed again.
pub(crate) fn is_round_prompt(message: &Message) -> bool {
    message.source.starts_goal_round()
}

/// Whether the message reports the end of one of `subagents`.
pub(crate) fn reports_end_of(message: &Message, subagents: &BTreeSet<String>) -> bool {
    message.source.ended_subagent().is_some_and(|id| subagents.contains(id))
}

/// Whether the model has to read the message. Notices and a goal's prompts can be made again.
pub(crate) fn is_work(message: &Message) -> bool {
    !is_notice(&message.id) && !is_round_prompt(message)
}

impl LogState {
    pub(crate) fn remove_pending(&self, unwanted: impl Fn(&Message) -> bool) -> Vec<Action> {
        let messages = self.pending().map(|(_, message)| message).filter(|each| unwanted(each));
        messages.map(|message| Action::Remove { id: message.id.clone() }).collect()
    }

    pub(crate) fn newest_pending(&self) -> Option<&Message> {
        self.pending().map(|(_, message)| message).max_by_key(|message| self.arrival(message))
    }

    /// Whether the next turn must leave the queue alone: a new turn takes the first queued prompt,
    /// which an unfinished task, or a steer that was sent first, would not have done.
    pub(crate) fn must_leave_queue(&self) -> bool {
        let inbox = self.messages.inbox();
        let mut steers = inbox.next_step().iter().filter(|message| is_work(message));
        let prompt = inbox.next_turn().iter().find(|message| is_work(message));
        match self.owed() {
            Owed::Reply => true,
            Owed::Turn => steers.next().is_some(),
            Owed::Wake | Owed::Nothing => prompt.is_some_and(|prompt| {
                steers.any(|steer| steer.is_human() && self.arrival(steer) < self.arrival(prompt))
            }),
        }
    }

    /// The claimed messages in reading order. A host claims steers before the prompt, even those
    /// that were sent after it.
    pub(crate) fn claimed_in_order(&self) -> Vec<String> {
        let mut claimed: Vec<&Taken> =
            self.messages.claimed().iter().filter(|taken| !is_notice(&taken.message.id)).collect();
        if let Some(prompt) = claimed.iter().find(|taken| taken.target == InboxTarget::NextTurn) {
            let sent = self.arrival(&prompt.message);
            claimed.sort_by_key(|it| it.message.is_human() && self.arrival(&it.message) > sent);
        }
        claimed.into_iter().map(|taken| taken.message.id.clone()).collect()
    }

    /// The person's pending messages in reading order. An interrupted task reads the steers first.
    pub(crate) fn waiting(&self, is_interrupted: bool) -> Vec<String> {
        let mut waiting: Vec<_> = self.pending().filter(|(_, each)| each.is_human()).collect();
        let has_task = self.in_turn() || (is_interrupted && self.cut_off.is_some());
        if !has_task && !self.must_leave_queue() {
            let steers = waiting.iter().take_while(|(to, _)| *to == InboxTarget::NextStep).count();
            if let Some(through_prompt) = waiting.get_mut(..=steers) {
                through_prompt.rotate_right(1);
            }
        }
        waiting.into_iter().map(|(_, message)| message.id.clone()).collect()
    }
}
