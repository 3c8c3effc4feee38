//! Plans what to do to an agent's inbox.

use bridle_session_log::InboxTarget::{self, NextStep, NextTurn};
use bridle_session_log::Message;
use serde::Serialize;

use crate::sent::Stage;
use crate::{Activity, Error, Mode, Request, Session, Status, notices};

/// One call on the host. A list of them is carried out in order, with nothing in between.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "InboxAction"))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// Stop the turn, or drop the task that a hold has parked. Keep the inbox and the hold.
    Stop,
    /// Add a message at the end of a list, and wake the agent.
    Send {
        /// The list.
        target: InboxTarget,
        /// The list to use if the host refuses that one.
        fallback: Option<InboxTarget>,
        /// The message.
        message: Message,
    },
    /// Add a message at the front of a list, and leave the agent as it is.
    Prepend {
        /// The list.
        target: InboxTarget,
        /// The message.
        message: Message,
    },
    /// Put a message in the place of the waiting one with the same id.
    Replace {
        /// The message.
        message: Message,
    },
    /// Take a waiting message out.
    Remove {
        /// The message's id.
        id: String,
    },
}

impl Session {
    /// Plans the delivery of a message. A repeated request needs no action.
    ///
    /// # Errors
    ///
    /// If the request's id was used for another text, or this is a subagent that can't take it.
    pub fn send(&self, request: &Request) -> Result<Vec<Action>, Error> {
        match self.sent.entry(&request.id) {
            None => self.deliver(request),
            Some(entry) if entry.first_text == request.text => Ok(Vec::new()),
            Some(_) => Err(Error::RequestIdReused(request.id.clone())),
        }
    }

    /// Plans to stop the turn and keep the queue. What the turn had taken from a person and not
    /// read yet goes back where it was, since the host would lose it.
    pub fn cancel(&self) -> Vec<Action> {
        let put_back = self.sent.claimed().rev().cloned();
        let put_back =
            put_back.map(|it| Action::Prepend { target: it.target, message: it.message });
        [Action::Stop].into_iter().chain(put_back).collect()
    }

    /// Plans to take back a pending message, or to dismiss one that was not delivered.
    ///
    /// # Errors
    ///
    /// If the message is unknown, or the agent has taken it.
    pub fn withdraw(&self, id: &str) -> Result<Vec<Action>, Error> {
        let entry = self.entry(id)?;
        let mut actions = match entry.stage {
            Stage::Waiting => vec![Action::Remove { id: entry.request.message_id() }],
            Stage::Ended(Status::Failed { .. }) => Vec::new(),
            Stage::Ended(Status::Withdrawn) => return Ok(Vec::new()),
            _ => return Err(Error::TooLate(id.into())),
        };
        actions.extend(log_notice(notices::withdrawn(self.header.version, id)));
        Ok(actions)
    }

    /// Plans to undo a [`send`](Self::send) that could not be saved, so that the message has no
    /// receipt and its id can be used again. There is no action if the agent has taken it.
    ///
    /// # Errors
    ///
    /// If the message is unknown.
    pub fn refuse(&self, id: &str) -> Result<Vec<Action>, Error> {
        let entry = self.entry(id)?;
        if entry.stage != Stage::Waiting {
            return Ok(Vec::new());
        }
        let remove = Action::Remove { id: entry.request.message_id() };
        Ok([remove]
            .into_iter()
            .chain(log_notice(notices::refused(self.header.version, id)))
            .collect())
    }

    /// Plans to copy the receipts of failed messages to a session that replaces this one, such as a
    /// new version. Carry the actions out in that session.
    pub fn pass_on(&self) -> Vec<Action> {
        let entries = self.sent.entries().iter();
        let failed = entries.filter(|it| matches!(it.stage, Stage::Ended(Status::Failed { .. })));
        failed
            .flat_map(|it| log_notice(notices::undelivered(self.header.version, &it.request)))
            .collect()
    }

    /// Plans to show the messages that this subagent never read as failed ones in its parent. Call
    /// it when the subagent has gone, and carry the actions out in the parent.
    pub fn pass_to_parent(&self) -> Vec<Action> {
        let mut gone = self.clone();
        // The host empties the inbox of an agent that goes, as it does at a shutdown.
        gone.sent.handle_restart();
        let unread = gone.sent.entries().iter().filter(|entry| entry.is_unread());
        unread
            .flat_map(|it| log_notice(notices::undelivered(self.header.version, &it.request)))
            .collect()
    }

    /// Plans to record that a person has seen the last turn's failure, so that it is no longer a
    /// [`Need`](crate::Need).
    pub fn dismiss(&self) -> Vec<Action> {
        let notice = self.has_unseen_failure().then(|| notices::failure_seen(self.header.version));
        notice.into_iter().flat_map(log_notice).collect()
    }

    /// Plans to change the text of a pending message, which keeps its place.
    ///
    /// # Errors
    ///
    /// If the text is blank, or the message is unknown, taken by the agent or no longer pending.
    pub fn edit(&self, id: &str, text: &str) -> Result<Vec<Action>, Error> {
        let entry = self.entry(id)?;
        let message = Request::new(id, entry.request.mode, text)?.message();
        match entry.stage {
            Stage::Waiting => Ok(vec![Action::Replace { message }]),
            Stage::Claimed | Stage::Ended(Status::Read { .. }) => Err(Error::TooLate(id.into())),
            Stage::Ended(_) => Err(Error::NotPending(id.into())),
        }
    }

    /// Plans to get a message moving again. One that failed or was withdrawn is sent anew; for one
    /// that waits on an idle agent, the agent is woken. Any other needs no action.
    ///
    /// # Errors
    ///
    /// If the message is unknown, or this is a subagent that is not running.
    pub fn resend(&self, id: &str) -> Result<Vec<Action>, Error> {
        let entry = self.entry(id)?;
        Ok(match entry.stage {
            Stage::Ended(Status::Failed { .. } | Status::Withdrawn) => {
                self.deliver(&entry.request)?
            }
            Stage::Waiting if self.activity().0 == Activity::Idle => {
                self.check_writable()?;
                self.wake()
            }
            _ => Vec::new(),
        })
    }

    /// A subagent that is not running takes no message. Waking it would start a turn that its parent
    /// did not ask for, and whose result the parent would never get.
    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        if self.header.is_subagent() && !self.is_running() {
            return Err(Error::ReadOnly(self.header.id.clone()));
        }
        Ok(())
    }

    fn deliver(&self, request: &Request) -> Result<Vec<Action>, Error> {
        self.check_writable()?;
        if self.header.is_subagent() && request.mode != Mode::Steer {
            return Err(Error::SteerOnly(self.header.id.clone()));
        }
        let message = request.message();
        Ok(match request.mode {
            Mode::Steer => {
                vec![Action::Send { target: NextStep, fallback: Some(NextTurn), message }]
            }
            Mode::Queue => vec![Action::Send { target: NextTurn, fallback: None, message }],
            Mode::Interrupt => {
                let mut actions = self.cancel();
                actions.push(Action::Prepend { target: NextTurn, message });
                actions.extend(self.wake_for_queue());
                actions
            }
        })
    }

    fn wake(&self) -> Vec<Action> {
        let last_steer = self.sent.list(NextStep).iter().rfind(|message| message.is_human());
        match (self.sent.list(NextTurn), last_steer) {
            // With nothing queued, the host would take the notice itself for the turn's prompt. So the
            // agent is woken by removing the last steer and sending it again.
            ([], Some(last)) => vec![
                Action::Remove { id: last.id.clone() },
                Action::Send { target: NextStep, fallback: Some(NextTurn), message: last.clone() },
            ],
            _ => self.wake_for_queue().into(),
        }
    }

    fn wake_for_queue(&self) -> [Action; 2] {
        let notice = notices::wake(self.header.version);
        let remove = Action::Remove { id: notice.id.clone() };
        [Action::Send { target: NextTurn, fallback: None, message: notice }, remove]
    }
}

/// Gets a notice into the log, and leaves the inbox as it was.
fn log_notice(notice: Message) -> [Action; 2] {
    let remove = Action::Remove { id: notice.id.clone() };
    [Action::Prepend { target: NextStep, message: notice }, remove]
}
