//! What a person would expect of a host, kept with no help from the hold.

use std::collections::BTreeSet;

use bridle_pause::{Input, PauseState, Phase};
use bridle_session_log::InboxTarget::{self, NextStep, NextTurn};

use crate::host::{Host, Stage, subagent};

const OURS: &str = "dsh-bridle-test:";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Op {
    Pause,
    Resume,
    Window(bool),
    Compact(bool),
    Queue { long: bool, ours: bool },
    Steer,
    Remove(usize),
    SetGoal,
    StartSubagent,
    EndSubagent,
    Retry,
    Outage(u16),
    TryAgain,
    Tick,
    Stop,
    Fail,
    ShutDown,
    Crash,
}

pub(crate) const SETBACKS: [Op; 4] = [Op::Stop, Op::Fail, Op::ShutDown, Op::Crash];

#[derive(Clone, Default)]
pub(crate) struct Model {
    pub(crate) host: Host,
    paused: bool,
    window: bool,
    /// Steps admitted since the pause was asked for, or since the agent last went idle.
    steps_since_pause: u32,
    count: u32,
    /// Sent, and not taken back by the person.
    promised: BTreeSet<String>,
    /// Shown as waiting at some time. Stop may take back only a prompt that never was.
    shown: BTreeSet<String>,
    removed: BTreeSet<String>,
    /// In the order that they were sent.
    steers: Vec<String>,
    /// What was parked at a restart, and must go on when the hold ends.
    is_goal_owed: bool,
    subagents_owed: BTreeSet<String>,
}

impl Model {
    pub(crate) fn apply(&mut self, op: Op) {
        let (stage, state) = (self.host.stage, PauseState::of(&self.host.view()));
        self.act(op);
        self.host.stir();
        self.host.progress();
        self.host.step_subagents();
        self.host.progress();

        let now = PauseState::of(&self.host.view());
        if stage == Stage::Proposing && self.host.stage == Stage::Admitted {
            assert!(!self.window, "a step started inside the window");
            assert!(!self.paused || state == PauseState::Armed, "a step started while paused");
            self.steps_since_pause += u32::from(self.paused);
            assert!(self.steps_since_pause <= 1, "an armed pause let two steps through");
        }
        if now == PauseState::Armed && (self.host.stage == Stage::Idle || SETBACKS.contains(&op)) {
            self.steps_since_pause = 0;
        }
        if state == PauseState::Paused && op != Op::Resume {
            assert_eq!(now, PauseState::Paused);
        }
        assert_eq!(!matches!(now, PauseState::Off | PauseState::Waiting), self.paused);
        self.check();
    }

    fn act(&mut self, op: Op) {
        let host = &mut self.host;
        self.count += 1;
        match op {
            Op::Pause => {
                host.pause();
                self.paused = true;
            }
            Op::Resume => {
                host.resume();
                (self.paused, self.steps_since_pause) = (false, 0);
            }
            Op::Window(holds) => {
                self.window = holds;
                host.set_window(holds);
            }
            Op::Compact(compacts) => host.set_compacting(compacts),
            Op::Queue { long, ours } => {
                let (start, end) = (if ours { OURS } else { "" }, if long { "!" } else { "" });
                self.send(NextTurn, format!("{start}{}{end}", self.count));
            }
            Op::Steer => {
                self.steers.push(self.count.to_string());
                self.send(NextStep, self.count.to_string());
            }
            Op::Remove(nth) => {
                let mut typed = host.pending().into_iter().filter(|id| self.promised.contains(id));
                if let Some(id) = typed.nth(nth) {
                    host.remove(&id);
                    self.promised.remove(&id);
                    self.removed.insert(id);
                }
            }
            Op::SetGoal => {
                host.around.goal_armed = true;
                // A session's first goal opens its first turn at once.
                if host.log.iter().all(|event| event.kind() != "turn/start") {
                    host.tick();
                }
                host.input(Input::Changed);
            }
            Op::StartSubagent if host.stage == Stage::Calling => {
                host.around.subagents.push(subagent(&self.count.to_string(), false, false));
            }
            Op::EndSubagent => {
                if let Some(child) = host.around.subagents.pop_if(|child| !child.waiting) {
                    host.input(Input::SubagentFinished { id: child.id });
                }
            }
            Op::Retry if host.stage == Stage::Requesting => {
                assert_eq!(host.retry(), !self.paused && !self.window, "a retry passed a hold");
            }
            Op::Outage(status) if host.stage == Stage::Requesting => {
                host.outage(status);
                assert_ne!(host.stage, Stage::Requesting, "a failed request was repeated at once");
            }
            Op::TryAgain => host.try_again(),
            Op::StartSubagent | Op::Retry | Op::Outage(_) => {}
            Op::Tick => host.tick(),
            Op::Stop | Op::Fail => {
                let is_ours = |id: &String| id.starts_with(OURS) || self.shown.contains(id);
                for id in host.claimed.iter().filter(|id| op == Op::Stop && !is_ours(id)) {
                    self.promised.remove(id);
                }
                self.is_goal_owed &= host.stage == Stage::Idle;
                if op == Op::Stop { host.stop() } else { host.fail() }
            }
            Op::ShutDown | Op::Crash => {
                let is_held = !host.view().holders.is_empty();
                self.is_goal_owed &= is_held;
                self.is_goal_owed |= is_held && host.around.goal_armed;
                self.subagents_owed.retain(|_| is_held);
                let children = host.around.subagents.iter().filter(|_| is_held);
                self.subagents_owed.extend(children.map(|child| child.id.clone()));
                host.restart(op == Op::ShutDown);
            }
        }
    }

    fn send(&mut self, target: InboxTarget, id: String) {
        self.host.send(target, &id);
        self.promised.insert(id);
    }

    fn check(&mut self) {
        let host = &self.host;
        let view = host.view();
        self.shown.extend(view.waiting.iter().cloned());
        let is_still = matches!(host.stage, Stage::Idle | Stage::Retrying);
        assert!(view.phase != Phase::Held || is_still);
        assert!(view.phase != Phase::Draining || !is_still);
        self.is_goal_owed &= !host.around.goal_armed;
        self.subagents_owed.retain(|id| host.around.subagents.iter().all(|child| child.id != *id));

        let all = [host.delivered(), host.claimed.clone(), host.pending()].concat();
        for id in &self.promised {
            assert_eq!(all.iter().filter(|each| *each == id).count(), 1, "message {id}");
            let is_shown = !host.pending().contains(id) || view.waiting.contains(id);
            let will_run = !is_still || host.is_wake_put_off;
            assert!(is_shown || will_run, "message {id} waits unseen");
        }
        assert!(!all.iter().any(|id| self.removed.contains(id)), "a removed message came back");

        let again = host.hold.clone().handle(Input::Changed, &host.around);
        assert_eq!(again, [], "a second look found more to do");
    }

    /// The same person and a restarted host, of which only `length` events had reached the disk.
    pub(crate) fn crashed_at(&self, length: usize) -> Self {
        let inserted = self.host.log[..length].iter().flat_map(|event| {
            let inserted = event.body.data()["inserted"].as_array().cloned().unwrap_or_default();
            inserted.into_iter().filter_map(|message| Some(message["id"].as_str()?.to_owned()))
        });
        let promised = inserted.filter(|id| self.promised.contains(id)).collect();
        let host = self.host.crashed_at(length);
        Self { host, promised, count: self.count, ..Self::default() }
    }

    /// With every hold lifted, Resume alone must bring out all that waits.
    pub(crate) fn finish(mut self) {
        self.host.set_window(false);
        self.host.set_compacting(false);
        for _ in 0..2 {
            self.host.resume();
            self.host.run();
        }
        let host = &self.host;
        let delivered = host.delivered();
        for id in &self.promised {
            assert_eq!(delivered.iter().filter(|each| *each == id).count(), 1, "message {id}");
        }
        assert!(!delivered.iter().any(|id| self.removed.contains(id)));
        let steers = self.steers.iter().filter(|id| self.promised.contains(*id));
        let places = steers.map(|id| delivered.iter().position(|each| each == id));
        assert!(places.is_sorted(), "a steer passed an earlier one: {delivered:?}");
        assert!(host.around.goal_armed || !self.is_goal_owed, "the goal was dropped");
        let revived = BTreeSet::from_iter(host.revived.iter().cloned());
        assert!(self.subagents_owed.is_subset(&revived), "a subagent was dropped");
        assert_eq!((host.pending(), host.hold.is_marked()), (Vec::new(), false));
        let mut replayed = host.replayed();
        replayed.handle(Input::Flushed, &host.around);
        assert_eq!(replayed.view(&host.around), host.view());
    }
}
