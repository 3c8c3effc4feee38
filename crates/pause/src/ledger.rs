//! What a session's log says about its hold. A pure fold: it decides nothing.

use std::collections::{BTreeSet, HashMap};

use bridle_session_log::{Body, Event, Header, Inbox, InboxTarget, Message, Splice, TurnOutcome};

use crate::PAUSE;
use crate::inbox::is_work;
use crate::mark::{Latch, Mark, Owed, is_notice, notice_number};

/// How far the agent is through its turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Position {
    #[default]
    BetweenTurns,
    BeforeFirstStep,
    Requesting,
    /// This many tool calls have no result yet.
    Calling(usize),
    AfterStep,
}

impl Position {
    pub(crate) fn is_in_step(self) -> bool {
        matches!(self, Self::Requesting | Self::Calling(_))
    }

    pub(crate) fn has_stepped(self) -> bool {
        self.is_in_step() || self == Self::AfterStep
    }
}

/// A message that left the inbox and has not reached the model.
#[derive(Debug, Clone)]
pub(crate) struct Taken {
    pub(crate) target: InboxTarget,
    pub(crate) message: Message,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Ledger {
    pub(crate) session: String,
    pub(crate) subagent: bool,
    pub(crate) inbox: Inbox,
    pub(crate) position: Position,
    pub(crate) has_turns: bool,
    /// The highest number in any notice's id.
    pub(crate) last_number: u64,
    /// Taken for a step that has not started.
    pub(crate) claimed: Vec<Taken>,
    /// Cancelled while no notice stood guard, as a shutdown does.
    pub(crate) swept: Vec<Taken>,
    /// The notice that carries the mark.
    pub(crate) carrier: Option<String>,
    /// Notices and goal prompts that were claimed for a step that never started, and that the host
    /// has put back in the queue. They are out of date, and count for nothing until they are removed.
    pub(crate) returned: BTreeSet<String>,
    seed_length: Option<u64>,
    mark: Option<Mark>,
    marked_in_this_turn: bool,
    owed: Owed,
    /// The seq at which each undelivered message first came.
    arrivals: HashMap<String, u64>,
}

impl Ledger {
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            session: header.id.clone(),
            subagent: header.is_subagent(),
            inbox: Inbox::new(header),
            seed_length: header.seed_length,
            ..Self::default()
        }
    }

    /// The last mark, brought up to date with what happened after it.
    pub(crate) fn mark(&self) -> Option<Mark> {
        self.mark.clone().map(|mark| Mark { owed: self.owed, ..mark })
    }

    pub(crate) fn is_marked(&self) -> bool {
        self.mark.is_some()
    }

    /// A turn that a restart cut off is not ours to continue unless it was marked.
    pub(crate) fn owed(&self) -> Owed {
        if self.is_marked() || self.in_turn() { self.owed } else { Owed::Nothing }
    }

    pub(crate) fn in_turn(&self) -> bool {
        self.position != Position::BetweenTurns
    }

    pub(crate) fn arrival(&self, message: &Message) -> u64 {
        self.arrivals.get(&message.id).copied().unwrap_or(0)
    }

    /// Everything in the inbox, notices too, steers first.
    pub(crate) fn pending(&self) -> impl Iterator<Item = (InboxTarget, &Message)> {
        let steers = self.inbox.next_step().iter().map(|each| (InboxTarget::NextStep, each));
        let queue = self.inbox.next_turn().iter().map(|each| (InboxTarget::NextTurn, each));
        steers.chain(queue).filter(|(_, message)| !self.returned.contains(&message.id))
    }

    /// Whether the notice that carries the mark is where it was put.
    pub(crate) fn is_guarded(&self) -> bool {
        let is_in_place = |id: &String| self.inbox.contains(id) && !self.returned.contains(id);
        self.carrier.as_ref().is_some_and(is_in_place)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match &event.body {
            Body::InboxSpliced(splice) => {
                // A host refuses to load a log with a bad splice, so there is no agent to hold.
                let removed = self.inbox.apply(event).unwrap_or_default();
                self.spliced(event.seq, splice, removed);
            }
            Body::TurnStart(_) => self.turn_started(),
            Body::TurnEnd(end) if end.reason.kind == PAUSED_BY_PREDECESSOR => {
                self.turn_ended(TurnOutcome::Refused);
                let latches = [(PAUSE.into(), Latch::Closed)].into();
                self.marked(Mark { latches, owed: Owed::Reply, ..Mark::default() }, None);
            }
            Body::TurnEnd(end) => self.turn_ended(end.reason.outcome()),
            Body::StepStart(_) => self.step_started(),
            Body::StepEnd(_) => self.position = Position::AfterStep,
            // The model read the notice, so nobody was there to hold.
            Body::UserMessage(message) if self.carrier.as_ref() == Some(&message.id) => {
                self.erase();
            }
            Body::AssistantMessage(reply) if self.position == Position::Requesting => {
                self.position = awaiting(reply.message.call_ids().count());
                if self.position == Position::AfterStep && !reply.is_interrupted() {
                    self.owed = Owed::Turn;
                }
            }
            Body::ToolResult(_) => {
                if let Position::Calling(calls) = self.position {
                    self.position = awaiting(calls - 1);
                }
            }
            _ if event.ends_inheritance(self.seed_length) => self.erase(),
            _ => {}
        }
    }

    fn spliced(&mut self, seq: u64, splice: &Splice, removed: Vec<Message>) {
        let unguarded = self.carrier.is_some() && !self.is_guarded();
        for message in removed {
            self.returned.remove(&message.id);
            let is_carrier = self.carrier.as_ref() == Some(&message.id);
            let taken = Taken { target: splice.target, message };
            if !splice.is_canceled() {
                if let Some(mark) = self.mark.as_mut().filter(|_| is_carrier) {
                    mark.guard = false;
                }
                self.claimed.push(taken);
            } else if unguarded && splice.inserted.is_empty() && !is_notice(&taken.message.id) {
                self.swept.push(taken);
            }
        }
        for message @ Message { id, .. } in &splice.inserted {
            self.claimed.retain(|taken| taken.message.id != *id);
            if !is_work(message) && self.arrivals.contains_key(id) {
                self.returned.insert(id.clone());
                continue;
            }
            self.swept.retain(|taken| taken.message.id != *id);
            self.arrivals.entry(id.clone()).or_insert(seq);
            self.last_number = self.last_number.max(notice_number(id).unwrap_or(0));
            if let Some(mark) = Mark::from_id(id, &self.session) {
                self.marked(mark, Some(id));
            }
        }
    }

    fn marked(&mut self, mark: Mark, carrier: Option<&str>) {
        self.erase();
        if !mark.is_empty() {
            self.owed = mark.owed;
            self.mark = Some(mark);
            self.carrier = carrier.map(Into::into);
            self.marked_in_this_turn = true;
        }
    }

    fn erase(&mut self) {
        self.mark = None;
        self.carrier = None;
        self.swept.clear();
    }

    fn turn_started(&mut self) {
        self.owed = self.owed().max(Owed::Wake);
        self.position = Position::BeforeFirstStep;
        self.has_turns = true;
        self.marked_in_this_turn = false;
        self.claimed.clear();
    }

    fn step_started(&mut self) {
        // A hold that lets a step through writes its mark anew. So an older mark is over: it was
        // released, or its holder has been uninstalled.
        if !self.marked_in_this_turn {
            self.erase();
        }
        self.position = Position::Requesting;
        self.owed = Owed::Reply;
        self.claimed.clear();
        self.swept.clear();
        self.arrivals.retain(|id, _| self.inbox.contains(id));
    }

    pub(crate) fn turn_ended(&mut self, outcome: TurnOutcome) {
        use TurnOutcome::{CutOff, Finished, Stopped, StoppedByPlugin};
        let has_stepped = self.position.has_stepped();
        self.position = Position::BetweenTurns;
        if !self.is_marked() || !matches!(outcome, CutOff | Stopped | StoppedByPlugin(_)) {
            self.claimed.clear();
        }
        let is_parked = matches!(outcome, StoppedByPlugin(reason) if reason.starts_with(PARKED));
        if outcome == CutOff || is_parked {
            return;
        }
        if self.mark.as_ref().is_some_and(|mark| !mark.guard) {
            self.swept.clear();
        }
        if outcome == Finished {
            self.owed = Owed::Wake;
            return;
        }
        // Stopped or failed. The host leaves its queue alone then, and gives up the goal.
        self.owed = Owed::Nothing;
        if let Some(mark) = &mut self.mark {
            mark.goal = false;
            // What a holder has shown as waiting stays held, or a shutdown would empty it.
            let by_rule = mark.holders.iter().any(|name| !mark.latches.contains_key(name));
            let by_latch = mark.latches.values().any(|&latch| latch == Latch::Closed);
            if by_latch || (by_rule && has_stepped) {
                self.owed = Owed::Wake;
            }
        }
    }
}

/// Begins the reason of every turn that a hold ends.
pub(crate) const PARKED: &str = "held by ";

/// How dsh-session-pause ended a turn, always after tool results.
const PAUSED_BY_PREDECESSOR: &str = "paused";

fn awaiting(calls: usize) -> Position {
    if calls == 0 { Position::AfterStep } else { Position::Calling(calls) }
}
