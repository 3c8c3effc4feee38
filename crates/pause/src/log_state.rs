//! What a session's log says about its hold. A pure fold: it decides nothing.

use std::collections::{BTreeSet, HashMap, HashSet};

use bridle_session_log::{
    Body, EndReason, Event, Header, InboxTarget, Message, Splice, TurnOutcome, Undelivered,
};

use crate::inbox::{is_round_prompt, is_work};
use crate::mark::{Latch, Mark, Note, Notice, Owed, is_guard, notice_number};
use crate::{OUTAGE, PAUSE};

/// Begins the reason of every turn that a hold ends.
pub(crate) const PARKED: &str = "held by ";

/// How dsh-session-pause ended a turn, always after tool results.
const PAUSED_BY_PREDECESSOR: &str = "paused";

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
    pub(crate) fn has_stepped(self) -> bool {
        !matches!(self, Self::BetweenTurns | Self::BeforeFirstStep)
    }

    fn awaiting(calls: usize) -> Self {
        if calls == 0 { Self::AfterStep } else { Self::Calling(calls) }
    }
}

/// How the latest turn ended, as far as a hold cares.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It is still open, a hold parked it, or the host went down.
    #[default]
    Unfinished,
    /// A person or another plugin stopped it.
    Stopped,
    /// It failed, in the host's words.
    Failed(String),
    /// It finished, or a plugin refused its step.
    Over,
}

impl Ending {
    fn of(reason: &EndReason) -> Self {
        match reason.outcome() {
            TurnOutcome::CutOff => Self::Unfinished,
            TurnOutcome::StoppedByPlugin(words) if words.starts_with(PARKED) => Self::Unfinished,
            TurnOutcome::Stopped | TurnOutcome::StoppedByPlugin(_) => Self::Stopped,
            TurnOutcome::Failed => Self::Failed(reason.error_message().unwrap_or("error").into()),
            _ => Self::Over,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct LogState {
    pub(crate) session: String,
    pub(crate) subagent: bool,
    pub(crate) messages: Undelivered,
    pub(crate) position: Position,
    pub(crate) ending: Ending,
    pub(crate) has_turns: bool,
    /// The marked work was woken, and failed before its first step.
    pub(crate) is_stalled: bool,
    /// The mark here differs from the one in the log in a way that a replay would not find.
    pub(crate) is_mark_stale: bool,
    /// The highest number in any notice's id.
    pub(crate) last_number: u64,
    /// Notices and goal prompts that were claimed for a step that never started, and that the host
    /// has put back in the queue. They are out of date, and count for nothing until they are removed.
    pub(crate) returned: BTreeSet<String>,
    /// The steers that were claimed for such a step, and that the host has put in the queue too. There
    /// they would wait for the end of the task, and a newer steer would pass them.
    pub(crate) queued_steers: HashSet<String>,
    /// The messages that were in the inbox while it had a guard or the session was held. Stop does
    /// not take these back.
    pub(crate) kept: HashSet<String>,
    /// The seq at which the host went down in the middle of a task that had no mark. The next step
    /// clears it.
    pub(crate) cut_off: Option<u64>,
    /// Whether a goal's round is what the model was last asked for.
    pub(crate) is_goal_round: bool,
    /// The background subagents that were at work, by the latest note.
    pub(crate) subagents: BTreeSet<String>,
    seed_length: Option<u64>,
    mark: Option<Mark>,
    marked_in_this_turn: bool,
    owed: Owed,
    /// The seq at which each undelivered message first came.
    arrivals: HashMap<String, u64>,
}

impl LogState {
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            session: header.id.clone(),
            subagent: header.is_subagent(),
            messages: Undelivered::new(header),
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

    /// A turn that a restart cut off is continued only if a mark says so.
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
        let inbox = self.messages.inbox();
        let steers = inbox.next_step().iter().map(|each| (InboxTarget::NextStep, each));
        let queue = inbox.next_turn().iter().map(|each| (InboxTarget::NextTurn, each));
        steers.chain(queue).filter(|(_, message)| !self.returned.contains(&message.id))
    }

    pub(crate) fn is_guarded(&self) -> bool {
        self.messages.inbox().next_step().iter().any(|message| is_guard(&message.id))
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if let Body::InboxSpliced(splice) = &event.body {
            self.find_queued_steers(splice);
        }
        for message in self.messages.apply(event) {
            self.returned.remove(&message.id);
            self.queued_steers.remove(&message.id);
        }
        match &event.body {
            Body::InboxSpliced(splice) => self.spliced(event.seq, splice),
            Body::TurnStart(_) => self.turn_started(),
            Body::TurnEnd(end) if end.reason.kind == PAUSED_BY_PREDECESSOR => {
                self.turn_ended(Ending::Over);
                let latches = [(PAUSE.into(), Latch::Closed)].into();
                self.marked(Mark { latches, owed: Owed::Reply, ..Mark::default() });
            }
            Body::TurnEnd(end) if end.reason.outcome() == TurnOutcome::Finished => {
                (self.position, self.ending) = (Position::BetweenTurns, Ending::Over);
                self.owed = Owed::Wake;
            }
            Body::TurnEnd(end) => {
                if end.reason.outcome() == TurnOutcome::CutOff && self.is_in_unmarked_task() {
                    self.cut_off = Some(event.seq);
                }
                self.turn_ended(Ending::of(&end.reason));
            }
            Body::StepStart(_) => self.step_started(),
            Body::StepEnd(_) => self.position = Position::AfterStep,
            // The guard reaches the model only if our plugins were removed, which ends any hold.
            Body::UserMessage(message) if is_guard(&message.id) => self.marked(Mark::default()),
            Body::UserMessage(message) => self.delivered(message),
            Body::AssistantMessage(reply) if self.position == Position::Requesting => {
                self.position = Position::awaiting(reply.message.call_ids().count());
                if self.position == Position::AfterStep && !reply.is_interrupted() {
                    self.owed = Owed::Turn;
                }
            }
            Body::ToolResult(_) => {
                if let Position::Calling(calls) = self.position {
                    self.position = Position::awaiting(calls - 1);
                }
            }
            _ if event.ends_inheritance(self.seed_length) => {
                self.marked(Mark::default());
                self.kept.clear();
                self.subagents.clear();
                self.cut_off = None;
                self.ending = Ending::Over;
            }
            _ => {}
        }
    }

    /// It must see the edit first: once that is applied, the steers no longer count as claimed.
    fn find_queued_steers(&mut self, splice: &Splice) {
        let queued = splice.inserted.iter().filter(|_| splice.target == InboxTarget::NextTurn);
        let steers = queued.filter(|message| {
            let mut claimed = self.messages.claimed().iter();
            claimed.any(|it| it.target == InboxTarget::NextStep && it.message.id == message.id)
        });
        self.queued_steers.extend(steers.map(|message| message.id.clone()));
    }

    /// A turn whose prompt is not in the history yet has not begun its task: the prompt is put back.
    fn is_in_unmarked_task(&self) -> bool {
        let mut claimed = self.messages.claimed().iter();
        let has_begun =
            !claimed.any(|it| it.target == InboxTarget::NextTurn && is_work(&it.message));
        self.in_turn() && self.owed == Owed::Reply && has_begun && !self.is_marked()
    }

    fn delivered(&mut self, message: &Message) {
        if is_round_prompt(message) || message.is_human() {
            self.is_goal_round = is_round_prompt(message);
        }
        if let Some(id) = message.source.ended_subagent() {
            self.subagents.remove(id);
        }
    }

    fn noted(&mut self, note: Note) {
        self.subagents = note.subagents;
        if note.stopped {
            self.cut_off = None;
            self.owed = if self.is_marked() { self.owed } else { Owed::Nothing };
        }
    }

    fn spliced(&mut self, seq: u64, splice: &Splice) {
        let mut keeps_all = false;
        for message @ Message { id, .. } in &splice.inserted {
            if !is_work(message) && self.arrivals.contains_key(id) {
                self.returned.extend(self.messages.inbox().contains(id).then(|| id.clone()));
                continue;
            }
            self.arrivals.entry(id.clone()).or_insert(seq);
            self.last_number = self.last_number.max(notice_number(id).unwrap_or(0));
            if let Some(notice) = Notice::of(id) {
                keeps_all = true;
                notice.into_mark(&self.session).into_iter().for_each(|mark| self.marked(mark));
            }
            Note::of(id).into_iter().for_each(|note| self.noted(note));
            if self.is_held() || self.is_guarded() {
                self.kept.insert(id.clone());
            }
        }
        if keeps_all && (self.is_held() || self.is_guarded()) {
            // What a turn that has ended had claimed was either put back then, or given up.
            let is_open = self.ending == Ending::Unfinished;
            let claimed = self.messages.claimed().iter().filter(|_| is_open).map(|it| &it.message);
            let all = self.pending().map(|(_, message)| message).chain(claimed);
            let ids: Vec<_> = all.map(|message| message.id.clone()).collect();
            self.kept.extend(ids);
        }
    }

    /// A mark that only arms a pause holds nothing yet.
    fn is_held(&self) -> bool {
        self.mark.as_ref().is_some_and(|mark| !mark.holders.is_empty())
    }

    fn marked(&mut self, mark: Mark) {
        self.is_stalled = false;
        self.is_mark_stale = false;
        if !mark.is_empty() {
            self.owed = mark.owed;
            self.marked_in_this_turn = true;
        }
        self.mark = Some(mark).filter(|mark| !mark.is_empty());
    }

    fn turn_started(&mut self) {
        self.owed = self.owed().max(Owed::Wake);
        self.position = Position::BeforeFirstStep;
        self.ending = Ending::Unfinished;
        self.has_turns = true;
        self.is_stalled = false;
        self.marked_in_this_turn = false;
    }

    fn step_started(&mut self) {
        // A hold that lets a step through writes its mark anew. So an older mark is over: it was
        // released, or its holder has been uninstalled.
        if !self.marked_in_this_turn {
            self.mark = None;
        }
        self.position = Position::Requesting;
        self.owed = Owed::Reply;
        self.cut_off = None;
        let (inbox, claimed) = (self.messages.inbox(), self.messages.claimed());
        let is_undelivered =
            |id: &String| inbox.contains(id) || claimed.iter().any(|it| it.message.id == *id);
        self.arrivals.retain(|id, _| is_undelivered(id));
        self.kept.retain(is_undelivered);
    }

    /// DSH 0.1.0 logs no end for a turn that is stopped in mid-request. After a restart that
    /// would read as a turn to continue, unless the mark is written anew.
    pub(crate) fn stopped_without_end(&mut self) {
        self.turn_ended(Ending::Stopped);
        self.is_mark_stale = self.is_marked();
    }

    /// For every end but that of a turn that finished.
    fn turn_ended(&mut self, ending: Ending) {
        let has_stepped = self.position.has_stepped();
        self.position = Position::BetweenTurns;
        self.is_stalled = self.is_held() && !has_stepped && matches!(ending, Ending::Failed(_));
        self.ending = ending;
        if self.ending == Ending::Unfinished || self.is_stalled {
            return;
        }
        // Stopped or failed. The host leaves its queue alone then, and gives up the goal.
        self.owed = Owed::Nothing;
        if let Some(mark) = &mut self.mark {
            mark.goal = false;
            self.is_mark_stale |= mark.outage.take().is_some();
            // What a holder has shown as waiting still goes on when the hold ends.
            let by_rule =
                mark.holders.iter().any(|it| it != OUTAGE && !mark.latches.contains_key(it));
            let by_latch = mark.latches.values().any(|&latch| latch == Latch::Closed);
            if by_latch || (by_rule && has_stepped) {
                self.owed = Owed::Wake;
            }
        }
    }
}
