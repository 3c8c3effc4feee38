//! The roster, with what the page shows of it: alerts, reminders and the launcher's signal.

use std::collections::{HashMap, HashSet};

use bridle_steer::{Activity, Need, Roster, Session, Standing, StoredSession};
use serde::Serialize;
use ts_rs::TS;

use crate::alerts::{Alert, AlertState, AlertTracker, Condition, Raised};
use crate::reminders::Reminders;

/// The types of event that only say how far a turn has got.
pub(crate) const STEP_KINDS: [&str; 4] = ["step/start", "tool/call", "tool/result", "step/end"];

/// All the listed sessions in one word. A later variant outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Signal {
    /// None is working.
    Idle,
    /// One is thinking or running a tool.
    Working,
    /// One needs a person.
    Waiting,
}

impl Signal {
    fn of(standing: &Standing) -> Self {
        match standing.activity {
            _ if standing.needs.is_some() => Self::Waiting,
            Activity::Thinking | Activity::Tool { .. } => Self::Working,
            _ => Self::Idle,
        }
    }
}

/// What a poll found.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "OverviewPoll")]
#[serde(rename_all = "camelCase")]
pub(crate) struct Poll {
    /// The alerts that are news, each given once.
    pub(crate) news: Vec<Alert>,
    /// When to poll again if nothing happens before, in milliseconds since the epoch.
    pub(crate) deadline: Option<i64>,
    /// Whether the reminders have changed, and should be stored.
    pub(crate) needs_saving: bool,
    /// The sessions that run, unheld, and need nobody. Their steps change no alert, reminder or
    /// signal, so an event of `STEP_KINDS` calls for no poll.
    pub(crate) only_working: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Overview {
    pub(crate) roster: Roster,
    /// By the id of a live session.
    trackers: HashMap<String, AlertTracker>,
    reminders: Reminders,
    needs_saving: bool,
}

impl Overview {
    /// Lists a session whose agent has gone as a stored one.
    pub(crate) fn close(&mut self, id: &str) {
        let last = self.roster.get_live(id).and_then(Session::standing_after_restart);
        let Some(stored) = self.roster.close(id) else { return };
        self.trackers.remove(id);
        if stored.subagent {
            self.set_reminder(id, None);
        } else if self.reminders.get(id).is_some_and(is_interrupted) {
            // It was closed on purpose, so no crash can cut off its work any more.
            self.set_reminder(id, last);
        }
        self.handle_stored([stored]);
    }

    /// Takes sessions that are on disk. Blank ones and finished subagents are not worth listing,
    /// unless there is a reminder for them.
    pub(crate) fn handle_stored(&mut self, sessions: impl IntoIterator<Item = StoredSession>) {
        self.roster.handle_stored(sessions.into_iter().filter(|stored| {
            !(stored.blank || stored.subagent) || self.reminders.contains_key(&stored.session_id)
        }));
    }

    /// Takes the reminders that an earlier run stored. Call it before `handle_stored`, which needs them.
    pub(crate) fn handle_reminders(&mut self, reminders: Reminders) {
        let newer = std::mem::replace(&mut self.reminders, reminders);
        self.reminders.extend(newer);
    }

    /// Forgets that stored sessions were cut off, and gives their ids. Call it if another process
    /// runs on this home, since that one may still be working on them.
    pub(crate) fn forget_interrupted(&mut self) -> Vec<String> {
        let Self { roster, reminders, .. } = self;
        let is_unsure = |id: &String, standing: &mut Standing| {
            is_interrupted(standing) && roster.get_live(id).is_none()
        };
        reminders.extract_if(.., is_unsure).map(|(id, _)| id).collect()
    }

    /// A person has looked at a session, so its alert for having finished is over.
    pub(crate) fn handle_seen(&mut self, id: &str) {
        if let Some(tracker) = self.trackers.get_mut(id).filter(|it| it.has_finished()) {
            tracker.raised = None;
        }
    }

    /// Drops the reminder for a subagent that is no longer live, and gives whether `id` was one.
    pub(crate) fn dismiss_stored_subagent(&mut self, id: &str) -> bool {
        let is_subagent = self.roster.get_stored(id).is_some_and(|stored| stored.subagent);
        if is_subagent {
            self.roster.remove_stored(id);
            self.set_reminder(id, None);
        }
        is_subagent
    }

    /// Brings alerts and reminders up to date. Call it after every change, and at its deadline.
    /// A task is long if it took `long_task_ms`.
    pub(crate) fn poll(&mut self, long_task_ms: i64, now: i64) -> Poll {
        let Self { roster, trackers, .. } = self;
        let running = roster.live().filter(|session| session.is_running());
        let busy: HashSet<_> = running.flat_map(|session| roster.lineage(session)).collect();

        let (mut poll, mut reminders) = (Poll::default(), Vec::new());
        for session in roster.live() {
            let id = &session.header().id;
            let is_busy = busy.contains(id.as_str());
            let condition = Condition::of(session, is_busy);
            let runs_freely = session.is_running() && session.facts().holders.is_empty();
            poll.only_working
                .extend((runs_freely && condition == Condition::Busy).then(|| id.clone()));
            let tracker = trackers.entry(id.clone()).or_insert_with(AlertTracker::new);
            let is_raised = tracker.update(condition, session.has_been_active(), long_task_ms, now);
            poll.deadline = poll.deadline.into_iter().chain(tracker.deadline).min();
            let news = tracker.raised.filter(|raised| is_raised && raised.is_news);
            poll.news.extend(news.map(|raised| raised.about(id, session.title())));
            let if_cut_off = || session.standing_if_cut_off().filter(|_| is_busy);
            reminders.push((id.clone(), session.standing_after_restart().or_else(if_cut_off)));
        }
        for (id, reminder) in reminders {
            self.set_reminder(&id, reminder);
        }
        poll.needs_saving = std::mem::take(&mut self.needs_saving);
        poll
    }

    pub(crate) fn reminders(&self) -> &Reminders {
        &self.reminders
    }

    /// The alerts that are raised now, oldest first.
    pub(crate) fn alerts(&self) -> Vec<Alert> {
        let live = self.roster.live().filter_map(|session| {
            let id = &session.header().id;
            Some(self.trackers.get(id)?.raised?.about(id, session.title()))
        });
        let stored = self.stored_with_needs().filter_map(|(stored, standing)| {
            let state = AlertState::Needs(standing.needs?);
            let raised = Raised { state, since: standing.since, is_news: false };
            Some(raised.about(&stored.session_id, stored.title.as_deref()))
        });
        let mut alerts: Vec<_> = live.chain(stored).collect();
        alerts.sort_by(|a, b| (a.since, &a.session_id).cmp(&(b.since, &b.session_id)));
        alerts
    }

    /// Whether a session has finished a long task, and nobody has looked yet.
    pub(crate) fn has_just_finished(&self, id: &str) -> bool {
        self.trackers.get(id).is_some_and(AlertTracker::has_finished)
    }

    /// How many sessions need a person.
    pub(crate) fn needing(&self) -> usize {
        let live = self.roster.live().filter(|session| session.standing().needs.is_some());
        live.count() + self.stored_with_needs().count()
    }

    /// The most pressing thing that any listed session is doing.
    pub(crate) fn signal(&self) -> Signal {
        let live = self.roster.live().map(|session| Signal::of(&session.standing()));
        let stored = self.stored_with_needs().map(|(_, standing)| Signal::of(standing));
        live.chain(stored).max().unwrap_or(Signal::Idle)
    }

    /// The stored sessions that need a person, with how each stood when it was last live.
    pub(crate) fn stored_with_needs(&self) -> impl Iterator<Item = (&StoredSession, &Standing)> {
        let reminders = self.reminders.iter().filter(|(id, _)| !self.roster.is_archived(id));
        reminders.filter_map(|(id, standing)| Some((self.roster.get_stored(id)?, standing)))
    }

    fn set_reminder(&mut self, id: &str, reminder: Option<Standing>) {
        if self.reminders.get(id) == reminder.as_ref() {
            return;
        }
        self.needs_saving = true;
        match reminder {
            Some(reminder) => self.reminders.insert(id.into(), reminder),
            None => self.reminders.remove(id),
        };
    }
}

fn is_interrupted(standing: &Standing) -> bool {
    standing.needs == Some(Need::Interrupted)
}
