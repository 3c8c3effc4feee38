//! Decides where each task begins and ends, and counts every request for its task.

use std::collections::{HashMap, VecDeque};

use chrono::NaiveDate;

use crate::{
    Config, Entry, Hold, Instant, Ledger, LocalTime, Model, Money, Outcome, Task, Usage, Wait,
};

/// Turns what happens in sessions into the entries of a [`Ledger`], and says which must wait.
///
/// A *task* is all the work that follows from one prompt, with its goal's rounds and its subagents.
/// It begins when a turn takes up a prompt, and ends when the session has nothing left to do.
///
/// Give [`load`](Self::load) the entries that a [`Journal`](crate::Journal) has read. Then pass
/// each event to [`handle`](Self::handle), and ask [`hold`](Self::hold) before each request. Append
/// each [`next_unsaved`](Self::next_unsaved) entry to the journal.
///
/// ```
/// use bridle_spend::{Config, Event, Hold, Meter, Model, Usage};
///
/// let mut meter = Meter::new(Config::from_json(&serde_json::json!({ "taskBudget": 1 }), [])?);
/// let now = "2026-12-28T22:00:00+08:00".parse()?;
/// let (model, usage) = (Model::new("deepseek", "deepseek-flash"), Usage::new(1_000_000, 0, 0));
///
/// meter.handle("a", Event::prompt("message-1", "Fix the tests"), now);
/// assert_eq!(meter.hold("a", now), None);
/// meter.handle("a", Event::Used { sent_at: now, model, usage, is_aside: false }, now);
/// assert!(matches!(meter.hold("a", now), Some(Hold::Task { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Meter {
    config: Config,
    ledger: Ledger,
    /// The entries that are in the ledger and not yet on disk, oldest first.
    unsaved: VecDeque<Entry>,
    sessions: HashMap<String, Session>,
}

/// What the meter knows of a session that is in memory.
#[derive(Debug, Default)]
struct Session {
    /// Whether its turn has taken a step. A message that it takes up now only steers that turn.
    is_mid_turn: bool,
    last_turn: Option<Outcome>,
    /// For each of its agents, the model that the agent's next step will use.
    models: HashMap<String, Model>,
}

/// Something that happened in a session. A subagent's steps and requests count for the session at
/// the top of its tree; its prompts and turns are not reported.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The session took a message from its queue, to show it to the model.
    Prompt {
        /// The message's id.
        message_id: String,
        /// A few words by which a person would know the task.
        label: String,
        /// Whether a goal sent it, to start its next round.
        is_goal_round: bool,
        /// Whether the last task is still under way: it waits to go on, or has a running subagent.
        has_earlier_work: bool,
        /// The ids of the messages that are still in the queue.
        queued: Vec<String>,
    },
    /// An agent is about to take a step, unless something holds it.
    StepProposed {
        /// The agent's id.
        agent: String,
        /// The model that the step will use, if that is known.
        model: Option<Model>,
    },
    /// The session's own agent has begun a step.
    StepBegan,
    /// A request has reported its tokens, whether or not it succeeded.
    Used {
        /// When it was sent, which decides its price and its day.
        sent_at: LocalTime,
        /// The model that answered.
        model: Model,
        /// The tokens.
        usage: Usage,
        /// See [`Request::is_aside`](crate::Request::is_aside).
        is_aside: bool,
    },
    /// The task has begun to wait.
    Waiting(Wait),
    /// A turn has ended, or a person has stopped the task between turns.
    TurnEnded(Outcome),
    /// Neither the session nor any of its subagents is running.
    Idle {
        /// Whether work was stopped part of the way, and waits to go on.
        has_parked_task: bool,
        /// Whether its goal will start another round.
        goal_goes_on: bool,
        /// The ids of the messages in the queue.
        queued: Vec<String>,
    },
    /// The session is a new version of another. It takes over that one's task, with its cost.
    Copied {
        /// The other session.
        from: String,
        /// The id of the message that sends the prompt again, if there is one.
        resent: Option<String>,
    },
    /// The session is no longer in memory.
    Unloaded,
}

impl Event {
    /// A person's prompt, in a session that has no other work.
    pub fn prompt(message_id: &str, label: &str) -> Self {
        Self::Prompt {
            message_id: message_id.into(),
            label: label.into(),
            is_goal_round: false,
            has_earlier_work: false,
            queued: Vec::new(),
        }
    }
}

impl Meter {
    /// A meter that has counted nothing.
    pub fn new(config: Config) -> Self {
        let (ledger, unsaved, sessions) = Default::default();
        Self { config, ledger, unsaved, sessions }
    }

    /// The prices and budgets that it follows.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Lets you change the prices and budgets. New prices also apply to what has been counted.
    pub fn config_mut(&mut self) -> &mut Config {
        &mut self.config
    }

    /// All that it has counted.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Counts entries that are on disk already, from an earlier run or from another process.
    pub fn load(&mut self, entries: &[Entry]) {
        entries.iter().for_each(|entry| self.ledger.apply(entry));
    }

    /// Takes in what happened in a session.
    pub fn handle(&mut self, session: &str, event: Event, now: LocalTime) {
        let time = now.to_utc();
        match event {
            // A message must not buy a fresh budget for work that is already under way.
            Event::Prompt { has_earlier_work: true, .. } => {}
            Event::Prompt { .. } if self.session(session).is_mid_turn => {}
            Event::Prompt { is_goal_round: true, .. } if self.open_task(session).is_some() => {}
            Event::Prompt { message_id, label, mut queued, .. } => {
                queued.push(message_id.clone());
                self.end_task(session, &queued, time);
                self.begin_task(session, message_id, label, time);
            }
            Event::StepProposed { agent, model } => {
                // A step that no prompt led to, as after a subagent's late report, belongs to the
                // last task. If there is none, it needs one to count against a budget.
                if self.ledger.task_of(session).is_none() {
                    let id = format!("{session}@{}", time.timestamp_millis());
                    self.begin_task(session, id, String::new(), time);
                }
                self.set_outcome(session, None, time);
                self.session(session).models.extend(model.map(|model| (agent, model)));
            }
            Event::StepBegan => self.session(session).is_mid_turn = true,
            Event::Used { sent_at, model, usage, is_aside } => {
                let request = self.ledger.request(session, sent_at, model, usage, is_aside);
                self.add(Entry::Request(request));
            }
            Event::Waiting(wait) => {
                if let Some(task) = self.open_task(session)
                    && !task.waits.contains_key(&wait)
                {
                    self.add(Entry::Wait { task: task.id.clone(), wait, time });
                }
            }
            Event::TurnEnded(outcome) => {
                let session = self.session(session);
                (session.is_mid_turn, session.last_turn) = (false, Some(outcome));
            }
            Event::Idle { has_parked_task: false, goal_goes_on: false, queued } => {
                self.end_task(session, &queued, time);
            }
            Event::Idle { .. } => {}
            Event::Copied { from, resent } => {
                if let Some(task) = self.ledger.last_task_of(&from) {
                    let (task, label) = (task.id.clone(), task.label.clone());
                    self.add(Entry::Task { task, session: session.into(), resent, label, time });
                }
            }
            Event::Unloaded => {
                // The models are kept, so that a task that waits for a price still does.
                let models = self.sessions.remove(session).unwrap_or_default().models;
                if !models.is_empty() {
                    self.session(session).models = models;
                }
            }
        }
    }

    /// Why a session may make no request now, if it may not. A task that has ended is never held,
    /// so that its session is free for the next.
    pub fn hold(&self, session: &str, now: LocalTime) -> Option<Hold> {
        let models = self.sessions.get(session).into_iter().flat_map(|it| it.models.values());
        self.config.hold(&self.ledger, self.open_task(session)?, now, models)
    }

    /// Gives the session's task its own cap, or with `None` no cap at all. If no task is under way,
    /// the cap is for the next one, and `None` takes such a cap back.
    pub fn set_task_cap(&mut self, session: &str, cap: Option<Money>) {
        self.add(match self.open_task(session) {
            Some(task) => Entry::TaskCap { task: task.id.clone(), cap },
            None => Entry::NextCap { session: session.into(), cap },
        });
    }

    /// Raises one day's cap above the budget.
    pub fn raise_day_cap(&mut self, day: NaiveDate, cap: Money) {
        self.add(Entry::DayCap { day, cap });
    }

    /// Lets a model that has no price run under a budget, without being counted.
    pub fn allow_unpriced(&mut self, model: Model) {
        self.add(Entry::Allow { model });
    }

    /// The oldest entry that is not yet on disk. Call [`mark_saved`](Self::mark_saved) once it is.
    pub fn next_unsaved(&self) -> Option<&Entry> {
        self.unsaved.front()
    }

    /// Notes that the [`next_unsaved`](Self::next_unsaved) entry is on disk.
    pub fn mark_saved(&mut self) {
        self.unsaved.pop_front();
    }

    fn begin_task(&mut self, session: &str, prompt: String, label: String, time: Instant) {
        // A prompt that an edit sends again, or that was put back in the queue, has its task already.
        if self.ledger.task_of(session).is_some_and(|task| task.prompt() == prompt) {
            return self.set_outcome(session, None, time);
        }
        let task = prompt.clone();
        self.add(Entry::Task { task, session: session.into(), resent: None, label, time });
        if let Some(cap) = self.ledger.next_cap(session) {
            self.add(Entry::TaskCap { task: prompt, cap: Some(cap) });
            self.add(Entry::NextCap { session: session.into(), cap: None });
        }
    }

    /// Ends the session's task as its last turn ended, unless the task's prompt has yet to run.
    fn end_task(&mut self, session: &str, queued: &[String], time: Instant) {
        if self.open_task(session).is_some_and(|task| !queued.iter().any(|id| id == task.prompt()))
        {
            let state = self.session(session);
            state.models.clear();
            // No turn has ended in this process if a crash cut the task off.
            let outcome = state.last_turn.unwrap_or(Outcome::Stopped);
            self.set_outcome(session, Some(outcome), time);
        }
    }

    fn set_outcome(&mut self, session: &str, outcome: Option<Outcome>, time: Instant) {
        if let Some(task) = self.ledger.task_of(session).filter(|task| task.outcome != outcome) {
            self.add(Entry::State { task: task.id.clone(), outcome, time });
        }
    }

    fn open_task(&self, session: &str) -> Option<&Task> {
        self.ledger.task_of(session).filter(|task| task.outcome.is_none())
    }

    fn session(&mut self, id: &str) -> &mut Session {
        self.sessions.entry(id.into()).or_default()
    }

    fn add(&mut self, entry: Entry) {
        self.ledger.apply(&entry);
        self.unsaved.push_back(entry);
    }
}
