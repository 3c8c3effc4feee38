//! One live session: what it is doing, and the receipts of its messages.

use bridle_session_log::{Body, Event, Header, InboxTarget};

use crate::activity::{Ending, Tracker};
use crate::ledger::{Entry, Ledger, Stage};
use crate::{Activity, Error, Facts, Mode, Receipt, Status};

/// How many read or withdrawn messages [`Session::receipts`] keeps in view.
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
    pub(crate) ledger: Ledger,
    title: Option<String>,
    /// The name that a subagent's parent gave it, by which the host shows it.
    label: Option<String>,
    /// When a person last sent it something, if anyone has.
    pub(crate) prompted_at: Option<i64>,
    pub(crate) tracker: Tracker,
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
            ledger: Ledger::new(&header),
            tracker: Tracker::new(header.created_at),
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
        self.ledger.handle_event(event);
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
        let first =
            self.ledger.entry_mut(id).map(|entry| entry.first_receipt.get_or_insert(receipt));
        first.cloned().ok_or_else(|| Error::UnknownMessage(id.into()))
    }

    /// The receipts worth showing, oldest first: every one that is pending or failed, and the last
    /// 20 others.
    pub fn receipts(&self) -> Vec<Receipt> {
        let mut finished = 0;
        let in_view = self.ledger.entries().iter().rev().filter(|entry| {
            let done = !entry.is_unread();
            finished += usize::from(done);
            !done || finished <= FINISHED_RECEIPTS
        });
        let mut receipts: Vec<_> = in_view.map(|entry| self.describe(entry)).collect();
        receipts.reverse();
        receipts
    }

    pub(crate) fn title(&self) -> Option<String> {
        self.label.as_ref().filter(|_| self.header.is_subagent()).or(self.title.as_ref()).cloned()
    }

    /// The session that this one works for, if it is a subagent's.
    pub(crate) fn parent(&self) -> Option<&str> {
        self.header.parent_session.as_deref().filter(|_| self.header.is_subagent())
    }

    pub(crate) fn entry(&self, id: &str) -> Result<&Entry, Error> {
        self.ledger.entry(id).ok_or_else(|| Error::UnknownMessage(id.into()))
    }

    fn describe(&self, entry: &Entry) -> Receipt {
        let request = &entry.request;
        let status = match &entry.stage {
            Stage::Settled(status) => status.clone(),
            _ => Status::Pending { on: self.activity().0, ahead: self.turns_ahead(entry) },
        };
        let has_failed = matches!(self.tracker.ending, Ending::Failed(_))
            || self.tracker.facts.hold.failure.is_some();
        let awaits_reply = matches!(status, Status::Read { turn, step } if (turn, step) >= self.ledger.replied_before);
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
        let mut queue = (0..).zip(self.ledger.list(InboxTarget::NextTurn));
        let queued_before = queue.find_map(|(place, message)| (message.id == id).then_some(place));
        queued_before.map_or(0, |place| place + u32::from(self.is_running()))
    }
}
