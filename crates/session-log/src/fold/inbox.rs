use std::collections::HashSet;

use super::message_list::MessageList;
use crate::{Body, Event, Header, InboxTarget, Message};

/// The messages that wait for an agent.
///
/// The default value replays every event that it is given. [`Inbox::new`] follows the host.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Inbox {
    first_seq: u64,
    next_turn: MessageList,
    next_step: MessageList,
    ids: HashSet<String>,
}

/// A splice that the host would refuse to replay.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InboxError {
    /// It reaches past the end of its list.
    #[error("the inbox edit at seq {seq} reaches past the {len} messages that were waiting")]
    OutOfRange {
        /// The event.
        seq: u64,
        /// The length of the list.
        len: usize,
    },
    /// It adds a message that is already waiting.
    #[error("the inbox edit at seq {seq} adds message {id:?}, which is already waiting")]
    Duplicate {
        /// The event.
        seq: u64,
        /// The message.
        id: String,
    },
    /// Its data is not a splice.
    #[error("the inbox edit at seq {seq} is malformed")]
    Malformed {
        /// The event.
        seq: u64,
    },
}

impl InboxError {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::OutOfRange { .. } => "inbox_out_of_range",
            Self::Duplicate { .. } => "inbox_duplicate",
            Self::Malformed { .. } => "inbox_malformed",
        }
    }
}

impl Inbox {
    /// The inbox at the start of a session. A format-0 fork ignores the splices that it inherited;
    /// from format 2 they count, so a fork can inherit a waiting prompt.
    pub fn new(header: &Header) -> Self {
        Self { first_seq: header.seed_length.unwrap_or(0), ..Self::default() }
    }

    /// Takes the next event, and returns the messages that it removed. The event's
    /// [`Splice`](crate::Splice) says from which list, and whether they were claimed or canceled.
    ///
    /// # Errors
    ///
    /// If the host would refuse the splice. The inbox is then unchanged.
    pub fn apply(&mut self, event: &Event) -> Result<Vec<Message>, InboxError> {
        let seq = event.seq;
        if seq < self.first_seq || event.kind() != "agent/inbox/spliced" {
            return Ok(Vec::new());
        }
        let Body::InboxSpliced(splice) = &event.body else {
            return Err(InboxError::Malformed { seq });
        };
        let list = match splice.target {
            InboxTarget::NextTurn => &mut self.next_turn,
            InboxTarget::NextStep => &mut self.next_step,
        };
        let range = splice.start..splice.start.saturating_add(splice.removed_count.unwrap_or(0));
        let leaving =
            list.get(range.clone()).ok_or(InboxError::OutOfRange { seq, len: list.len() })?;
        let leaving: HashSet<&String> = leaving.iter().map(|message| &message.id).collect();
        let mut arriving = HashSet::new();
        for Message { id, .. } in &splice.inserted {
            if !arriving.insert(id) || (self.ids.contains(id) && !leaving.contains(id)) {
                return Err(InboxError::Duplicate { seq, id: id.clone() });
            }
        }
        for id in leaving {
            self.ids.remove(id);
        }
        self.ids.extend(arriving.into_iter().cloned());
        Ok(list.splice(range, &splice.inserted))
    }

    /// Queued prompts, in the order that they will run.
    pub fn next_turn(&self) -> &[Message] {
        &self.next_turn
    }

    /// Steering and injected context for the next step.
    pub fn next_step(&self) -> &[Message] {
        &self.next_step
    }

    /// Either of the two lists.
    pub fn list(&self, target: InboxTarget) -> &[Message] {
        match target {
            InboxTarget::NextTurn => &self.next_turn,
            InboxTarget::NextStep => &self.next_step,
        }
    }

    /// Whether the message `id` waits in either list.
    pub fn contains(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// Whether nothing waits.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }
}
