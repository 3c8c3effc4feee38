//! What the gate knows of a session in memory: its provider, its new prompts, and any "Run now".

use std::collections::HashSet;

use super::Sender;
use crate::{Config, Instant};

#[derive(Debug, Default)]
pub(super) struct Session {
    /// The session's provider, if it is known to be one that windows do not apply to. An unknown
    /// provider is held, since that mistake costs a wait and no money.
    pub(super) free_provider: Option<String>,
    /// A subagent on a held provider is waiting, and holds the whole session with it.
    pub(super) has_held_subagent: bool,
    /// A task was sent in a window, and nobody has been asked about it.
    pub(super) needs_asking: bool,
    /// The gate woke it, and it has not been idle since.
    pub(super) was_woken: bool,
    /// The prompts queued since the session was last idle, so that one that is put back does not
    /// count as new.
    seen: HashSet<String>,
    grant: Option<RunNowGrant>,
}

/// Permission to run in a window, from "Run now". It ends with its task or with its window,
/// whichever comes first.
#[derive(Debug)]
struct RunNowGrant {
    message_ids: HashSet<String>,
    until: Option<Instant>,
    /// Whether a goal's rounds may run too. A goal that is set after the task has gone idle is
    /// another task, and may not.
    covers_goal: bool,
}

impl RunNowGrant {
    fn lasts_at(&self, now: Instant) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl Session {
    /// Takes in a new config. Its windows may end at other times.
    pub(super) fn reconfigure(&mut self, config: &Config, now: Instant) {
        self.free_provider.take_if(|provider| config.holds_provider(provider));
        self.grant.take_if(|grant| !grant.lasts_at(now) || !config.schedule.is_paused(now));
        if let Some(grant) = &mut self.grant {
            grant.until = config.schedule.next_change(now);
        }
    }

    pub(super) fn is_exempt(&self, now: Instant) -> bool {
        let has_grant = self.grant.as_ref().is_some_and(|grant| grant.lasts_at(now));
        has_grant || (self.free_provider.is_some() && !self.has_held_subagent)
    }

    pub(super) fn grant_run_now(&mut self, message_ids: Vec<String>, until: Option<Instant>) {
        self.grant = Some(RunNowGrant {
            message_ids: message_ids.into_iter().collect(),
            until,
            covers_goal: true,
        });
    }

    /// Notes a queued message, and says whether it is a new task from a person.
    pub(super) fn note_queued(&mut self, message_id: String, sender: Sender, steers: bool) -> bool {
        let covered = self.grant.as_mut().is_some_and(|grant| {
            if steers {
                grant.message_ids.insert(message_id.clone());
            }
            grant.message_ids.contains(&message_id)
        });
        sender == Sender::Person && self.seen.insert(message_id) && !covered && !steers
    }

    pub(super) fn claim(&mut self, message_id: &str, sender: Sender) {
        self.grant.take_if(|grant| match sender {
            Sender::Goal => !grant.covers_goal,
            Sender::Person | Sender::Schedule => !grant.message_ids.contains(message_id),
        });
    }

    pub(super) fn went_idle(&mut self, goal_goes_on: bool) {
        if let Some(grant) = &mut self.grant {
            grant.covers_goal &= goal_goes_on;
        }
    }

    pub(super) fn forget_prompts(&mut self) {
        self.seen.clear();
        self.needs_asking = false;
    }
}
