//! Follows each session's task, counts its requests, and has the gate keep back those over a budget.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io;

use bridle_spend::{
    Config, Entry, Hold, Instant, Ledger, Model, Money, Outcome, Reading, Usage, Wait,
};
use bridle_work_window::{Event, Gate, Zone};
use chrono::NaiveDate;

use crate::held::first_words;

const LABEL_CHARS: usize = 60;

pub(crate) struct Meter {
    pub(crate) config: Config,
    pub(crate) ledger: Ledger,
    /// The schedule's, whose midnight ends a day.
    pub(crate) zone: Zone,
    /// Grows when the kind of a session's hold changes.
    pub(crate) revision: u32,
    /// Applied, and not yet on disk.
    pub(crate) unsaved: VecDeque<Entry>,
    pub(crate) unreadable_lines: usize,
    pub(crate) read_failure: Option<String>,
    /// For each session, the model of the next step of each agent in it.
    models: HashMap<String, HashMap<String, Model>>,
    holds: HashMap<String, std::mem::Discriminant<Hold>>,
    /// The sessions that a budget has held since their last step.
    were_held: HashSet<String>,
}

impl Meter {
    pub(crate) fn new(mut config: Config, window: &bridle_work_window::Config) -> Self {
        config.prices.set_holidays(crate::config::holidays(window));
        let (ledger, revision, unsaved, unreadable_lines, read_failure, models, holds, were_held) =
            Default::default();
        let zone = window.schedule.zone;
        Self {
            config,
            ledger,
            zone,
            revision,
            unsaved,
            unreadable_lines,
            read_failure,
            models,
            holds,
            were_held,
        }
    }

    pub(crate) fn configure(&mut self, config: Config, window: &bridle_work_window::Config) {
        Self { config: self.config, zone: self.zone, .. } = Self::new(config, window);
    }

    pub(crate) fn take_in(&mut self, reading: io::Result<Reading>) {
        self.read_failure = reading.as_ref().err().map(ToString::to_string);
        let reading = reading.unwrap_or_default();
        self.unreadable_lines += reading.unreadable;
        reading.entries.iter().for_each(|entry| self.ledger.apply(entry));
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub(crate) fn day_of(&self, time: Instant) -> NaiveDate {
        self.zone.wall_clock(time).date()
    }

    pub(crate) fn hold(&self, session: &str, now: Instant) -> Option<Hold> {
        let models = self.models.get(session).into_iter().flat_map(HashMap::values);
        self.config.hold(&self.ledger, session, (now, self.day_of(now)), models)
    }

    /// Brings the gate up to date for one session. Gives whether a budget holds that.
    pub(crate) fn block(&mut self, gate: &mut Gate, session: &str, now: Instant) -> bool {
        let kind = self.hold(session, now).as_ref().map(std::mem::discriminant);
        if kind != self.holds.get(session).copied() {
            self.revision = self.revision.wrapping_add(1);
            self.holds.remove(session);
            self.holds.extend(kind.map(|kind| (session.to_owned(), kind)));
            self.were_held.extend(kind.map(|_| session.to_owned()));
            gate.handle(session, Event::Blocked { blocked: kind.is_some() }, now);
        }
        kind.is_some()
    }

    /// Whether a budget had a part in the wait that is ending.
    pub(crate) fn was_held(&self, session: &str) -> bool {
        let task = self.ledger.task_of(session);
        self.were_held.contains(session)
            || task.is_some_and(|task| task.waits.contains_key(&Wait::Budget))
    }

    /// A prompt starts a task. One that an edit sends again, or that was put back to wait, has one already.
    pub(crate) fn begin(&mut self, session: &str, prompt: &str, text: &str, time: Instant) {
        if self.ledger.task_of(session).is_some_and(|task| task.prompt() == prompt) {
            return self.set_outcome(session, None, time);
        }
        let (task, label) = (prompt.to_owned(), first_words(text, LABEL_CHARS));
        self.add(Entry::Task {
            task: task.clone(),
            session: session.into(),
            resent: None,
            label,
            time,
        });
        if let Some(cap) = self.ledger.next_cap(session) {
            self.add(Entry::TaskCap { task, cap: Some(cap) });
            self.add(Entry::NextCap { session: session.into(), cap: None });
        }
    }

    /// An agent is about to take a step. If no prompt led to it, it is part of the last task.
    pub(crate) fn step(&mut self, session: &str, agent: &str, model: Option<Model>, time: Instant) {
        if self.ledger.task_of(session).is_none() {
            self.begin(session, &format!("{session}@{}", time.timestamp_millis()), "", time);
        }
        self.set_outcome(session, None, time);
        self.models
            .entry(session.into())
            .or_default()
            .extend(model.map(|model| (agent.into(), model)));
    }

    pub(crate) fn count(
        &mut self,
        session: &str,
        (time, model, usage): (Instant, Model, Usage),
        is_aside: bool,
    ) {
        let mut request = self.ledger.request(session, (time, self.day_of(time)), model, usage);
        request.is_aside = is_aside;
        self.add(Entry::Request(request));
        if !is_aside && !self.holds.contains_key(session) {
            self.were_held.remove(session);
        }
    }

    pub(crate) fn wait(&mut self, session: &str, wait: Wait, time: Instant) {
        let task = self
            .ledger
            .task_of(session)
            .filter(|it| it.outcome.is_none() && !it.waits.contains_key(&wait));
        if let Some(task) = task {
            self.add(Entry::Wait { task: task.id.clone(), wait, time });
        }
    }

    /// Nothing runs in the session, and no work is parked there. `waiting` are the messages in its queue.
    pub(crate) fn rest(
        &mut self,
        session: &str,
        outcome: Outcome,
        waiting: &[String],
        time: Instant,
    ) {
        let task = self.ledger.task_of(session).filter(|task| task.outcome.is_none());
        if task.is_some_and(|task| !waiting.iter().any(|id| id == task.prompt())) {
            self.set_outcome(session, Some(outcome), time);
            self.models.remove(session);
        }
    }

    /// An edit takes the task along, with all that it has cost.
    pub(crate) fn carry(&mut self, from: &str, to: &str, resent: Option<String>, time: Instant) {
        if let Some(task) = self.ledger.last_task_of(from) {
            let (task, label) = (task.id.clone(), task.label.clone());
            self.add(Entry::Task { task, session: to.into(), resent, label, time });
        }
    }

    /// With no task under way, it is for the next. Gives whether there is one.
    pub(crate) fn set_cap(&mut self, session: &str, cap: Option<Money>) -> bool {
        let task = self
            .ledger
            .task_of(session)
            .filter(|task| task.outcome.is_none())
            .map(|task| task.id.clone());
        let is_under_way = task.is_some();
        self.add(task.map_or(Entry::NextCap { session: session.into(), cap }, |task| {
            Entry::TaskCap { task, cap }
        }));
        is_under_way
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        self.ledger.apply(&entry);
        self.unsaved.push_back(entry);
    }

    fn set_outcome(&mut self, session: &str, outcome: Option<Outcome>, time: Instant) {
        if let Some(task) = self.ledger.task_of(session).filter(|task| task.outcome != outcome) {
            self.add(Entry::State { task: task.id.clone(), outcome, time });
        }
    }
}
