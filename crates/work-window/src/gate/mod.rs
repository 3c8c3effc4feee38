//! The gate, which decides whether a session may run, whether to ask a person, and when a held
//! session wakes.

mod events;
mod session;
mod wake_queue;
mod workspace_turns;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::Duration;

use chrono::SubsecRound;
pub use events::{Action, Event, Sender};
use session::Session;
use wake_queue::WakeQueue;
use workspace_turns::WorkspaceTurns;

use crate::{Calendar, Config, Instant, Reason};

/// A timer stands still while the computer sleeps, and ignores changes to the clock. So the gate
/// reads the time at least this often.
const LONGEST_TIMER: Duration = Duration::from_secs(1);

/// Decides which sessions wait, and when each goes on.
///
/// Call [`Self::restore`] for each session of the [`HeldList`](crate::HeldList), and ask [`Self::holds`] before
/// every step. Pass what happens to [`Self::handle`]. After that, and whenever [`Self::timeout`] runs out, call
/// [`Self::poll`] and carry out its actions.
///
/// ```
/// use bridle_work_window::{Action, Config, Event, Gate};
///
/// let mut gate = Gate::new(Config::from_json(&serde_json::json!({ "pauseWindows": "9:00-12:00" }))?);
/// let (ten, noon) = ("2026-12-28T10:00:00+08:00".parse()?, "2026-12-28T12:00:00+08:00".parse()?);
///
/// assert!(gate.holds("a", ten));
/// gate.handle("a", Event::Held, ten);
/// assert_eq!(gate.poll(ten), [("a".to_owned(), Action::Remember)]);
/// assert_eq!(gate.poll(noon), [("a".to_owned(), Action::Wake)]);
/// assert!(!gate.holds("a", noon));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Gate {
    config: Config,
    sessions: HashMap<String, Session>,
    /// The sessions that run, or have a subagent that does.
    running: HashMap<String, Running>,
    queue: WakeQueue,
    turns: WorkspaceTurns,
    /// The sessions that something else, such as a budget, keeps from waking.
    blocked: HashSet<String>,
    actions: Vec<(String, Action)>,
}

#[derive(Debug, Default)]
struct Running {
    agents: HashSet<String>,
    /// Whether the last poll found it held, so that [`Action::Hold`] is given once.
    is_held: bool,
}

impl Gate {
    /// A gate with nothing held.
    pub fn new(config: Config) -> Self {
        let (sessions, running, queue, turns, blocked, actions) = Default::default();
        Self { config, sessions, running, queue, turns, blocked, actions }
    }

    /// The settings that it follows.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Follows other settings from now on. What is held keeps its place, and a "Run now" lasts if work is still paused.
    pub fn reconfigure(&mut self, mut config: Config, now: Instant) {
        config.schedule.skipped = self.config.schedule.skipped.take();
        self.config = config;
        for session in self.sessions.values_mut() {
            session.reconfigure(&self.config, now);
        }
        for id in Vec::from_iter(self.queue.waiting().map(|(id, _)| id.to_owned())) {
            self.wake_if_exempt(&id, now);
        }
    }

    /// Skips the rest of the present window, for every session. Gives the time that is skipped, or
    /// nothing if there is no window now, or one with no end.
    pub fn skip(&mut self, now: Instant) -> Option<Range<Instant>> {
        let schedule = &mut self.config.schedule;
        if schedule.is_paused(now) {
            schedule.skipped = Some(now.trunc_subsecs(0)..schedule.next_change(now)?);
        }
        schedule.skipped.clone().filter(|_| schedule.reason_at(now) == Reason::Skipped)
    }

    /// Sets the skipped time: `None` to take a skip back, or a stored one after a restart.
    pub fn set_skipped(&mut self, skipped: Option<Range<Instant>>) {
        self.config.schedule.skipped = skipped;
    }

    /// The holidays that it follows, for adding downloaded years.
    pub fn calendar_mut(&mut self) -> Option<&mut Calendar> {
        self.config.schedule.calendar.as_mut()
    }

    /// Puts a session that was held before a restart at the end of the wake queue.
    pub fn restore(&mut self, session: String) {
        self.queue.restore(session);
    }

    /// Whether `session` and its subagents must wait. After a window, a held session waits for its turn to wake.
    pub fn holds(&self, session: &str, now: Instant) -> bool {
        self.queue.holds(session)
            || self.blocked.contains(session)
            || (self.config.schedule.is_paused(now) && !self.is_exempt(session, now))
    }

    /// The held sessions in the order in which they will wake, each with the reason why it cannot go on, if any.
    pub fn held(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.queue.waiting()
    }

    /// Whether the session or any of its subagents is [running](Event::Running).
    pub fn is_running(&self, session: &str) -> bool {
        self.running.contains_key(session)
    }

    /// Whether any agent of the session other than its own is running.
    pub fn has_running_subagents(&self, session: &str) -> bool {
        self.running.get(session).is_some_and(|it| it.agents.iter().any(|agent| agent != session))
    }

    /// The sessions that are held, running or blocked. Bring their [`Event::Blocked`] up to date
    /// before each poll.
    pub fn watched(&self) -> impl Iterator<Item = &str> {
        let running = self.running.keys().chain(&self.blocked).map(String::as_str);
        self.queue.waiting().map(|(id, _)| id).chain(running)
    }

    /// Whether to tell the model that the window has ended, if its work goes on now. That would be
    /// untrue after a "Run now" or a skip.
    pub fn tells_of_wake(&self, now: Instant) -> bool {
        !matches!(self.config.schedule.reason_at(now), Reason::InWindow(_) | Reason::Skipped)
    }

    /// Takes in what happened to a session.
    pub fn handle(&mut self, id: &str, event: Event, now: Instant) {
        let paused = self.config.schedule.is_paused(now);
        self.turns.handle(id, &event, now);
        let session = self.sessions.entry(id.to_owned()).or_default();
        session.has_held_subagent &= paused;
        match event {
            Event::Provider { provider, subagent } => {
                let is_held = self.config.holds_provider(&provider);
                if subagent {
                    session.has_held_subagent |= is_held && paused;
                } else {
                    session.free_provider = (!is_held).then_some(provider);
                    self.wake_if_exempt(id, now);
                }
            }
            Event::Queued { message_id, sender, steers } => {
                // A session that is being loaded gets its old queue back, and that was asked about before.
                let is_loading = self.queue.holds(id) && !self.queue.is_ready(id);
                session.needs_asking |=
                    session.note_queued(message_id, sender, steers) && paused && !is_loading;
            }
            Event::Claimed { message_id, sender } => session.claim(&message_id, sender),
            Event::Held => self.hold(id, now),
            Event::Blocked { blocked: true } => drop(self.blocked.insert(id.to_owned())),
            Event::Blocked { blocked: false } => {
                self.blocked.remove(id);
                self.wake_if_exempt(id, now);
            }
            Event::Moved { before } => self.queue.move_before(id, before.as_deref()),
            Event::Described { .. } | Event::NeedsPerson { .. } => {}
            Event::Released => {
                session.has_held_subagent = false;
                session.needs_asking = false;
                if self.queue.leave(id) {
                    self.actions.push((id.to_owned(), Action::Forget));
                }
            }
            Event::RunNow { message_ids } => {
                if paused {
                    session.grant_run_now(message_ids, self.config.schedule.next_change(now));
                }
                self.wake(id, now);
            }
            Event::Running { agent, running: true } => {
                self.running.entry(id.to_owned()).or_default().agents.insert(agent);
            }
            Event::Running { agent, running: false } => {
                self.running.retain(|_, running| {
                    running.agents.remove(&agent);
                    !running.agents.is_empty()
                });
            }
            Event::Stalled { cause } if session.was_woken || self.queue.contains(id) => {
                if !self.queue.contains(id) {
                    self.queue.restore(id.to_owned());
                    self.actions.push((id.to_owned(), Action::Remember));
                }
                self.queue.stall(id, cause);
            }
            Event::Recovered if self.queue.is_stalled(id) => {
                self.queue.leave(id);
                self.actions.push((id.to_owned(), Action::Forget));
            }
            Event::Stalled { .. } | Event::Recovered => {}
            Event::Idle { goal_goes_on } => {
                session.was_woken = false;
                session.went_idle(goal_goes_on);
                if !self.holds(id, now) {
                    self.sessions.entry(id.to_owned()).and_modify(Session::forget_prompts);
                }
                self.queue.went_idle(id);
            }
            Event::Loaded => {
                session.was_woken |= !self.queue.holds(id) && self.running.contains_key(id);
                self.queue.loaded(id, now);
            }
            Event::LoadFailed { cause } => self.queue.failed(id, cause, now),
            Event::Unloaded => drop(self.sessions.remove(id)),
        }
    }

    /// What to do now, and with which session.
    pub fn poll(&mut self, now: Instant) -> Vec<(String, Action)> {
        for id in Vec::from_iter(self.running.keys().cloned()) {
            let is_held = self.holds(&id, now);
            let running = self.running.entry(id.clone()).or_default();
            if !std::mem::replace(&mut running.is_held, is_held) && is_held {
                self.actions.push((id, Action::Hold));
            }
        }
        self.turns.end(|id| self.running.contains_key(id) || self.queue.is_waking(id), now);
        if self.queue.has_work_ahead() {
            self.advance_queue(now);
        }
        std::mem::take(&mut self.actions)
    }

    /// How soon to poll again. With nothing held, and nothing running that a window could catch, there is nothing to wait for.
    pub fn timeout(&self, now: Instant) -> Option<Duration> {
        if !self.queue.has_work_ahead() && self.running.is_empty() {
            return None;
        }
        let next_change = self.config.schedule.next_change(now);
        if !self.queue.has_work_ahead() && next_change.is_none() {
            return None;
        }
        let deadlines = [next_change, self.queue.next_free_place()];
        let waits = deadlines
            .into_iter()
            .flatten()
            .map(|deadline| (deadline - now).to_std().unwrap_or_default());
        Some(waits.fold(LONGEST_TIMER, Duration::min))
    }

    fn advance_queue(&mut self, now: Instant) {
        let (paused, takes_turns) =
            (self.config.schedule.is_paused(now), self.config.one_at_a_time);
        let waiting = if takes_turns && !paused {
            let free = self.queue.ready().filter(|id| !self.blocked.contains(*id));
            self.turns.waiting(free, self.queue.is_loading())
        } else {
            HashSet::new()
        };
        // When tasks take turns, a session must be loaded before it may wake, since only then do we
        // learn its workspace and whether its task has started.
        let may_wake = |id: &str, is_loaded: bool| {
            !paused
                && !self.blocked.contains(id)
                && !waiting.contains(id)
                && (is_loaded || !takes_turns)
        };
        for (id, action) in self.queue.poll(may_wake, now) {
            if action == Action::Wake {
                self.turns.begin(&id, now);
            }
            self.actions.push((id, action));
        }
    }

    fn hold(&mut self, id: &str, now: Instant) {
        if self.queue.join(id) {
            self.actions.push((id.to_owned(), Action::Remember));
        }
        self.wake_if_exempt(id, now);
        let needs_asking = self
            .sessions
            .get_mut(id)
            .is_some_and(|session| std::mem::take(&mut session.needs_asking));
        if needs_asking && self.config.confirm_during_pause && self.config.schedule.is_paused(now) {
            self.actions.push((id.to_owned(), Action::Ask));
        }
    }

    fn is_exempt(&self, id: &str, now: Instant) -> bool {
        self.sessions.get(id).is_some_and(|session| session.is_exempt(now))
    }

    fn wake_if_exempt(&mut self, id: &str, now: Instant) {
        if self.config.schedule.is_paused(now) && self.is_exempt(id, now) && self.queue.is_ready(id)
        {
            self.wake(id, now);
        }
    }

    fn wake(&mut self, id: &str, now: Instant) {
        if self.blocked.contains(id) {
            return;
        }
        self.turns.begin(id, now);
        self.sessions.entry(id.to_owned()).and_modify(|session| session.needs_asking = false);
        self.queue.wake(id);
        self.actions.push((id.to_owned(), Action::Wake));
    }
}
