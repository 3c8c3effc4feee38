//! Folds a session's events into the exchanges that a person sees, and the places to cut them.

use std::collections::HashMap;

use bridle_session_log::{
    Block, Body, Event, Header, InboxTarget, Message, Settings, SurfaceOp, Undelivered,
};

use crate::{Error, TextKind};

/// The event types that a [`Transcript`] reads. A caller may leave out every other event, except
/// the log's last.
pub fn event_types() -> impl Iterator<Item = &'static str> {
    let turns = ["turn/start", "turn/end", "step/start", "session/end-seed"];
    let messages = ["user/message", "assistant/message", "agent/inbox/spliced"];
    turns.into_iter().chain(messages).chain(Settings::event_types())
}

/// One session, as far as editing it is concerned.
#[derive(Debug, Clone)]
pub struct Transcript {
    pub(crate) header: Header,
    pub(crate) exchanges: Vec<Exchange>,
    pub(crate) undelivered: Undelivered,
    /// The number of events in the log.
    pub(crate) length: u64,
    pub(crate) settings: Settings,
    /// The seq of the latest summary that took the place of earlier messages.
    pub(crate) compacted_at: Option<u64>,
    pub(crate) has_own_turns: bool,
    inbox_growth: Vec<(u64, InboxTarget, isize)>,
}

/// A prompt and all that followed it up to the next. It spans several turns when its task was
/// paused, or went on by itself. A goal's round or a scheduled task is an exchange with no prompt.
#[derive(Debug, Clone)]
pub struct Exchange {
    /// Where it starts. A held prompt leaves turns with no step before its own, and those count as
    /// part of it.
    pub(crate) start: TurnStart,
    pub(crate) last_turn: u32,
    /// How its last turn ended, or `None` while that runs.
    pub(crate) end: Option<String>,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct TurnStart {
    pub(crate) turn: u32,
    pub(crate) seq: u64,
}

/// A person's message or a reply.
#[derive(Debug, Clone)]
pub struct Entry {
    pub(crate) message: Message,
    /// The message as it was queued, if the host changed it on its way to the model.
    pub(crate) typed: Option<Message>,
    pub(crate) seq: u64,
    pub(crate) time: i64,
    pub(crate) turn: u32,
    pub(crate) step: u32,
    /// How many events a version that replaces this message keeps.
    pub(crate) cut: u64,
}

/// The two parts of a session that is cut before one of its messages.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cut {
    /// The ids of the messages that stay, oldest first.
    pub kept: Vec<String>,
    /// When the dropped part first called a tool, in epoch milliseconds.
    pub first_dropped_call: Option<i64>,
}

/// Where the fold stands.
#[derive(Default)]
struct Cursor {
    turn: u32,
    step: u32,
    step_seq: u64,
    /// The first turn that has started since the last message.
    silent_since: Option<TurnStart>,
    /// A goal or a schedule started this turn.
    is_unprompted: bool,
    /// A person's messages that have been queued and not delivered, by id.
    queued: HashMap<String, Message>,
}

impl Transcript {
    /// Folds a session's events, oldest first. See [`event_types`] for those that are needed.
    pub fn new<'a>(header: Header, events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut transcript = Self {
            undelivered: Undelivered::new(&header),
            header,
            exchanges: Vec::new(),
            length: 0,
            settings: Settings::default(),
            compacted_at: None,
            has_own_turns: false,
            inbox_growth: Vec::new(),
        };
        let mut cursor = Cursor::default();
        for event in events {
            transcript.apply(event, &mut cursor);
        }
        transcript
    }

    /// Its exchanges, oldest first.
    pub fn exchanges(&self) -> &[Exchange] {
        &self.exchanges
    }

    /// Whether it has had a turn since it was forked.
    pub fn has_own_turns(&self) -> bool {
        self.has_own_turns
    }

    /// Those of `messages` that are neither waiting in this session nor delivered in it.
    pub fn missing(&self, mut messages: Vec<Message>) -> Vec<Message> {
        let inbox = self.undelivered.inbox();
        messages.retain(|Message { id, .. }| !inbox.contains(id) && self.find(id).is_err());
        messages
    }

    fn apply(&mut self, event: &Event, cursor: &mut Cursor) {
        let appended = event.surface_op == Some(SurfaceOp::Append);
        self.length = event.seq + 1;
        self.undelivered.apply(event);
        self.settings.apply(event);
        match &event.body {
            Body::TurnStart(start) => {
                (cursor.turn, cursor.step, cursor.is_unprompted) = (start.turn, 0, false);
                self.has_own_turns = true;
                cursor.silent_since.get_or_insert(TurnStart { turn: start.turn, seq: event.seq });
            }
            Body::StepStart(mark) => (cursor.step, cursor.step_seq) = (mark.step, event.seq),
            Body::TurnEnd(end) if cursor.step > 0 => {
                cursor.silent_since = None;
                if let Some(last) = self.exchanges.last_mut().filter(|it| it.last_turn == end.turn)
                {
                    last.end = Some(end.reason.kind.clone());
                }
            }
            Body::UserMessage(message) if appended && message.is_human() => {
                self.push(event, message, cursor);
            }
            Body::UserMessage(message) if appended => {
                cursor.is_unprompted |= message.source.starts_own_task();
            }
            Body::UserMessage(_) => self.compacted_at = Some(event.seq),
            Body::AssistantMessage(reply) if appended => self.push(event, &reply.message, cursor),
            Body::InboxSpliced(splice) => {
                let removed = splice.removed_count.unwrap_or(0);
                let growth = splice.inserted.len().cast_signed() - removed.cast_signed();
                self.inbox_growth.push((event.seq, splice.target, growth));
                let typed = splice.inserted.iter().filter(|message| message.is_human());
                cursor.queued.extend(typed.map(|message| (message.id.clone(), message.clone())));
            }
            _ if event.ends_inheritance(self.header.seed_length) => self.has_own_turns = false,
            _ => {}
        }
    }

    fn push(&mut self, event: &Event, message: &Message, cursor: &mut Cursor) {
        let Cursor { turn, step, .. } = *cursor;
        let in_first_step = message.is_human() && step <= 1;
        if let Some(start) = cursor.silent_since.take()
            && (in_first_step || cursor.is_unprompted || self.exchanges.is_empty())
        {
            self.exchanges.push(Exchange { start, last_turn: turn, end: None, entries: vec![] });
        }
        let Some(exchange) = self.exchanges.last_mut() else { return };
        let cut = if in_first_step {
            exchange.start.seq
        } else if message.is_human() {
            cursor.step_seq
        } else {
            // Where replies cite their streamed chunks, those go with the reply.
            event.source_event_seqs.iter().flatten().copied().min().unwrap_or(event.seq)
        };
        (exchange.last_turn, exchange.end) = (turn, None);
        let Event { seq, time, .. } = *event;
        // An edit names blocks by their index in the shown message, so the typed form is of use
        // only if it has as many.
        let is_reworded = |it: &Message| {
            it.content != message.content && it.content.len() == message.content.len()
        };
        let typed = cursor.queued.remove(&message.id).filter(is_reworded);
        exchange.entries.push(Entry {
            message: message.clone(),
            typed,
            seq,
            time,
            turn,
            step,
            cut,
        });
    }

    /// A message, and the exchange that it is in.
    ///
    /// # Errors
    ///
    /// When the session has no such message.
    pub fn find(&self, message_id: &str) -> Result<(&Exchange, &Entry), Error> {
        let found = self.entries().find(|(_, entry)| entry.message.id == message_id);
        found.ok_or_else(|| Error::UnknownMessage(message_id.into()))
    }

    /// What a version that replaces `target` keeps and drops.
    pub fn cut_before(&self, target: &Entry) -> Cut {
        let entries = self.entries().map(|(_, entry)| entry);
        let (kept, dropped): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.seq < target.cut);
        let calling = dropped.into_iter().find(|entry| entry.message.call_ids().next().is_some());
        Cut {
            kept: kept.into_iter().map(|entry| entry.message.id.clone()).collect(),
            first_dropped_call: calling.map(|entry| entry.time),
        }
    }

    /// Every message, oldest first, with the exchange that it is in.
    pub fn entries(&self) -> impl Iterator<Item = (&Exchange, &Entry)> {
        self.exchanges.iter().flat_map(|it| it.entries.iter().map(move |entry| (it, entry)))
    }

    /// The exchange that a turn is part of.
    pub fn exchange_at(&self, turn: u32) -> Option<&Exchange> {
        self.exchanges.iter().find(|it| (it.start.turn..=it.last_turn).contains(&turn))
    }

    /// How many messages a host that replays the first `length` events finds in a list.
    pub(crate) fn pending_count(&self, target: InboxTarget, length: u64) -> usize {
        let splices =
            self.inbox_growth.iter().filter(|(seq, list, _)| *seq < length && *list == target);
        splices.fold(0, |count, (.., growth)| count.saturating_add_signed(*growth))
    }
}

impl Exchange {
    /// The number of its first turn.
    pub fn turn(&self) -> u32 {
        self.start.turn
    }

    /// Why its last turn ended, as the log gives it, such as `completed`. It has none while that runs.
    pub fn end_reason(&self) -> Option<&str> {
        self.end.as_deref()
    }

    /// What a person and the model said in it.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The person's message that started it.
    pub fn prompt(&self) -> Option<&Entry> {
        self.entries.first().filter(|entry| entry.cut == self.start.seq)
    }

    /// What a person said in this exchange that a cut at `cut` drops.
    pub(crate) fn said_from(&self, cut: u64) -> impl Iterator<Item = &Message> {
        let dropped = self.entries.iter().filter(move |entry| entry.seq >= cut);
        dropped.map(Entry::as_typed).filter(|message| message.is_human())
    }
}

impl Entry {
    /// The message, as the model was shown it.
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// The position of its event in the log. A migration of the log may change it.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// When it was logged, in epoch milliseconds.
    pub fn time(&self) -> i64 {
        self.time
    }

    /// The number of its turn.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    pub(crate) fn as_typed(&self) -> &Message {
        self.typed.as_ref().unwrap_or(&self.message)
    }

    /// The blocks that can be edited, each with its index.
    pub fn texts(&self) -> impl Iterator<Item = (usize, TextKind, &str)> {
        self.message.content.iter().enumerate().filter_map(|(index, block)| match block {
            Block::Text { text, .. } => Some((index, self.text_kind(), text.as_str())),
            Block::Reasoning { text, .. } => Some((index, TextKind::Reasoning, text.as_str())),
            _ => None,
        })
    }

    /// The text of one block, or of the whole message.
    ///
    /// # Errors
    ///
    /// When there is no such text, or it cannot be edited.
    pub fn text(&self, block: Option<usize>) -> Result<(TextKind, String), Error> {
        if !self.is_editable() {
            return Err(Error::NoResponse);
        }
        let Some(block) = block else { return Ok((self.text_kind(), self.message.text())) };
        let found = self.texts().find(|(index, ..)| *index == block);
        found.map(|(_, kind, text)| (kind, text.into())).ok_or(Error::NotText(block))
    }

    /// A reply that only called tools is not.
    pub fn is_editable(&self) -> bool {
        self.message.is_human() || !self.message.text().trim().is_empty()
    }

    fn text_kind(&self) -> TextKind {
        if self.message.is_human() { TextKind::User } else { TextKind::Response }
    }
}
