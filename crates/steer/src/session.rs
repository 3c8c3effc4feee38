//! One live session: what it is doing, and the receipts of its messages.

use bridle_session_log::{Body, Event, Header, InboxTarget};

use crate::activity::{ActivityTracker, Ending};
use crate::sent::{Entry, SentMessages, Stage};
use crate::{Activity, Error, Facts, Mode, Receipt, Status};

/// How many read or withdrawn messages [`Session::receipts`] gives.
const FINISHED_RECEIPTS: usize = 20;

/// One session, as its events and its host describe it.
///
/// Give it every event from the start of the log with [`handle_event`](Self::handle_event), and
/// the host's [`Facts`] whenever they change. [`send`](Self::send), [`cancel`](Self::cancel),
/// [`withdraw`](Self::withdraw), [`edit`](Self::edit) and [`resend`](Self::resend) only plan:
/// carry out their actions before the agent can move, and the events that follow update the
/// receipts.
#[derive(Debug, Clone)]
pub struct Session {
    pub(crate) header: Header,
    pub(crate) sent: SentMessages,
    title: Option<String>,
    /// The name that a subagent's parent gave it, by which the host shows it.
    label: Option<String>,
    prompted_at: Option<i64>,
    pub(crate) tracker: ActivityTracker,
    next_seq: u64,
}

impl Session {
    /// The types of event that matter. Others may be left out.
    pub const EVENT_KINDS: &[&str] = &[
        "agent/inbox/spliced",
        "approval/asked",
        "approval/decided",
        "session/end-seed",
        "session/title",
        "step/end",
        "step/start",
        "subagent/descriptor",
        "tool/call",
        "tool/result",
        "turn/end",
        "turn/start",
        "user/message",
    ];

    /// A session with no events yet.
    pub fn new(header: Header) -> Self {
        Self {
            sent: SentMessages::new(&header),
            tracker: ActivityTracker::new(header.created_at),
            header,
            title: None,
            label: None,
            prompted_at: None,
            next_seq: 0,
        }
    }

    /// Takes the next event. One that it has already had is ignored.
    pub fn handle_event(&mut self, event: &Event) {
        if event.seq < self.next_seq {
            return;
        }
        self.next_seq = event.seq.saturating_add(1);
        self.sent.handle_event(event);
        self.tracker.handle_event(event);
        if let Some(title) = event.title() {
            self.title = Some(title.into());
        }
        if let Some(label) = event.subagent_label() {
            self.label = Some(label.into());
        }
        if let Body::InboxSpliced(splice) = &event.body
            && splice.inserted.iter().any(|message| message.is_human())
        {
            self.prompted_at = Some(event.time);
        }
    }

    /// Takes what the host knows at `now`, in milliseconds since the epoch.
    pub fn handle_facts(&mut self, facts: Facts, now: i64) {
        self.tracker.handle_facts(facts, now);
    }

    /// Its header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its title or, for a subagent, the name that its parent gave it.
    pub fn title(&self) -> Option<&str> {
        self.label.as_deref().filter(|_| self.header.is_subagent()).or(self.title.as_deref())
    }

    /// The session that this one works for, if it is a subagent's.
    pub fn parent(&self) -> Option<&str> {
        self.header.parent_session.as_deref().filter(|_| self.header.is_subagent())
    }

    /// When a person last sent it something, if anyone has, in milliseconds since the epoch.
    pub fn prompted_at(&self) -> Option<i64> {
        self.prompted_at
    }

    /// When it was last prompted, or else made.
    pub fn updated_at(&self) -> i64 {
        self.prompted_at.unwrap_or(self.header.created_at)
    }

    /// The facts that it was last given.
    pub fn facts(&self) -> &Facts {
        &self.tracker.facts
    }

    /// Whether it has run, asked something or been prompted since it was first given facts. Until
    /// then, all that is known of it comes from replaying its log.
    pub fn has_been_active(&self) -> bool {
        self.tracker.has_been_active
    }

    /// Whether its last turn ran to its end, and no other has begun.
    pub fn has_finished(&self) -> bool {
        self.tracker.ending == Ending::Finished
    }

    /// Whether the agent is running.
    pub fn is_running(&self) -> bool {
        self.tracker.is_running()
    }

    /// What the session is doing, and when that began.
    pub fn activity(&self) -> (Activity, i64) {
        self.tracker.current()
    }

    /// Where the message `id` stands now.
    ///
    /// # Errors
    ///
    /// If the session never had it.
    pub fn receipt(&self, id: &str) -> Result<Receipt, Error> {
        Ok(self.describe(self.entry(id)?))
    }

    /// The receipt with which to answer the request `id`: its [`receipt`](Self::receipt) the first
    /// time, and that same one for every repeat.
    ///
    /// # Errors
    ///
    /// If the session never had it.
    pub fn acknowledge(&mut self, id: &str) -> Result<Receipt, Error> {
        let receipt = self.receipt(id)?;
        let first = self.sent.entry_mut(id).map(|entry| entry.first_receipt.get_or_insert(receipt));
        first.cloned().ok_or_else(|| Error::UnknownMessage(id.into()))
    }

    /// The receipts of every message that is pending or failed, and of the last 20 others, oldest first.
    pub fn receipts(&self) -> Vec<Receipt> {
        let mut finished = 0;
        let listed = self.sent.entries().iter().rev().filter(|entry| {
            let done = !entry.is_unread();
            finished += usize::from(done);
            !done || finished <= FINISHED_RECEIPTS
        });
        let mut receipts: Vec<_> = listed.map(|entry| self.describe(entry)).collect();
        receipts.reverse();
        receipts
    }

    pub(crate) fn entry(&self, id: &str) -> Result<&Entry, Error> {
        self.sent.entry(id).ok_or_else(|| Error::UnknownMessage(id.into()))
    }

    fn describe(&self, entry: &Entry) -> Receipt {
        let request = &entry.request;
        let status = match &entry.stage {
            Stage::Ended(status) => status.clone(),
            _ => Status::Pending { on: self.activity().0, ahead: self.turns_ahead(entry) },
        };
        let has_failed = matches!(self.tracker.ending, Ending::Failed(_))
            || self.tracker.facts.hold.failure.is_some();
        let awaits_reply = matches!(status, Status::Read { turn, step } if (turn, step) >= self.sent.replied_before);
        Receipt {
            no_reply: has_failed && awaits_reply,
            id: request.id.clone(),
            mode: request.mode,
            fell_back: request.mode == Mode::Steer && entry.target == InboxTarget::NextTurn,
            text: request.text.clone(),
            sent_at: entry.sent_at,
            status,
        }
    }

    fn turns_ahead(&self, entry: &Entry) -> u32 {
        let id = entry.request.message_id();
        let mut queue = (0..).zip(self.sent.list(InboxTarget::NextTurn));
        let queued_before = queue.find_map(|(place, message)| (message.id == id).then_some(place));
        queued_before.map_or(0, |place| place + u32::from(self.is_running()))
    }
}
