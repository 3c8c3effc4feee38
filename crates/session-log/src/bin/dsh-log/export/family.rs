//! Reads a session with its subagents, and finds where in it each of them was started.

use std::collections::HashSet;

use bridle_session_log::{Entry, EntryKind, Error, Header, Log, Session, Sessions};

use crate::wording;

pub(super) struct Family {
    pub(super) head: Member,
    /// What is wrong with any of the logs.
    pub(super) problems: Vec<String>,
}

pub(super) struct Member {
    pub(super) header: Option<Header>,
    pub(super) title: Option<String>,
    pub(super) entries: Vec<Entry>,
    /// Each with the index of the entry that it follows.
    pub(super) subagents: Vec<(usize, Member)>,
}

struct Reading<'a> {
    sessions: &'a Sessions,
    /// Edited headers could name each other as parents, and a folder may hold a session twice.
    seen: HashSet<String>,
    problems: Vec<String>,
}

impl Family {
    pub(super) fn read(log: &Log, sessions: &Sessions) -> Result<Self, Error> {
        let mut reading = Reading { sessions, seen: HashSet::new(), problems: Vec::new() };
        let head = reading.member(log, true)?;
        Ok(Self { head, problems: reading.problems })
    }
}

impl Reading<'_> {
    fn member(&mut self, log: &Log, is_head: bool) -> Result<Member, Error> {
        let summary = log.summary()?;
        wording::refusal(&summary.report).inspect(|cause| self.note(log, cause));
        let mut entries: Vec<_> = log.transcript()?.collect::<Result<_, _>>()?;
        // What a subagent inherited is on the page already.
        entries.retain(|entry| is_head || entry.seq >= summary.inherited_events);
        let header = summary.report.header;
        let mut member =
            Member { header: header.clone(), title: summary.title, entries, subagents: Vec::new() };
        let Some(header) = header else { return Ok(member) };
        self.seen.insert(header.id.clone());

        let sessions = self.sessions;
        // A version shows the calls that it inherited, whose subagents are its ancestors' children.
        let parent =
            header.parent_session.as_ref().and_then(|id| sessions.get(id)).filter(|_| is_head);
        let ancestors =
            std::iter::successors(parent, |it| sessions.parent(it)).take(sessions.iter().len());
        let inherited = ancestors.flat_map(|it| sessions.children(&it.header.id));
        let inherited = inherited.filter(|it| it.header.created_at <= header.created_at);
        for session in inherited.chain(sessions.children(&header.id)) {
            let Some(subagent) = self.subagent(session) else { continue };
            let is_own = session.header.parent_session.as_ref() == Some(&header.id);
            let place = match member.call_that_started(&subagent, &session.header) {
                Some(call) if is_own || member.entries[call].seq < summary.inherited_events => call,
                _ if is_own => member.last_entry_before(session.header.created_at),
                _ => continue,
            };
            member.subagents.push((place, subagent));
        }
        Ok(member)
    }

    fn subagent(&mut self, Session { log, header, .. }: &Session) -> Option<Member> {
        if !header.is_subagent() || self.seen.contains(&header.id) {
            return None;
        }
        self.member(log, false).inspect_err(|error| self.note(log, &error.to_string())).ok()
    }

    fn note(&mut self, log: &Log, cause: &str) {
        self.problems.extend(log.path().map(|path| format!("{}: {cause}", path.display())));
    }
}

impl Member {
    /// No event links the two, so this goes by the subagent's task, and then by the time.
    fn call_that_started(&self, subagent: &Self, header: &Header) -> Option<usize> {
        let task = subagent.entries.iter().find(|entry| entry.kind == EntryKind::User)?;
        let is_free = |index: usize| self.subagents.iter().all(|(taken, _)| *taken != index);
        let gives_task = |entry: &Entry| {
            let arguments = entry.text.contains("prompt").then(|| entry.arguments()).flatten();
            arguments
                .is_some_and(|it| it["prompt"].as_str().is_some_and(|it| task.text.contains(it)))
        };
        let calls =
            self.entries.iter().enumerate().filter(|(index, it)| gives_task(it) && is_free(*index));
        calls.min_by_key(|(_, call)| call.time.abs_diff(header.created_at)).map(|(index, _)| index)
    }

    fn last_entry_before(&self, time: i64) -> usize {
        let is_earlier = |entry: &Entry| entry.kind != EntryKind::Unsent && entry.time <= time;
        self.entries.iter().rposition(is_earlier).unwrap_or(0)
    }
}
