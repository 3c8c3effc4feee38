use std::collections::HashSet;

use crate::{Body, Event, Header, Inbox, InboxTarget, Message, Splice, TurnOutcome};

/// The messages that were sent to an agent and have not reached its model: those in the inbox, and
/// those that have left it in one of the two ways in which a host can lose them.
///
/// It needs the inbox's edits, the starts and ends of turns, the starts of steps, the messages, and
/// `session/end-seed`.
#[derive(Debug, Clone, Default)]
pub struct Undelivered {
    inbox: Inbox,
    seed_length: Option<u64>,
    claimed: Vec<Taken>,
    cleared: Vec<Taken>,
    /// The seq of the edit that emptied the list of steers. A host empties that list and then the queue,
    /// so an edit of the queue right after it is part of the same clearing.
    steers_cleared_at: Option<u64>,
    /// The ids of what was cleared since the session was last loaded, even if it has been put back.
    cleared_ids: HashSet<String>,
    /// Before a step starts, a message in the log is not the step's: it may be a summary.
    has_step_started: bool,
}

/// A message that has left the inbox.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Taken {
    /// The list that it was in.
    pub target: InboxTarget,
    /// The message.
    pub message: Message,
}

impl Undelivered {
    /// The fold at the start of a session.
    pub fn new(header: &Header) -> Self {
        Self { inbox: Inbox::new(header), seed_length: header.seed_length, ..Self::default() }
    }

    /// Takes the next event, and returns the messages that it took out of the inbox. An edit that
    /// the host would refuse changes nothing.
    pub fn apply(&mut self, event: &Event) -> Vec<Message> {
        match &event.body {
            Body::InboxSpliced(splice) => {
                let Ok(removed) = self.inbox.apply(event) else { return Vec::new() };
                self.spliced(event.seq, splice, &removed);
                return removed;
            }
            Body::TurnStart(_) => self.forget(),
            Body::StepStart(_) => {
                self.has_step_started = true;
                self.forget_cleared();
            }
            // A step logs all its messages at once. Any that it lacks, a plugin left out on purpose.
            Body::UserMessage(_) | Body::AssistantMessage(_) if self.has_step_started => {
                self.claimed.clear();
            }
            Body::TurnEnd(end) => {
                self.has_step_started = false;
                if end.reason.outcome() != TurnOutcome::CutOff {
                    self.forget_cleared();
                }
            }
            // What a parent had taken at the fork is the parent's to deliver.
            _ if event.ends_inheritance(self.seed_length) => self.forget(),
            _ if event.kind() == "session/end-seed" => self.cleared_ids.clear(),
            _ => {}
        }
        Vec::new()
    }

    /// The messages that wait.
    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// What the latest turn took for a step, and has not shown to the model. Once that turn has
    /// ended, the host has forgotten these.
    pub fn claimed(&self) -> &[Taken] {
        &self.claimed
    }

    /// What went when the inbox was last emptied, if the agent has done nothing since. A host
    /// empties it when it shuts down, and logs that just as it logs a person's removal of the last
    /// message. It may do so twice, so if messages were put back in between, both times count.
    pub fn cleared(&self) -> &[Taken] {
        &self.cleared
    }

    fn spliced(&mut self, seq: u64, splice: &Splice, removed: &[Message]) {
        let target = splice.target;
        let taken = removed.iter().map(|message| Taken { target, message: message.clone() });
        if !splice.is_canceled() {
            self.has_step_started &= removed.is_empty();
            self.claimed.extend(taken);
        } else if self.inbox.next_step().is_empty() && self.inbox.list(target).is_empty() {
            let follows_steers = self.steers_cleared_at.is_some_and(|at| at + 1 == seq);
            let mut present = removed.iter().chain(self.inbox.next_turn());
            let is_repeat = present.any(|message| self.cleared_ids.contains(&message.id));
            if !is_repeat && (target == InboxTarget::NextStep || !follows_steers) {
                self.forget_cleared();
            }
            self.steers_cleared_at = (target == InboxTarget::NextStep).then_some(seq);
            self.cleared.extend(taken);
            self.cleared_ids.extend(removed.iter().map(|message| message.id.clone()));
        }
        if !splice.inserted.is_empty() {
            self.claimed.retain(|taken| !self.inbox.contains(&taken.message.id));
            self.cleared.retain(|taken| !self.inbox.contains(&taken.message.id));
        }
    }

    fn forget(&mut self) {
        self.claimed.clear();
        self.forget_cleared();
        self.has_step_started = false;
    }

    fn forget_cleared(&mut self) {
        self.cleared.clear();
        self.cleared_ids.clear();
    }
}
