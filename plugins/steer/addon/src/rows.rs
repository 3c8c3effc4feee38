//! Which sessions the panel lists, and in what order.

use std::cmp::Reverse;
use std::collections::HashMap;

use bridle_steer::{Activity, Need, Session, Standing, StoredSession};
use serde::Serialize;
use ts_rs::TS;

use crate::overview::Overview;

/// How many conversations are listed besides those that are busy or need a person.
const RECENT: usize = 20;

/// One line of the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SessionRow")]
#[serde(rename_all = "camelCase")]
pub(crate) struct Row {
    /// The session's id.
    pub(crate) session_id: String,
    /// Its title.
    pub(crate) title: Option<String>,
    /// Its workspace.
    pub(crate) cwd: Option<String>,
    /// Whether its agent is running.
    pub(crate) running: bool,
    /// What it is doing.
    pub(crate) activity: Activity,
    /// When that began, in milliseconds since the epoch.
    pub(crate) since: i64,
    /// What it needs of a person.
    pub(crate) needs: Option<Need>,
    /// The start of the question, the error, the running command or the undelivered message.
    pub(crate) detail: Option<String>,
    /// Whether it has finished a long task, and nobody has looked yet.
    pub(crate) just_finished: bool,
    /// Whether an agent started it.
    pub(crate) subagent: bool,
    /// For a subagent, the session that it works for.
    pub(crate) parent_session_id: Option<String>,
    /// How many of its ancestors are listed above it.
    pub(crate) depth: u32,
    /// Whether it refuses messages, as a subagent does unless it is running.
    pub(crate) read_only: bool,
}

/// The conversations that need a person, the busy and held ones, and then the most recent others.
/// Each is followed by its subagents.
pub(crate) fn list(overview: &Overview) -> Vec<Row> {
    let roster = &overview.roster;
    let mut children: HashMap<&str, Vec<&Session>> = HashMap::new();
    let mut roots = Vec::new();
    for session in roster.live() {
        match session.parent().filter(|parent| roster.get_live(parent).is_some()) {
            Some(parent) => children.entry(parent).or_default().push(session),
            None => roots.push(session),
        }
    }
    for siblings in children.values_mut() {
        siblings.sort_by_key(|session| (session.header().created_at, &session.header().id));
    }

    let live = roots.into_iter().map(|root| Family::live(root, &children, overview));
    let needing =
        overview.stored_with_needs().map(|(it, standing)| Family::stored(it, Some(standing)));
    let others = roster.stored().filter(|it| !overview.reminders().contains_key(&it.session_id));
    let recent = others.take(RECENT).map(|it| Family::stored(it, None));
    let mut families: Vec<_> = live.chain(needing).chain(recent).collect();
    families.sort_by(|a, b| a.rank().cmp(&b.rank()));
    let busy = families.partition_point(|family| family.group() != Group::Other);
    families.into_iter().take(busy + RECENT).flat_map(|family| family.rows).collect()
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
    fn live(root: &Session, children: &HashMap<&str, Vec<&Session>>, overview: &Overview) -> Self {
        let mut rows = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((session, depth)) = stack.pop() {
            let Standing { activity, since, needs, detail, .. } = session.standing();
            rows.push(Row {
                session_id: session.header().id.clone(),
                title: session.title().map(Into::into),
                cwd: session.header().cwd.clone(),
                running: session.is_running(),
                activity,
                since,
                needs,
                detail,
                just_finished: overview.has_just_finished(&session.header().id),
                subagent: session.header().is_subagent(),
                parent_session_id: session.parent().map(Into::into),
                depth,
                read_only: overview.roster.check_writable(&session.header().id).is_err(),
            });
            let own = children.get(session.header().id.as_str()).into_iter().flatten();
            stack.extend(own.rev().map(|&child| (child, depth + 1)));
        }
        let blank = root.prompted_at().is_none() && root.title().is_none();
        Self { rows, blank, updated_at: root.updated_at() }
    }

    fn stored(stored: &StoredSession, reminder: Option<&Standing>) -> Self {
        let row = Row {
            session_id: stored.session_id.clone(),
            title: stored.title.clone(),
            cwd: stored.cwd.clone(),
            running: false,
            activity: reminder.map_or(Activity::Idle, |it| it.activity.clone()),
            since: reminder.map_or(stored.updated_at, |it| it.since),
            needs: reminder.and_then(|it| it.needs),
            detail: reminder.and_then(|it| it.detail.clone()),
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
