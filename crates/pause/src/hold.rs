//! The state machine. Whatever must outlive the process is in the mark; every input edits a copy of
//! it, and [`Hold::settle`] writes the copy if it differs.

mod settle;
mod view;

use std::collections::BTreeSet;

use bridle_session_log::{Body, Event, Header, InboxTarget, TurnOutcome};

use crate::inbox::{is_round_prompt, is_settlement};
use crate::ledger::{Ledger, PARKED};
use crate::mark::{Latch, Mark, Owed, is_notice, plain_notice_id};
use crate::{Action, Input, Surroundings, Verdict};

/// The hold on one session, for any number of named holders.
///
/// Give it the stored events and [`Input::Loaded`]. From then on, give it every new event before
/// the next call to [`handle`](Self::handle) or [`handle_step`](Self::handle_step), including the
/// events that its own actions cause. Streamed chunks, and the content of messages other than
/// their tool calls, may be left out. Send nothing once the host has begun to shut down.
#[derive(Debug, Clone)]
pub struct Hold {
    ledger: Ledger,
    /// The number in the latest notice's id.
    issued: u64,
    /// We cancelled the run, and the host is not idle yet.
    stopping: bool,
    /// The agent waits in place before a step.
    waiting: bool,
    /// The agent is being disposed of or was replaced, so its log must stay as it is.
    closed: bool,
    /// The log has been flushed since the agent last moved.
    saved: bool,
    /// Marked subagents that were not running when the session loaded.
    orphans: BTreeSet<String>,
}

impl Hold {
    /// The hold on a session with no events yet.
    pub fn new(header: &Header) -> Self {
        Self {
            ledger: Ledger::new(header),
            issued: 0,
            stopping: false,
            waiting: false,
            closed: false,
            saved: false,
            orphans: BTreeSet::new(),
        }
    }

    /// Takes the session's next event.
    pub fn handle_event(&mut self, event: &Event) {
        self.ledger.apply(event);
        match &event.body {
            Body::TurnStart(_) | Body::StepStart(_) => self.saved = false,
            Body::TurnEnd(end) => {
                self.waiting = false;
                self.closed |= end.reason.outcome() == TurnOutcome::CutOff;
            }
            _ => {}
        }
    }

    /// Whether the log holds a mark. While it does, send [`Input::Changed`] after new events, and
    /// before the host looks at its inbox at the end of a step.
    pub fn is_marked(&self) -> bool {
        self.ledger.is_marked()
    }

    /// Takes something that happened outside the log.
    pub fn handle(&mut self, input: Input, around: &Surroundings) -> Vec<Action> {
        let mut actions = self.take(input, around);
        if !self.closed {
            let returned = self.ledger.returned.iter().map(|id| Action::Remove { id: id.clone() });
            actions.splice(0..0, returned);
        }
        actions
    }

    fn take(&mut self, input: Input, around: &Surroundings) -> Vec<Action> {
        // An agent that is idle has no open turn, even if the host failed to log its end.
        if !around.running && !self.stopping && self.ledger.in_turn() {
            self.ledger.turn_ended(TurnOutcome::Stopped);
        }
        self.stopping &= around.running;
        let mut mark = self.draft();
        match input {
            Input::Loaded => return self.loaded(&mark, around),
            Input::RunStarting => return self.run_starting(mark, around),
            Input::Revived => return self.revived(mark),
            Input::Retire => {
                self.closed = true;
                return self.write(Mark::default());
            }
            Input::Flushed => {
                self.saved = self.is_still(around);
                return Vec::new();
            }
            Input::Changed => {}
            Input::Request { holder } => {
                self.closed = false;
                mark.latches.entry(holder).or_insert(Latch::Closing);
            }
            Input::Withdraw { .. } if !self.is_marked() => {}
            Input::Withdraw { holder } => {
                mark.latches.remove(&holder);
                // The name stays until the work is under way, as the mark's reason to exist.
                mark.holders.insert(holder);
                forget_absent(&mut mark, around);
            }
            Input::Inherit { armed, latched } => {
                self.closed = false;
                mark.latches = armed.into_iter().map(|name| (name, Latch::Armed)).collect();
                mark.latches.extend(latched.into_iter().map(|name| (name, Latch::Closed)));
            }
            Input::DropTask if holders(&mark, around).is_empty() => return Vec::new(),
            Input::DropTask => {
                close_latches(&mut mark);
                mark.owed = mark.owed.min(Owed::Wake);
                mark.goal = false;
                mark.subagents.clear();
                self.orphans.clear();
            }
            Input::SubagentFinished { id } => {
                mark.subagents.remove(&id);
                self.orphans.remove(&id);
            }
        }
        if self.closed { Vec::new() } else { self.settle(mark, around) }
    }

    /// Decides on the step that the host proposes, once it has claimed the step's messages.
    ///
    /// A caller may leave this call out, and take the [`view`](Self::view) to be the default, while
    /// the log is not [marked](Self::is_marked), nobody is [holding](Surroundings::holding) and no
    /// [notice](crate::is_notice) is claimed. The step would pass with no action.
    pub fn handle_step(&mut self, around: &Surroundings) -> (Verdict, Vec<Action>) {
        let mut mark = self.draft();
        let claimed = &self.ledger.claimed;
        let notices = claimed.iter().filter(|taken| is_notice(&taken.message.id)).count();
        if notices > 0 && notices == claimed.len() && mark.owed != Owed::Reply {
            return (Verdict::Skip, Vec::new());
        }
        self.waiting = false;
        if !holders(&mark, around).is_empty() {
            if !self.waits_in_place(around) {
                return (Verdict::Park, self.park(mark, around));
            }
            self.waiting = true;
            close_latches(&mut mark);
            return (Verdict::Wait, self.settle(mark, around));
        }
        if !self.is_marked() && notices == 0 {
            return (Verdict::Pass, Vec::new());
        }
        let order = self.ledger.claimed_in_order();
        let released_by = mark.holders.clone();
        (Verdict::Resume { order, released_by }, self.admit(mark, around))
    }

    fn draft(&self) -> Mark {
        self.ledger.mark().unwrap_or(Mark { owed: self.ledger.owed(), ..Mark::default() })
    }

    fn waits_in_place(&self, around: &Surroundings) -> bool {
        self.ledger.subagent || around.waits_in_place
    }

    /// Undoes what the shutdown did to the inbox.
    fn loaded(&mut self, mark: &Mark, around: &Surroundings) -> Vec<Action> {
        self.closed = false;
        self.saved = !around.running;
        if !self.is_marked() || around.running {
            return Vec::new();
        }
        self.orphans.clone_from(&mark.subagents);
        self.orphans.retain(|id| around.subagents.iter().all(|running| running.id != *id));
        // The host reports these as stopped, but they will go on.
        let mut actions = self.ledger.remove_pending(|each| is_settlement(each, &self.orphans));
        actions.extend(self.ledger.put_back(true, |each| !is_settlement(each, &self.orphans)));
        let mark = Mark { guard: !self.waits_in_place(around), ..mark.clone() };
        if !actions.is_empty() || self.differs(&mark) {
            actions.extend(self.write(mark));
        }
        actions
    }

    fn run_starting(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.closed = false;
        self.stopping = false;
        if holders(&mark, around).is_empty() || self.waits_in_place(around) {
            let shields = self.is_marked() && self.ledger.shields_queue();
            return shields.then(|| self.shield()).into_iter().collect();
        }
        mark.owed = mark.owed.max(Owed::Wake);
        // Hosts hide a session until it has a turn, so its first prompt is parked at the step.
        if self.ledger.has_turns { self.park(mark, around) } else { self.settle(mark, around) }
    }

    /// The message that woke the subagent is ours, and gives way to the step that was cut off.
    fn revived(&mut self, mut mark: Mark) -> Vec<Action> {
        let pending = self.ledger.pending().map(|(_, message)| message);
        let newest = pending.max_by_key(|message| self.ledger.arrival(message));
        let mut actions = self.ledger.remove_pending(|message| Some(message) == newest);
        // With no mark it was cut off in the middle of a step.
        if !self.is_marked() {
            mark.holders.insert(crate::PAUSE.into());
            mark.owed = Owed::Reply;
        }
        let shields = mark.owed >= Owed::Turn;
        actions.extend(self.write(mark));
        actions.extend(shields.then(|| self.shield()));
        actions
    }

    /// A notice at the head of the queue stands in for the turn's prompt.
    fn shield(&mut self) -> Action {
        Action::Plant { target: InboxTarget::NextTurn, id: plain_notice_id(self.next_number()) }
    }

    fn park(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.stopping = true;
        close_latches(&mut mark);
        // Someone has sent new work since those holders were uninstalled.
        if !self.ledger.in_turn() {
            forget_absent(&mut mark, around);
        }
        let names = Vec::from_iter(holders(&mark, around)).join("+");
        let mut actions = self.ledger.remove_pending(is_round_prompt);
        actions.extend(self.settle(mark, around));
        actions.push(Action::Cancel { reason: format!("{PARKED}{names}") });
        if !actions.contains(&Action::Flush) {
            actions.push(Action::Flush);
        }
        actions
    }

    fn admit(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        let mut actions = self.restart_helpers(&mark, around);
        forget_absent(&mut mark, around);
        // With no latch left, the mark stays until the step starts, which covers a crash till then.
        if !mark.latches.is_empty() {
            mark.latches.values_mut().for_each(|latch| *latch = Latch::Closing);
            mark.holders = mark.latches.keys().cloned().collect();
            mark.guard = false;
            actions.extend(self.write(mark));
        }
        actions
    }

    /// Lets the goal and the subagents go on.
    fn restart_helpers(&mut self, mark: &Mark, around: &Surroundings) -> Vec<Action> {
        let orphans = std::mem::take(&mut self.orphans).into_iter();
        let rearm = (mark.goal && !around.goal_armed).then_some(Action::RearmGoal);
        orphans.map(|id| Action::Revive { id }).chain(rearm).collect()
    }

    fn next_number(&mut self) -> u64 {
        self.issued = self.issued.max(self.ledger.last_number) + 1;
        self.issued
    }
}

/// Who holds now.
fn holders(mark: &Mark, around: &Surroundings) -> BTreeSet<String> {
    let latched = mark.latches.iter().filter(|(_, latch)| **latch != Latch::Armed);
    let latched = latched.map(|(name, _)| name).filter(|name| around.installed.contains(*name));
    latched.chain(&around.holding).cloned().collect()
}

fn close_latches(mark: &mut Mark) {
    for latch in mark.latches.values_mut().filter(|latch| **latch == Latch::Closing) {
        *latch = Latch::Closed;
    }
}

fn forget_absent(mark: &mut Mark, around: &Surroundings) {
    mark.latches.retain(|name, _| around.installed.contains(name));
    mark.holders.retain(|name| around.installed.contains(name));
}
