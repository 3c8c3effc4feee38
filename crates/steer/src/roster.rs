//! Which sessions to list, and in what order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use bridle_session_log::Header;
use serde::{Deserialize, Serialize};

use crate::{Activity, Error, Session};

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
    /// For a subagent, the session that it works for.
    pub parent_session_id: Option<String>,
    /// How many of its ancestors are listed above it.
    pub depth: u32,
    /// Whether it refuses input from a person.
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
    /// One waits for a person.
    Waiting,
}

impl Signal {
    fn of(activity: &Activity) -> Self {
        match activity {
            Activity::Answer | Activity::Approval => Self::Waiting,
            Activity::Thinking | Activity::Tool { .. } => Self::Working,
            Activity::Held { .. } | Activity::Idle => Self::Idle,
        }
    }
}

/// The sessions of one host. Listing them costs the same however many are stored.
#[derive(Debug, Clone, Default)]
pub struct Roster {
    live: HashMap<String, Session>,
    /// Newest first.
    stored: Vec<StoredSession>,
    archived: HashSet<String>,
}

impl Roster {
    /// Starts to follow a session whose agent is live, from the beginning of its log.
    pub fn open(&mut self, header: Header) -> &mut Session {
        self.live.entry(header.id.clone()).insert_entry(Session::new(header)).into_mut()
    }

    /// Stops following a session whose agent has gone, and lists it as stored.
    pub fn close(&mut self, id: &str) {
        let Some(session) = self.live.remove(id) else { return };
        self.handle_stored([StoredSession {
            updated_at: updated_at(&session),
            blank: session.prompted_at.is_none(),
            subagent: session.header.is_subagent(),
            session_id: session.header.id,
            title: session.title,
            cwd: session.header.cwd,
        }]);
    }

    /// Takes sessions that are on disk. Blank ones and finished subagents are not worth listing.
    pub fn handle_stored(&mut self, sessions: impl IntoIterator<Item = StoredSession>) {
        let sessions: Vec<_> =
            sessions.into_iter().filter(|stored| !stored.blank && !stored.subagent).collect();
        let ids: HashSet<_> = sessions.iter().map(|stored| &stored.session_id).collect();
        self.stored.retain(|stored| !ids.contains(&stored.session_id));
        self.stored.extend(sessions);
        self.stored.sort_by_key(|stored| Reverse(stored.updated_at));
    }

    /// Takes the ids of all the archived sessions.
    pub fn handle_archived(&mut self, ids: impl IntoIterator<Item = String>) {
        self.archived = ids.into_iter().collect();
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
    /// If it is archived, or a subagent's.
    pub fn check_writable(&self, id: &str) -> Result<(), Error> {
        if self.archived.contains(id) {
            return Err(Error::Archived(id.into()));
        }
        match self.live.get(id) {
            Some(session) if session.header.is_subagent() => Err(Error::ReadOnly(id.into())),
            _ => Ok(()),
        }
    }

    /// The busy conversations and then the 20 most recent others, each followed by its subagents.
    pub fn rows(&self) -> Vec<Row> {
        let mut children: HashMap<&str, Vec<&Session>> = HashMap::new();
        let mut roots = Vec::new();
        for session in self.live.values().filter(|session| !self.is_hidden(session)) {
            match session.parent().filter(|parent| self.live.contains_key(*parent)) {
                Some(parent) => children.entry(parent).or_default().push(session),
                None => roots.push(session),
            }
        }
        for siblings in children.values_mut() {
            siblings.sort_by_key(|session| (session.header.created_at, &session.header.id));
        }

        let stored = self.stored.iter().filter(|StoredSession { session_id, .. }| {
            !self.live.contains_key(session_id) && !self.archived.contains(session_id)
        });
        let mut families: Vec<_> =
            roots.into_iter().map(|root| Family::live(root, &children)).collect();
        families.extend(stored.take(RECENT).map(Family::stored));
        families.sort_by(|a, b| a.rank().cmp(&b.rank()));
        let busy = families.partition_point(Family::is_busy);
        families.into_iter().take(busy + RECENT).flat_map(|family| family.rows).collect()
    }

    /// The most pressing thing that any listed session is doing.
    pub fn signal(&self) -> Signal {
        let shown = self.live.values().filter(|session| !self.is_hidden(session));
        shown.map(|session| Signal::of(&session.activity().0)).max().unwrap_or(Signal::Idle)
    }

    /// Whether it is archived, or works for a session that is.
    fn is_hidden(&self, session: &Session) -> bool {
        let parent_of = |id: &&str| self.live.get(*id)?.parent();
        std::iter::successors(Some(session.header.id.as_str()), parent_of)
            .take(self.live.len() + 1)
            .any(|id| self.archived.contains(id))
    }
}

fn updated_at(session: &Session) -> i64 {
    session.prompted_at.unwrap_or(session.header.created_at)
}

/// A conversation and its subagents, which move through the list together.
struct Family {
    rows: Vec<Row>,
    blank: bool,
    updated_at: i64,
}

impl Family {
    fn live(root: &Session, children: &HashMap<&str, Vec<&Session>>) -> Self {
        let mut rows = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((session, depth)) = stack.pop() {
            let (activity, since) = session.activity();
            rows.push(Row {
                session_id: session.header.id.clone(),
                title: session.title.clone(),
                cwd: session.header.cwd.clone(),
                running: session.is_running(),
                activity,
                since,
                parent_session_id: session.parent().map(Into::into),
                depth,
                read_only: session.header.is_subagent(),
            });
            let own = children.get(session.header.id.as_str()).into_iter().flatten();
            stack.extend(own.rev().map(|&child| (child, depth + 1)));
        }
        let blank = root.prompted_at.is_none() && root.title.is_none();
        Self { rows, blank, updated_at: updated_at(root) }
    }

    fn stored(stored: &StoredSession) -> Self {
        let row = Row {
            session_id: stored.session_id.clone(),
            title: stored.title.clone(),
            cwd: stored.cwd.clone(),
            running: false,
            activity: Activity::Idle,
            since: stored.updated_at,
            parent_session_id: None,
            depth: 0,
            read_only: false,
        };
        Self { rows: vec![row], blank: false, updated_at: stored.updated_at }
    }

    fn is_busy(&self) -> bool {
        self.rows.iter().any(|row| row.running || Signal::of(&row.activity) != Signal::Idle)
    }

    fn rank(&self) -> impl Ord {
        let root = &self.rows[0];
        (!self.is_busy(), !root.running, self.blank, Reverse(self.updated_at), &root.session_id)
    }
}
