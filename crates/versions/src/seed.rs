//! Builds the events that a new session starts with.

use bridle_session_log::{Body, Event, InboxTarget, Message, Setting};
use serde::Serialize;

use crate::Transcript;
use crate::titles::plain_title;
use crate::transcript::Entry;

/// The first events of a new session: a prefix of the old log, unchanged, then a few more.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Seed {
    /// How many of the old log's events to keep.
    pub keep: u64,
    /// The events that follow them. They close the open turn, empty the inbox, and bring the
    /// title and the modes up to date.
    pub append: Vec<Event>,
}

pub(crate) struct SeedBuilder<'a> {
    history: &'a Transcript,
    time: i64,
    seed: Seed,
}

impl<'a> SeedBuilder<'a> {
    pub(crate) fn new(history: &'a Transcript, keep: u64, time: i64) -> Self {
        Self { history, time, seed: Seed { keep, append: Vec::new() } }
    }

    /// Ends the step of `original` with `message` as its reply.
    pub(crate) fn reply(&mut self, original: &Entry, message: &Message) {
        let (format, step) = (self.history.header.version, (original.turn, original.step));
        self.seed.append.push(Event::reply(format, self.next_seq(), self.time, step, message));
        self.end_step(original);
    }

    pub(crate) fn end_step(&mut self, reply: &Entry) {
        self.push(Body::step_ended(reply.turn, reply.step));
    }

    pub(crate) fn end_turn(&mut self, turn: u32) {
        self.push(Body::turn_completed(turn));
    }

    /// Empties the queue. A prompt is queued before its turn starts, so the kept events would leave
    /// it waiting to run again.
    pub(crate) fn empty_inbox(&mut self) {
        for target in [InboxTarget::NextTurn, InboxTarget::NextStep] {
            let count = self.history.pending_count(target, self.seed.keep);
            if count > 0 {
                self.push(Body::list_emptied(target, count));
            }
        }
    }

    /// Adds the present version's settings. They go in the seed so that the permission mode applies
    /// from the session's first moment.
    ///
    /// The session's place, its worktree, is among them, because a host may delete a worktree and
    /// its files once every session that names it is archived.
    pub(crate) fn finish_with_settings_of(mut self, present: &Transcript) -> Seed {
        use Setting::{Permission, Place, PlanMode, Team};
        // The approval of a plan may be among the dropped turns, and then the plan is to be made again.
        let plan_mode = (!present.settings.was_plan_approved()).then_some(PlanMode);
        for setting in [Permission, Place, Team].into_iter().chain(plan_mode) {
            for body in self.history.settings.catch_up(self.seed.keep, setting, &present.settings) {
                self.push(body);
            }
        }
        self.finish_with_title_of(present)
    }

    pub(crate) fn finish_with_title_of(mut self, present: &Transcript) -> Seed {
        let title = present.settings.title(present.length).map(plain_title);
        if let Some(title) =
            title.filter(|&it| Some(it) != self.history.settings.title(self.seed.keep))
        {
            self.push(Body::renamed(title));
        }
        self.seed
    }

    fn push(&mut self, body: Body) {
        self.seed.append.push(Event::new(self.next_seq(), self.time, body));
    }

    fn next_seq(&self) -> u64 {
        self.seed.keep + self.seed.append.len() as u64
    }
}
