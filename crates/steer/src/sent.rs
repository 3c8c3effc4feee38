//! Follows each of our messages through a session's events.

use std::collections::HashMap;

use bridle_session_log::{
    Body, EndReason, Event, Header, InboxTarget, Message, Splice, Taken, TurnOutcome, Undelivered,
};

use crate::request::Tag;
use crate::{Cause, Receipt, Request, Status};

/// How far a message has got.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Stage {
    /// In the inbox, where it can still be changed.
    Waiting,
    /// Taken by a step that has not shown it to the model yet.
    Claimed,
    /// Read, withdrawn or failed.
    Ended(Status),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) request: Request,
    /// The text before any edit. A request with the same id and this text is a repeat.
    pub(crate) first_text: String,
    /// The receipt that answered the request, and that answers every repeat of it.
    pub(crate) first_receipt: Option<Receipt>,
    pub(crate) sent_at: i64,
    pub(crate) target: InboxTarget,
    pub(crate) stage: Stage,
    /// Whether a notice says that the person took it back. Its removal is then not taken for a shutdown's.
    is_withdrawal_logged: bool,
}

impl Entry {
    /// Whether it is pending, or was not delivered.
    pub(crate) fn is_unread(&self) -> bool {
        !matches!(self.stage, Stage::Ended(Status::Read { .. } | Status::Withdrawn))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct SentMessages {
    messages: Undelivered,
    seed_length: Option<u64>,
    /// In the order that they were first sent.
    entries: Vec<Entry>,
    index_by_id: HashMap<String, usize>,
    is_in_turn: bool,
    turn_and_step: (u32, u32),
    /// The model has replied to all that it read before this turn and step.
    pub(crate) replied_before: (u32, u32),
    pub(crate) is_failure_seen: bool,
}

impl SentMessages {
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            messages: Undelivered::new(header),
            seed_length: header.seed_length,
            entries: Vec::new(),
            index_by_id: HashMap::new(),
            is_in_turn: false,
            turn_and_step: (0, 0),
            replied_before: (0, 0),
            is_failure_seen: false,
        }
    }

    pub(crate) fn handle_event(&mut self, event: &Event) {
        let removed = self.messages.apply(event);
        match &event.body {
            Body::InboxSpliced(splice) => self.handle_splice(event, splice, &removed),
            Body::StepStart(mark) => {
                self.turn_and_step = (mark.turn, mark.step);
                if mark.step > 1 {
                    self.replied_before = self.turn_and_step;
                }
            }
            Body::UserMessage(message) => {
                let (turn, step) = self.turn_and_step;
                self.advance(message, Stage::Ended(Status::Read { turn, step }));
            }
            Body::TurnStart(_) => (self.is_in_turn, self.is_failure_seen) = (true, false),
            Body::TurnEnd(end) => self.handle_turn_end(&end.reason),
            _ if event.ends_inheritance(self.seed_length) => self.forget_inherited(),
            _ if event.kind() == "session/end-seed" => self.handle_restart(),
            _ => {}
        }
    }

    fn handle_splice(&mut self, event: &Event, splice: &Splice, removed: &[Message]) {
        for message in removed {
            let withdrawn = Stage::Ended(Status::Withdrawn);
            self.advance(message, if splice.is_canceled() { withdrawn } else { Stage::Claimed });
        }
        // A format-0 fork ignores the inbox edits that it inherited, so a message may not have arrived.
        for message in &splice.inserted {
            if self.messages.inbox().contains(&message.id) {
                self.handle_insertion(message, splice.target, event.time);
            }
        }
    }

    fn handle_insertion(&mut self, message: &Message, target: InboxTarget, time: i64) {
        match Tag::of(message) {
            Some(tag @ (Tag::Sent(mode, id) | Tag::Undelivered(mode, id)))
                if !self.index_by_id.contains_key(id) =>
            {
                let failed = Stage::Ended(Status::Failed { cause: Cause::Blocked, detail: None });
                self.index_by_id.insert(id.into(), self.entries.len());
                self.entries.push(Entry {
                    request: Request { id: id.into(), mode, text: message.text() },
                    first_text: message.text(),
                    first_receipt: None,
                    sent_at: time,
                    target,
                    stage: if matches!(tag, Tag::Sent(..)) { Stage::Waiting } else { failed },
                    is_withdrawal_logged: false,
                });
            }
            Some(Tag::Sent(..)) => {
                if let Some(index) = self.advance(message, Stage::Waiting) {
                    self.entries[index].request.text = message.text();
                    self.entries[index].target = target;
                    self.entries[index].is_withdrawal_logged = false;
                }
            }
            Some(Tag::Withdrawn(id)) => {
                if let Some(index) = self.set_stage(id, Stage::Ended(Status::Withdrawn)) {
                    self.entries[index].is_withdrawal_logged = true;
                }
            }
            Some(Tag::Refused(id)) => self.keep_entries(|entry| entry.request.id != id),
            Some(Tag::FailureSeen) => self.is_failure_seen = true,
            Some(Tag::Undelivered(..)) | None => {}
        }
    }

    fn handle_turn_end(&mut self, reason: &EndReason) {
        if reason.outcome() == TurnOutcome::Finished {
            self.replied_before = (self.turn_and_step.0, u32::MAX);
        }
        let cause = match reason.outcome() {
            TurnOutcome::CutOff => return self.handle_restart(),
            TurnOutcome::Stopped | TurnOutcome::StoppedByPlugin(_) => Cause::Stopped,
            TurnOutcome::Failed => Cause::Error,
            _ => Cause::Blocked,
        };
        self.fail_claimed(&Status::Failed {
            cause,
            detail: reason.error_message().map(Into::into),
        });
    }

    /// Drops the messages that had left the parent's inbox unread when this fork was made. The parent
    /// may have delivered them since, or passed them on, so offering them here could deliver them twice.
    fn forget_inherited(&mut self) {
        self.keep_entries(|entry| {
            matches!(entry.stage, Stage::Waiting | Stage::Ended(Status::Read { .. }))
        });
    }

    fn keep_entries(&mut self, is_kept: impl Fn(&Entry) -> bool) {
        self.entries.retain(is_kept);
        self.index_by_id = self.entries.iter().map(|it| it.request.id.clone()).zip(0..).collect();
    }

    /// Fails the messages that a restart lost: those that a turn had claimed, and those that the
    /// shutdown swept out of the inbox, which until now looked withdrawn.
    pub(crate) fn handle_restart(&mut self) {
        let failed = Status::Failed { cause: Cause::Restart, detail: None };
        for Taken { message, .. } in self.messages.cleared() {
            if let Some(Tag::Sent(_, id)) = Tag::of(message)
                && let Some(entry) = self.index_by_id.get(id).map(|&at| &mut self.entries[at])
                && !entry.is_withdrawal_logged
            {
                entry.stage = Stage::Ended(failed.clone());
            }
        }
        self.fail_claimed(&failed);
    }

    fn fail_claimed(&mut self, failed: &Status) {
        self.is_in_turn = false;
        for entry in self.entries.iter_mut().filter(|entry| entry.stage == Stage::Claimed) {
            entry.stage = Stage::Ended(failed.clone());
        }
    }

    /// Sets the stage of `message` and gives its index, if it is ours and has not been read.
    fn advance(&mut self, message: &Message, stage: Stage) -> Option<usize> {
        match Tag::of(message)? {
            Tag::Sent(_, id) => self.set_stage(id, stage),
            _ => None,
        }
    }

    fn set_stage(&mut self, id: &str, stage: Stage) -> Option<usize> {
        let index = *self.index_by_id.get(id)?;
        let entry = &mut self.entries[index];
        if matches!(entry.stage, Stage::Ended(Status::Read { .. })) {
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

    /// The messages from people, ours or not, that the open turn has taken and not yet read.
    pub(crate) fn claimed(&self) -> impl DoubleEndedIterator<Item = &Taken> {
        self.messages.claimed().iter().filter(|taken| self.is_in_turn && taken.message.is_human())
    }

    pub(crate) fn list(&self, target: InboxTarget) -> &[Message] {
        self.messages.inbox().list(target)
    }
}
