//! What the gate knows of a session in memory: its provider, its new prompts, and its leave to run in a window.

use std::collections::HashSet;

use super::Sender;
use crate::{Config, Instant};

#[derive(Debug, Default)]
pub(super) struct Session {
    /// Set while the session is known to use a provider that is not held. Not knowing costs a wait, never money.
    pub(super) free_provider: Option<String>,
    /// A subagent on a held provider is waiting, and holds the whole session with it.
    pub(super) has_held_subagent: bool,
    /// A task was sent in a window, and nobody has been asked about it.
    pub(super) needs_asking: bool,
    /// The gate woke it, and it has not come to rest since.
    pub(super) was_woken: bool,
    /// Prompts queued since the session was last at rest, so that one that is put back does not count as new.
    seen: HashSet<String>,
    leave: Option<Leave>,
}

/// A "Run now". It ends with its task or with its window, whichever comes first.
#[derive(Debug)]
struct Leave {
    message_ids: HashSet<String>,
    until: Option<Instant>,
    /// A goal that is set after the task has come to rest is another task.
    covers_goal: bool,
}

impl Leave {
    fn lasts_at(&self, now: Instant) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl Session {
    /// Takes in a new config. Its windows may end at other times.
    pub(super) fn follow(&mut self, config: &Config, now: Instant) {
        self.free_provider.take_if(|provider| config.holds_provider(provider));
        self.leave.take_if(|leave| !leave.lasts_at(now) || !config.schedule.is_paused(now));
        if let Some(leave) = &mut self.leave {
            leave.until = config.schedule.next_change(now);
        }
    }

    pub(super) fn is_exempt(&self, now: Instant) -> bool {
        let has_leave = self.leave.as_ref().is_some_and(|leave| leave.lasts_at(now));
        has_leave || (self.free_provider.is_some() && !self.has_held_subagent)
    }

    pub(super) fn give_leave(&mut self, message_ids: Vec<String>, until: Option<Instant>) {
        self.leave = Some(Leave {
            message_ids: message_ids.into_iter().collect(),
            until,
            covers_goal: true,
        });
    }

    /// Notes a queued message, and says whether it is a new task from a person.
    pub(super) fn queue(&mut self, message_id: String, sender: Sender, steers: bool) -> bool {
        let covered = self.leave.as_mut().is_some_and(|leave| {
            if steers {
                leave.message_ids.insert(message_id.clone());
            }
            leave.message_ids.contains(&message_id)
        });
        sender == Sender::Person && self.seen.insert(message_id) && !covered && !steers
    }

    pub(super) fn claim(&mut self, message_id: &str, sender: Sender) {
        self.leave.take_if(|leave| match sender {
            Sender::Goal => !leave.covers_goal,
            Sender::Person | Sender::Schedule => !leave.message_ids.contains(message_id),
        });
    }

    pub(super) fn come_to_rest(&mut self, goal_goes_on: bool) {
        if let Some(leave) = &mut self.leave {
            leave.covers_goal &= goal_goes_on;
        }
    }

    pub(super) fn forget_prompts(&mut self) {
        self.seen.clear();
        self.needs_asking = false;
    }
}
