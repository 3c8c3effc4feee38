//! Adds entries up into totals for each task and each day.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{NaiveDate, TimeDelta};

use crate::tally::Tally;
use crate::{
    Entry, Instant, LocalTime, Model, Money, Outcome, Prices, Request, Total, Usage, Wait,
};

/// A provider keeps its cache at least this long, so a shorter wait is not blamed for a miss.
const CACHE_LASTS: TimeDelta = TimeDelta::minutes(5);

/// What has been spent, by task and by day.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    tasks: HashMap<String, Task>,
    /// The latest task of each session.
    sessions: HashMap<String, String>,
    days: BTreeMap<NaiveDate, Tally>,
    next_caps: HashMap<String, Option<Money>>,
    pub(crate) day_caps: BTreeMap<NaiveDate, Money>,
    pub(crate) allowed: BTreeSet<Model>,
}

/// All the work that follows from one prompt.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Task {
    /// The id of that prompt.
    pub id: String,
    /// The session in which it last ran.
    pub session: String,
    /// The first words of its prompt.
    pub label: String,
    /// How it ended, or `None` while it runs or waits.
    pub outcome: Option<Outcome>,
    /// When it last did anything.
    pub last_active: Instant,
    /// What it has waited for since its last step, and from when.
    pub waits: BTreeMap<Wait, Instant>,
    /// The id of the prompt's copy, if an edit has sent the prompt again.
    resent: Option<String>,
    /// Its own cap. `None` means that the budget applies, and `Some(None)` that it has no cap at
    /// all.
    pub(crate) cap: Option<Option<Money>>,
    tally: Tally,
    /// How much later it runs for having waited for cheaper hours.
    delay: TimeDelta,
    /// Whether its session has made a request before, and so has a cache that a wait may lose.
    has_cache: bool,
}

impl Task {
    /// The id of the message that starts it in its present session.
    pub(crate) fn prompt(&self) -> &str {
        self.resent.as_ref().unwrap_or(&self.id)
    }

    /// What it has cost so far.
    pub fn total(&self, prices: &Prices) -> Total {
        self.tally.total(prices)
    }
}

impl Ledger {
    /// Takes in one entry.
    pub(crate) fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Task { task, session, resent, label, time } => {
                let earlier = self.sessions.insert(session.clone(), task.clone());
                let earlier =
                    earlier.filter(|it| it != task).and_then(|it| self.tasks.get_mut(&it));
                let has_cache = earlier.is_some();
                if let Some(earlier) = earlier.filter(|it| it.session == *session) {
                    earlier.outcome.get_or_insert(Outcome::Done);
                }
                let task = self.task_mut(task);
                (task.session, task.label, task.last_active) =
                    (session.clone(), label.clone(), *time);
                task.resent.clone_from(resent);
                task.has_cache |= has_cache;
            }
            Entry::Request(request) => self.count(request),
            Entry::State { task, outcome, time } => {
                let task = self.task_mut(task);
                (task.outcome, task.last_active) = (*outcome, *time);
                task.waits.retain(|_, _| outcome.is_none());
            }
            Entry::Wait { task, wait, time } => {
                _ = self.task_mut(task).waits.entry(*wait).or_insert(*time)
            }
            Entry::TaskCap { task, cap } => self.task_mut(task).cap = Some(*cap),
            Entry::NextCap { session, cap } => _ = self.next_caps.insert(session.clone(), *cap),
            Entry::DayCap { day, cap } => _ = self.day_caps.insert(*day, *cap),
            Entry::Allow { model } => _ = self.allowed.insert(model.clone()),
        }
    }

    /// Makes the entry for a request of a session or of one of its subagents, without applying it.
    ///
    /// To work out what waiting saved, we suppose that the task would have run earlier by the
    /// length of its waits. After a long wait, we also suppose that all the input would have hit
    /// the cache, so that the saving is never overstated.
    pub(crate) fn request(
        &self,
        session: &str,
        sent_at: LocalTime,
        model: Model,
        usage: Usage,
        is_aside: bool,
    ) -> Request {
        let (time, day) = (sent_at.to_utc(), sent_at.date_naive());
        let task = self.task_of(session);
        let unwaited = task.and_then(|task| {
            let waited = task
                .waits
                .get(&Wait::Hours)
                .map(|since| time - *since)
                .filter(|it| *it > TimeDelta::zero());
            let delay = task.delay + waited.unwrap_or_default();
            let hits = usage.cache_read_tokens.saturating_add(usage.input_tokens);
            let warm = Usage { input_tokens: 0, cache_read_tokens: hits, ..usage };
            let usage = if waited >= Some(CACHE_LASTS) && task.has_cache { warm } else { usage };
            (!delay.is_zero()).then(|| (time - delay, usage))
        });
        Request { task: task.map(|it| it.id.clone()), time, day, model, usage, is_aside, unwaited }
    }

    /// A session's latest task, unless an edit has moved that to another session.
    pub fn task_of(&self, session: &str) -> Option<&Task> {
        self.last_task_of(session).filter(|task| task.session == session)
    }

    /// A session's latest task, even if an edit has moved it.
    pub(crate) fn last_task_of(&self, session: &str) -> Option<&Task> {
        self.tasks.get(self.sessions.get(session)?)
    }

    /// Every task, in no order. One whose beginning has been deleted from the journal is left out.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.values().filter(|task| !task.session.is_empty())
    }

    /// The cap that has been set for a session's next task.
    pub fn next_cap(&self, session: &str) -> Option<Money> {
        *self.next_caps.get(session)?
    }

    /// What a day has cost.
    pub fn day(&self, day: NaiveDate, prices: &Prices) -> Total {
        self.days.get(&day).map(|tally| tally.total(prices)).unwrap_or_default()
    }

    fn count(&mut self, request: &Request) {
        self.days.entry(request.day).or_default().add(request);
        let Some(id) = &request.task else { return };
        let task = self.task_mut(id);
        task.tally.add(request);
        task.last_active = task.last_active.max(request.time);
        if !request.is_aside {
            // A request that was already in flight when a wait began does not end that wait.
            task.waits.retain(|_, since| *since > request.time);
            task.delay = request.unwaited.map_or(task.delay, |(time, _)| request.time - time);
            task.has_cache = true;
        }
    }

    fn task_mut(&mut self, id: &str) -> &mut Task {
        self.tasks.entry(id.into()).or_insert_with(|| Task { id: id.into(), ..Task::default() })
    }
}
