//! Follows each of our messages through a session's events.

use std::collections::HashMap;
use std::mem;

use bridle_session_log::{Body, EndReason, Event, Header, Inbox, InboxTarget, Message, Splice};

use crate::request::Tag;
use crate::{Cause, Receipt, Request, Status};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Stage {
    /// In the inbox, where it can still be changed.
    Waiting,
    /// Taken by a step that has not shown it to the model yet.
    Claimed,
    Settled(Status),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) request: Request,
    /// The text before any edit, by which a repeated request is known.
    pub(crate) first_text: String,
    pub(crate) first_receipt: Option<Receipt>,
    pub(crate) sent_at: i64,
    pub(crate) target: InboxTarget,
    pub(crate) stage: Stage,
}

#[derive(Debug, Clone)]
pub(crate) struct Ledger {
    inbox: Inbox,
    seed_length: Option<u64>,
    /// In the order that they were first sent.
    entries: Vec<Entry>,
    index_by_id: HashMap<String, usize>,
    /// Anyone's typed messages that the open turn has taken and not read. The host forgets these
    /// when the turn ends.
    claimed: Vec<(InboxTarget, Message)>,
    /// The entries that went when a list was emptied, if the agent has done nothing since. Should
    /// the log show a restart next, it was the shutdown that emptied it.
    swept: Vec<usize>,
    turn_and_step: (u32, u32),
}

impl Ledger {
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            inbox: Inbox::new(header),
            seed_length: header.seed_length,
            entries: Vec::new(),
            index_by_id: HashMap::new(),
            claimed: Vec::new(),
            swept: Vec::new(),
            turn_and_step: (0, 0),
        }
    }

    pub(crate) fn handle_event(&mut self, event: &Event) {
        match &event.body {
            Body::InboxSpliced(splice) => self.handle_splice(event, splice),
            Body::StepStart(mark) => {
                self.turn_and_step = (mark.turn, mark.step);
                self.swept.clear();
            }
            Body::UserMessage(message) => {
                self.claimed.retain(|(_, claimed)| claimed.id != message.id);
                let (turn, step) = self.turn_and_step;
                self.advance(message, Stage::Settled(Status::Read { turn, step }));
            }
            Body::TurnEnd(end) => self.handle_turn_end(&end.reason),
            _ if event.ends_inheritance(self.seed_length) => self.forget_inherited(),
            _ if event.kind() == "session/end-seed" => self.handle_restart(),
            _ => {}
        }
    }

    fn handle_splice(&mut self, event: &Event, splice: &Splice) {
        // A splice that the fold refuses never happened on the host. One that it skips, in the
        // inherited part of an old fork, neither removes nor inserts.
        let Ok(removed) = self.inbox.apply(event) else { return };
        let emptied = self.list(splice.target).is_empty();
        if !(emptied && splice.is_canceled()) {
            self.swept.clear();
        }
        for message in removed {
            if splice.is_canceled() {
                let index = self.advance(&message, Stage::Settled(Status::Withdrawn));
                self.swept.extend(index.filter(|_| emptied));
            } else if message.is_human() {
                self.advance(&message, Stage::Claimed);
                self.claimed.push((splice.target, message));
            }
        }
        for message in &splice.inserted {
            if self.inbox.contains(&message.id) {
                self.handle_insertion(message, splice.target, event.time);
            }
        }
    }

    fn handle_insertion(&mut self, message: &Message, target: InboxTarget, time: i64) {
        self.claimed.retain(|(_, claimed)| claimed.id != message.id);
        match Tag::of(message) {
            Some(Tag::Sent(mode, id)) if !self.index_by_id.contains_key(id) => {
                self.index_by_id.insert(id.into(), self.entries.len());
                self.entries.push(Entry {
                    request: Request { id: id.into(), mode, text: message.text() },
                    first_text: message.text(),
                    first_receipt: None,
                    sent_at: time,
                    target,
                    stage: Stage::Waiting,
                });
            }
            Some(Tag::Sent(..)) => {
                if let Some(index) = self.advance(message, Stage::Waiting) {
                    self.entries[index].request.text = message.text();
                    self.entries[index].target = target;
                }
            }
            Some(Tag::Withdrawn(id)) => {
                self.set_stage(id, Stage::Settled(Status::Withdrawn));
            }
            None => {}
        }
    }

    fn handle_turn_end(&mut self, reason: &EndReason) {
        let cause = match (reason.kind.as_str(), reason.aborted_by()) {
            ("interrupted", _) | (_, Some("disposed")) => return self.handle_restart(),
            ("aborted" | "forked", _) => Cause::Stopped,
            ("error", _) => Cause::Error,
            _ => Cause::Blocked,
        };
        self.swept.clear();
        self.fail_claimed(Status::Failed { cause, detail: reason.error_message().map(Into::into) });
    }

    /// What a parent had not read at the fork, it may have read since, or passed on as a copy.
    /// To offer it again here would deliver it twice.
    fn forget_inherited(&mut self) {
        self.claimed.clear();
        self.swept.clear();
        self.entries.retain(|entry| {
            matches!(entry.stage, Stage::Waiting | Stage::Settled(Status::Read { .. }))
        });
        self.index_by_id = self.entries.iter().map(|it| it.request.id.clone()).zip(0..).collect();
    }

    fn handle_restart(&mut self) {
        let failed = Status::Failed { cause: Cause::Restart, detail: None };
        for index in self.swept.drain(..) {
            self.entries[index].stage = Stage::Settled(failed.clone());
        }
        self.fail_claimed(failed);
    }

    fn fail_claimed(&mut self, failed: Status) {
        for (_, message) in mem::take(&mut self.claimed) {
            self.advance(&message, Stage::Settled(failed.clone()));
        }
    }

    /// Moves `message` on, and gives its index, if it is ours and has not been read.
    fn advance(&mut self, message: &Message, stage: Stage) -> Option<usize> {
        match Tag::of(message)? {
            Tag::Sent(_, id) => self.set_stage(id, stage),
            Tag::Withdrawn(_) => None,
        }
    }

    fn set_stage(&mut self, id: &str, stage: Stage) -> Option<usize> {
        let index = *self.index_by_id.get(id)?;
        let entry = &mut self.entries[index];
        if matches!(entry.stage, Stage::Settled(Status::Read { .. })) {
            return None;
        }
        entry.stage = stage;
        Some(index)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn entry(&self, id: &str) -> Option<&Entry> {
        self.index_by_id.get(id).map(|&index| &self.entries[index])
    }

    pub(crate) fn entry_mut(&mut self, id: &str) -> Option<&mut Entry> {
        self.index_by_id.get(id).map(|&index| &mut self.entries[index])
    }

    pub(crate) fn claimed(&self) -> &[(InboxTarget, Message)] {
        &self.claimed
    }

    pub(crate) fn list(&self, target: InboxTarget) -> &[Message] {
        match target {
            InboxTarget::NextTurn => self.inbox.next_turn(),
            InboxTarget::NextStep => self.inbox.next_step(),
        }
    }
}
