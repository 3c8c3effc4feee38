//! The state machine. Whatever must outlive the process is in the mark; every input edits a copy of
//! it, and [`Hold::reconcile`] writes the copy if it differs.

mod custody;
mod interrupted;
mod reconcile;
mod state;
mod steps;
mod view;

use std::collections::BTreeSet;

use bridle_session_log::{Body, Event, Header, TurnOutcome};

use crate::inbox::{is_round_prompt, reports_end_of};
use crate::log_state::LogState;
use crate::mark::{Latch, Mark, Owed, is_guard, is_notice};
use crate::{Action, Input, OUTAGE, PAUSE, Surroundings};

/// The hold on one session, for any number of named holders, and the custody of its messages.
///
/// The crate's documentation gives the order of the calls.
#[derive(Debug, Clone)]
pub struct Hold {
    log: LogState,
    /// The number in the latest notice's id.
    issued: u64,
    run: Run,
    /// The notice that the agent was last woken with, until it runs.
    wake_id: Option<String>,
    /// The log has been flushed since the agent last moved.
    is_saved: bool,
    /// No further try follows the outage, so the agent ends its turn instead of waiting in it.
    is_out_of_tries: bool,
    /// The subagents that the mark names and that a restart ended. They are revived with the session.
    orphans: BTreeSet<String>,
    /// The subagents that a restart ended while nobody held. They go on only if a person resumes.
    cut_off_subagents: BTreeSet<String>,
    /// The subagents that the person has stopped with their task, until the next step.
    stopped_subagents: BTreeSet<String>,
}

/// What is happening to the agent that its log does not show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Run {
    Normal,
    /// We have cancelled its turn, and the host does not call it idle yet.
    Stopping,
    /// It waits in place, before a step or a retry.
    Waiting,
    /// It is being disposed of, or was replaced.
    Closed,
}

impl Hold {
    /// The hold on a session with no events yet.
    pub fn new(header: &Header) -> Self {
        let log = LogState::new(header);
        let (orphans, cut_off_subagents, stopped_subagents) = Default::default();
        Self {
            log,
            issued: 0,
            run: Run::Normal,
            wake_id: None,
            is_saved: false,
            is_out_of_tries: false,
            orphans,
            cut_off_subagents,
            stopped_subagents,
        }
    }

    /// Takes the session's next event.
    pub fn handle_event(&mut self, event: &Event) {
        self.log.apply(event);
        match &event.body {
            Body::TurnStart(_) => self.is_saved = false,
            Body::StepStart(_) => {
                self.is_saved = false;
                self.cut_off_subagents.clear();
                self.stopped_subagents.clear();
            }
            Body::TurnEnd(end) if end.reason.outcome() == TurnOutcome::CutOff => {
                self.run = Run::Closed;
            }
            Body::TurnEnd(_) if self.run == Run::Waiting => self.run = Run::Normal,
            _ => {}
        }
    }

    /// Whether the log holds a mark.
    pub fn is_marked(&self) -> bool {
        self.log.is_marked()
    }

    /// Whether messages are being kept through a shutdown. With no mark, no guard and nobody
    /// [holding](Surroundings::holding), the [`view`](Self::view) is the default.
    pub fn is_guarded(&self) -> bool {
        self.log.is_guarded()
    }

    /// Takes something that happened outside the log.
    pub fn handle(&mut self, input: Input, around: &Surroundings) -> Vec<Action> {
        let mut actions = self.catch_up(&input, around);
        actions.extend(self.take(input, around));
        if self.run != Run::Closed {
            let returned = self.log.returned.iter().map(|id| Action::Remove { id: id.clone() });
            actions.splice(0..0, returned);
        }
        actions
    }

    /// Corrects what the log says of the agent's run, where the surroundings show that it is over.
    fn catch_up(&mut self, input: &Input, around: &Surroundings) -> Vec<Action> {
        let mut actions = Vec::new();
        // An agent that is idle has no open turn, even if the host failed to log its end.
        if !around.running && self.run != Run::Stopping && self.log.in_turn() {
            self.log.stopped_without_end();
            if *input != Input::Loaded && !self.is_marked() {
                actions = self.note_stop(around);
            }
        }
        if !around.running && matches!(self.run, Run::Stopping | Run::Waiting) {
            self.run = Run::Normal;
        }
        self.wake_id.take_if(|_| around.running);
        self.cut_off_subagents.retain(|id| around.subagents.iter().all(|each| each.id != *id));
        actions
    }

    fn take(&mut self, input: Input, around: &Surroundings) -> Vec<Action> {
        let mut mark = self.draft();
        let mut actions = Vec::new();
        match input {
            Input::Loaded => return self.loaded(mark, around),
            Input::RunStarting => return self.run_starting(mark, around),
            Input::Revived => return self.revived(mark),
            Input::Closing => return self.closing(mark, around),
            Input::Retire => {
                actions = self.note_end(around);
                self.run = Run::Closed;
                let erasure = self.is_marked().then(|| self.write(&Mark::default()));
                actions.extend(erasure.into_iter().flatten());
                return actions;
            }
            Input::Flushed => {
                self.is_saved = self.is_still(around);
                return Vec::new();
            }
            Input::Changed => {}
            Input::Request { holder } => {
                self.reopen();
                mark.latches.entry(holder).or_insert(Latch::Closing);
            }
            Input::Withdraw { .. } if !self.is_marked() => {}
            Input::Withdraw { holder } => release(&mut mark, holder, around),
            Input::Resume { holder } => {
                if holder == PAUSE {
                    mark.outage = None;
                    actions = self.adopt_interrupted(&mut mark, around);
                }
                if self.has_messages(around) && !around.running {
                    mark.owed = mark.owed.max(Owed::Wake);
                } else if !self.is_marked() && mark.is_empty() {
                    return self.reconcile(mark, around);
                }
                release(&mut mark, holder, around);
                actions.extend(self.unstall(&mark));
            }
            Input::Failed { outage } => {
                actions = self.adopt_interrupted(&mut mark, around);
                mark.outage = Some(outage);
                self.is_out_of_tries = false;
            }
            Input::StopWaiting => {
                self.is_out_of_tries = true;
                if self.run == Run::Waiting && !self.waits_in_place(around) {
                    return self.park(mark, around);
                }
            }
            Input::Inherit { armed, latched } => {
                self.reopen();
                mark.latches = armed.into_iter().map(|name| (name, Latch::Armed)).collect();
                mark.latches.extend(latched.into_iter().map(|name| (name, Latch::Closed)));
            }
            Input::StopTask => {
                self.stopped_subagents.extend(around.subagents.iter().map(|each| each.id.clone()));
                return self.take(Input::DropTask, around);
            }
            Input::DropTask => {
                if self.is_interrupted(&mark, around) {
                    actions = self.note_stop(around);
                }
                if holders(&mark, around).is_empty() && !self.log.is_stalled {
                    return actions;
                }
                close_latches(&mut mark);
                mark.outage = None;
                // With no holder left to wait for, the queue stays where it is, as after any Stop.
                let is_held = !holders(&mark, around).is_empty() && !self.log.is_stalled;
                let left = if is_held { Owed::Wake } else { Owed::Nothing };
                mark.owed = mark.owed.min(left);
                mark.goal = false;
                mark.subagents.clear();
                self.orphans.clear();
            }
            Input::SubagentFinished { id } => {
                mark.subagents.remove(&id);
                self.orphans.remove(&id);
            }
        }
        actions.extend(self.reconcile(mark, around));
        actions
    }

    /// A copy of the mark to edit, or an empty one if the log has none.
    fn draft(&self) -> Mark {
        self.log.mark().unwrap_or(Mark { owed: self.log.owed(), ..Mark::default() })
    }

    fn reopen(&mut self) {
        if self.run == Run::Closed {
            self.run = Run::Normal;
        }
    }

    /// Lets work that failed before its first step be tried again. Writing the mark anew is what
    /// records that in the log, even though the mark is unchanged.
    fn unstall(&mut self, mark: &Mark) -> Vec<Action> {
        let was_stalled = std::mem::take(&mut self.log.is_stalled);
        if was_stalled { self.write(mark).into() } else { Vec::new() }
    }

    /// Puts back the messages that the shutdown dropped, and tells the model which commands it killed.
    fn loaded(&mut self, mut mark: Mark, around: &Surroundings) -> Vec<Action> {
        self.run = Run::Normal;
        self.is_saved = !around.running;
        if around.running {
            return Vec::new();
        }
        self.orphans.clone_from(&mark.subagents);
        self.orphans.retain(|id| around.subagents.iter().all(|running| running.id != *id));
        self.cut_off_subagents = &self.log.subagents - &mark.subagents;
        let mut actions = self.log.remove_pending(|each| {
            let is_leftover = is_notice(&each.id) && !is_guard(&each.id);
            let is_stale_round = is_round_prompt(each) && !around.goal_armed;
            is_leftover || is_stale_round || reports_end_of(each, &self.orphans)
        });
        actions.extend(self.put_back(around));
        if !self.waits_in_place(around) {
            actions.extend(self.guard(around));
        }
        let is_unknown = |id: &String, _: &mut String| around.jobs.iter().all(|job| job.id != *id);
        let commands: Vec<_> = mark.jobs.extract_if(.., is_unknown).map(|(_, it)| it).collect();
        if !commands.is_empty() {
            let id = format!("dsh-bridle-lost-jobs:{}", self.next_number());
            actions.push(Action::ReportLostJobs { id, commands });
            actions.extend(self.write(&mark));
        }
        actions
    }

    /// Writes the mark and the guard while the log is still open. Nothing may be started, since the
    /// host is about to stop every agent.
    fn closing(&mut self, mark: Mark, around: &Surroundings) -> Vec<Action> {
        if self.run == Run::Closed {
            return Vec::new();
        }
        let is_draining = self.state(&mark, around) == state::State::Draining;
        let mut actions = if is_draining { self.reconcile(mark, around) } else { Vec::new() };
        actions.retain(|action| *action != Action::Flush);
        actions.extend(self.guard(around));
        self.run = Run::Closed;
        actions
    }

    fn restart_goal_and_subagents(&mut self, mark: &Mark, around: &Surroundings) -> Vec<Action> {
        let orphans = std::mem::take(&mut self.orphans).into_iter();
        let rearm = (mark.goal && !around.goal_armed).then_some(Action::RearmGoal);
        orphans.map(|id| Action::Revive { id }).chain(rearm).collect()
    }

    fn next_number(&mut self) -> u64 {
        self.issued = self.issued.max(self.log.last_number) + 1;
        self.issued
    }
}

/// Who holds now.
fn holders(mark: &Mark, around: &Surroundings) -> BTreeSet<String> {
    let latched = mark.latches.iter().filter(|(_, latch)| **latch != Latch::Armed);
    let latched = latched.map(|(name, _)| name).filter(|name| around.installed.contains(*name));
    let outage = around.installed.get(OUTAGE).filter(|_| mark.outage.is_some());
    latched.chain(outage).chain(&around.holding).cloned().collect()
}

fn release(mark: &mut Mark, holder: String, around: &Surroundings) {
    mark.latches.remove(&holder);
    mark.outage.take_if(|_| holder == OUTAGE);
    // A mark that names no holder counts as erased. This one must last until the work has started
    // again, so the released holder's name stays in it.
    mark.holders.insert(holder);
    forget_absent(mark, around);
}

fn close_latches(mark: &mut Mark) {
    for latch in mark.latches.values_mut().filter(|latch| **latch == Latch::Closing) {
        *latch = Latch::Closed;
    }
}

fn forget_absent(mark: &mut Mark, around: &Surroundings) {
    mark.latches.retain(|name, _| around.installed.contains(name));
    mark.holders.retain(|name| around.installed.contains(name));
    mark.outage.take_if(|_| !around.installed.contains(OUTAGE));
}
