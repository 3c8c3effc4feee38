//! Which sessions to list, and in what order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use bridle_session_log::Header;
use serde::{Deserialize, Serialize};

use crate::activity::Ending;
use crate::alerts::{Raised, Sight, Watch};
use crate::{Activity, Alert, AlertState, Error, Need, Reminders, Session, Standing};

/// How many conversations [`Roster::rows`] lists besides the busy ones.
const RECENT: usize = 20;

/// A session on disk, as the host lists it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StoredSession {
    /// The session's id.
    pub session_id: String,
    /// Its title.
    pub title: Option<String>,
    /// Its workspace.
    pub cwd: Option<String>,
    /// When it was last prompted, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub updated_at: i64,
    /// Whether it has never had a turn.
    pub blank: bool,
    /// Whether an agent started it.
    pub subagent: bool,
}

/// One line of the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SessionRow"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Row {
    /// The session's id.
    pub session_id: String,
    /// Its title.
    pub title: Option<String>,
    /// Its workspace.
    pub cwd: Option<String>,
    /// Whether its agent is running.
    pub running: bool,
    /// What it is doing.
    pub activity: Activity,
    /// When that began, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub since: i64,
    /// What it needs of a person.
    pub needs: Option<Need>,
    /// The start of the question, the error, the running command or the undelivered message.
    pub detail: Option<String>,
    /// Whether it has finished a long task, and nobody has looked yet.
    pub just_finished: bool,
    /// Whether an agent started it.
    pub subagent: bool,
    /// For a subagent, the session that it works for.
    pub parent_session_id: Option<String>,
    /// How many of its ancestors are listed above it.
    pub depth: u32,
    /// Whether it refuses messages, as a subagent does unless it is running.
    pub read_only: bool,
}

/// All the listed sessions in one word. A later variant outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Signal {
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

/// What [`Roster::poll`] found.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RosterPoll"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Poll {
    /// The alerts that are news, each given once.
    pub news: Vec<Alert>,
    /// When to poll again if nothing happens before, in milliseconds since the epoch.
    #[cfg_attr(feature = "ts", ts(type = "number | null"))]
    pub deadline: Option<i64>,
    /// Whether the [`reminders`](Roster::reminders) have changed, and should be stored.
    pub needs_saving: bool,
}

/// The sessions of one host. Listing them costs the same however many are stored.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    live: HashMap<String, Session>,
    /// Newest first.
    stored: Vec<StoredSession>,
    archived: HashSet<String>,
    watches: HashMap<String, Watch>,
    reminders: Reminders,
    needs_saving: bool,
}

impl Roster {
    /// Starts to follow a session whose agent is live, from the beginning of its log.
    pub fn open(&mut self, header: Header) -> &mut Session {
        self.live.entry(header.id.clone()).insert_entry(Session::new(header)).into_mut()
    }

    /// Stops following a session whose agent has gone, and lists it as stored.
    pub fn close(&mut self, id: &str) {
        let Some(session) = self.live.remove(id) else { return };
        self.watches.remove(id);
        if session.header.is_subagent() {
            self.set_reminder(id, None);
        }
        self.handle_stored([StoredSession {
            title: session.title(),
            updated_at: updated_at(&session),
            blank: session.prompted_at.is_none(),
            subagent: session.header.is_subagent(),
            session_id: session.header.id,
            cwd: session.header.cwd,
        }]);
    }

    /// Takes sessions that are on disk. Blank ones and finished subagents are not worth listing,
    /// unless there is a reminder for them.
    pub fn handle_stored(&mut self, sessions: impl IntoIterator<Item = StoredSession>) {
        let is_listed = |stored: &StoredSession| {
            !(stored.blank || stored.subagent) || self.reminders.contains_key(&stored.session_id)
        };
        let sessions: Vec<_> = sessions.into_iter().filter(is_listed).collect();
        let ids: HashSet<_> = sessions.iter().map(|stored| &stored.session_id).collect();
        self.stored.retain(|stored| !ids.contains(&stored.session_id));
        self.stored.extend(sessions);
        self.stored.sort_by_key(|stored| Reverse(stored.updated_at));
    }

    /// Takes the ids of all the archived sessions.
    pub fn handle_archived(&mut self, ids: impl IntoIterator<Item = String>) {
        self.archived = ids.into_iter().collect();
    }

    /// Takes the reminders that an earlier run stored. Call it before
    /// [`handle_stored`](Self::handle_stored), since only those of listed sessions show.
    pub fn handle_reminders(&mut self, reminders: Reminders) {
        let newer = std::mem::replace(&mut self.reminders, reminders);
        self.reminders.extend(newer);
    }

    /// Takes the news that a person has looked at a session, which ends its alert for having finished.
    pub fn handle_seen(&mut self, id: &str) {
        if let Some(watch) = self.watches.get_mut(id).filter(|watch| watch.has_finished()) {
            watch.raised = None;
        }
    }

    /// Drops the reminder for a subagent that is no longer live, and gives whether it was one.
    pub fn dismiss_stored_subagent(&mut self, id: &str) -> bool {
        let is_it = |stored: &mut StoredSession| stored.subagent && stored.session_id == id;
        let found = !self.live.contains_key(id) && self.stored.extract_if(.., is_it).count() > 0;
        if found {
            self.set_reminder(id, None);
        }
        found
    }

    /// Brings alerts and reminders up to date. Call it after every change, and at its deadline.
    /// A task is long if it took `long_task_ms`.
    pub fn poll(&mut self, long_task_ms: i64, now: i64) -> Poll {
        let running = self.live.values().filter(|session| session.is_running());
        let busy: HashSet<_> = running.flat_map(|session| self.lineage(session)).collect();
        let sights: Vec<_> = (self.shown_live())
            .map(|session| {
                let (id, standing) = (session.header.id.clone(), session.standing());
                let sight = sight_of(session, &standing, busy.contains(&*id));
                (id, sight, session.tracker.has_moved, session.reminder(&standing))
            })
            .collect();

        let mut poll = Poll::default();
        for (id, sight, has_moved, reminder) in sights {
            self.set_reminder(&id, reminder);
            let watch = self.watches.entry(id.clone()).or_insert_with(Watch::new);
            let is_raised = watch.look(sight, has_moved, long_task_ms, now);
            poll.deadline = poll.deadline.into_iter().chain(watch.deadline).min();
            if let Some(raised) = watch.raised.filter(|raised| is_raised && raised.is_news) {
                poll.news.push(alert(&id, self.live[&id].title(), raised));
            }
        }
        poll.needs_saving = std::mem::take(&mut self.needs_saving);
        poll
    }

    /// What to store, so that the sessions that need a person are known after a restart.
    pub fn reminders(&self) -> &Reminders {
        &self.reminders
    }

    /// The alerts that stand, oldest first.
    pub fn alerts(&self) -> Vec<Alert> {
        let live = self.shown_live().filter_map(|session| {
            let id = &session.header.id;
            Some(alert(id, session.title(), self.watches.get(id)?.raised?))
        });
        let stored = self.reminded().filter_map(|(stored, Standing { needs, since, .. })| {
            let raised =
                Raised { state: AlertState::Needs((*needs)?), since: *since, is_news: false };
            Some(alert(&stored.session_id, stored.title.clone(), raised))
        });
        let mut alerts: Vec<_> = live.chain(stored).collect();
        alerts.sort_by(|a, b| (a.since, &a.session_id).cmp(&(b.since, &b.session_id)));
        alerts
    }

    /// How many sessions need a person.
    pub fn needing(&self) -> usize {
        let live = self.shown_live().filter(|session| session.standing().needs.is_some());
        live.count() + self.reminded().count()
    }

    /// A live session.
    ///
    /// # Errors
    ///
    /// If it is not [open](Self::open).
    pub fn session(&mut self, id: &str) -> Result<&mut Session, Error> {
        self.live.get_mut(id).ok_or_else(|| Error::UnknownSession(id.into()))
    }

    /// Checks that nothing known about a session, live or not, forbids sending to it.
    ///
    /// # Errors
    ///
    /// If it is archived, or a subagent's that is not running.
    pub fn check_writable(&self, id: &str) -> Result<(), Error> {
        self.check_openable(id)?;
        self.live.get(id).map_or(Ok(()), Session::check_writable)
    }

    /// Checks that nothing known about a session forbids loading it, to see or change its receipts.
    ///
    /// # Errors
    ///
    /// If it is archived, or a subagent's that has gone.
    pub fn check_openable(&self, id: &str) -> Result<(), Error> {
        let is_it = |stored: &StoredSession| stored.subagent && stored.session_id == id;
        if self.archived.contains(id) {
            Err(Error::Archived(id.into()))
        } else if !self.live.contains_key(id) && self.stored.iter().any(is_it) {
            Err(Error::ReadOnly(id.into()))
        } else {
            Ok(())
        }
    }

    /// The conversations that need a person, the busy and held ones, and then the 20 most recent
    /// others. Each is followed by its subagents.
    pub fn rows(&self) -> Vec<Row> {
        let mut children: HashMap<&str, Vec<&Session>> = HashMap::new();
        let mut roots = Vec::new();
        for session in self.shown_live() {
            match session.parent().filter(|parent| self.live.contains_key(*parent)) {
                Some(parent) => children.entry(parent).or_default().push(session),
                None => roots.push(session),
            }
        }
        for siblings in children.values_mut() {
            siblings.sort_by_key(|session| (session.header.created_at, &session.header.id));
        }

        let others = self.shown_stored().filter(|it| !self.reminders.contains_key(&it.session_id));
        let mut families: Vec<_> =
            roots.into_iter().map(|root| Family::live(root, &children, &self.watches)).collect();
        families.extend(self.reminded().map(|(it, standing)| Family::stored(it, standing.clone())));
        families.extend(
            others.take(RECENT).map(|it| Family::stored(it, Standing::idle(it.updated_at))),
        );
        families.sort_by(|a, b| a.rank().cmp(&b.rank()));
        let busy = families.partition_point(|family| family.group() != Group::Other);
        families.into_iter().take(busy + RECENT).flat_map(|family| family.rows).collect()
    }

    /// The most pressing thing that any listed session is doing.
    pub fn signal(&self) -> Signal {
        let live = self.shown_live().map(|session| Signal::of(&session.standing()));
        let stored = self.reminded().map(|(_, standing)| Signal::of(standing));
        live.chain(stored).max().unwrap_or(Signal::Idle)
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

    /// Those that are not archived, and work for no session that is.
    fn shown_live(&self) -> impl Iterator<Item = &Session> {
        self.live.values().filter(|it| !self.lineage(it).any(|id| self.archived.contains(id)))
    }

    fn shown_stored(&self) -> impl Iterator<Item = &StoredSession> {
        self.stored.iter().filter(|stored| self.is_shown_as_stored(&stored.session_id))
    }

    fn is_shown_as_stored(&self, id: &str) -> bool {
        !self.live.contains_key(id) && !self.archived.contains(id)
    }

    /// The stored sessions that need a person.
    fn reminded(&self) -> impl Iterator<Item = (&StoredSession, &Standing)> {
        let shown = self.reminders.iter().filter(|(id, _)| self.is_shown_as_stored(id));
        shown.filter_map(|(id, standing)| {
            Some((self.stored.iter().find(|stored| stored.session_id == *id)?, standing))
        })
    }

    /// Its id, and those of the sessions that it works for.
    fn lineage<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = &'a str> {
        let parent_of = |id: &&str| self.live.get(*id)?.parent();
        std::iter::successors(Some(session.header.id.as_str()), parent_of).take(self.live.len() + 1)
    }
}

fn sight_of(session: &Session, standing: &Standing, is_busy: bool) -> Sight {
    let is_asked_for =
        standing.needs == Some(Need::Held) && session.tracker.facts.hold.is_asked_for;
    match standing.needs {
        // A second question is news, even if no poll came between the two.
        Some(need @ (Need::Answer | Need::Approval)) => {
            Sight::Needs { need, since: standing.since, is_asked_for }
        }
        Some(need) => Sight::Needs { need, since: 0, is_asked_for },
        None if is_busy || matches!(standing.activity, Activity::Held { .. }) => Sight::Busy,
        None => Sight::Resting {
            has_finished: session.tracker.ending == Ending::Finished
                && !session.header.is_subagent(),
        },
    }
}

fn alert(id: &str, title: Option<String>, Raised { state, since, is_news }: Raised) -> Alert {
    Alert { session_id: id.into(), title, state, since, is_news }
}

fn updated_at(session: &Session) -> i64 {
    session.prompted_at.unwrap_or(session.header.created_at)
}

/// The parts of the list, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Needing,
    Busy,
    Held,
    JustFinished,
    Other,
}

impl Group {
    fn of(row: &Row) -> Self {
        match row.activity {
            _ if row.needs.is_some() => Self::Needing,
            _ if row.running => Self::Busy,
            Activity::Held { .. } => Self::Held,
            _ if row.just_finished => Self::JustFinished,
            _ => Self::Other,
        }
    }
}

/// A conversation and its subagents, which move through the list together.
struct Family {
    rows: Vec<Row>,
    blank: bool,
    updated_at: i64,
}

impl Family {
    fn live(
        root: &Session,
        children: &HashMap<&str, Vec<&Session>>,
        watches: &HashMap<String, Watch>,
    ) -> Self {
        let mut rows = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((session, depth)) = stack.pop() {
            let Standing { activity, since, needs, detail } = session.standing();
            rows.push(Row {
                session_id: session.header.id.clone(),
                title: session.title(),
                cwd: session.header.cwd.clone(),
                running: session.is_running(),
                activity,
                since,
                needs,
                detail,
                just_finished: watches.get(&session.header.id).is_some_and(Watch::has_finished),
                subagent: session.header.is_subagent(),
                parent_session_id: session.parent().map(Into::into),
                depth,
                read_only: session.check_writable().is_err(),
            });
            let own = children.get(session.header.id.as_str()).into_iter().flatten();
            stack.extend(own.rev().map(|&child| (child, depth + 1)));
        }
        let blank = root.prompted_at.is_none() && root.title().is_none();
        Self { rows, blank, updated_at: updated_at(root) }
    }

    fn stored(stored: &StoredSession, standing: Standing) -> Self {
        let Standing { activity, since, needs, detail } = standing;
        let row = Row {
            session_id: stored.session_id.clone(),
            title: stored.title.clone(),
            cwd: stored.cwd.clone(),
            running: false,
            activity,
            since,
            needs,
            detail,
            just_finished: false,
            subagent: stored.subagent,
            parent_session_id: None,
            depth: 0,
            read_only: stored.subagent,
        };
        Self { rows: vec![row], blank: false, updated_at: stored.updated_at }
    }

    fn group(&self) -> Group {
        self.rows.iter().map(Group::of).min().unwrap_or(Group::Other)
    }

    fn rank(&self) -> impl Ord {
        let root = &self.rows[0];
        (self.group(), !root.running, self.blank, Reverse(self.updated_at), &root.session_id)
    }
}
