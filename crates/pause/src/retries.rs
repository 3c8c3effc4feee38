//! When each session that is held for an outage is tried again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Outage, View};

const FIRST_WAIT_MS: u64 = 10_000;
const LONGEST_WAIT_MS: u64 = 300_000;
/// A try that has neither failed nor been answered by now keeps no other session waiting.
const LONGEST_TRY_MS: u64 = 300_000;
/// How many sessions ask a provider at once when it has just come back.
const AT_A_TIME: usize = 3;

/// The schedule of tries for all sessions. Times are milliseconds since the Unix epoch.
///
/// While a provider is down, its sessions take turns to send one request, at longer and longer
/// intervals. When one is answered, the rest go on a few at a time.
///
/// Tell it what happens with the `handle_*` methods. Call [`poll`](Self::poll) after each, and at
/// the [`deadline`](Self::deadline).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retries {
    sessions: BTreeMap<String, Session>,
    /// The providers that have not answered since their last failure.
    down: BTreeMap<String, Backoff>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session {
    outage: Outage,
    stage: Stage,
    /// The time limit counts from here.
    since: u64,
    tried_at: Option<u64>,
    /// A person has asked for its next try, so no time limit stops that one.
    is_resumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Stage {
    /// It is tried when its turn comes.
    Waiting,
    /// It has been let go, and has no answer yet.
    Trying,
    /// Only a person starts it.
    Paused,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Backoff {
    failed_tries: u32,
    next_try: u64,
    /// From the provider's Retry-After.
    not_before: u64,
}

impl Backoff {
    fn due(&self) -> u64 {
        self.next_try.max(self.not_before)
    }
}

/// Something for the host to do to a session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum RetryAction {
    /// Load it, and withdraw [`OUTAGE`](crate::OUTAGE) from its hold.
    Try {
        /// The session.
        id: String,
    },
    /// Send its hold [`Input::StopWaiting`](crate::Input::StopWaiting), since it now needs a person.
    Pause {
        /// The session.
        id: String,
    },
}

/// What lies ahead of a session that is held for an outage.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outlook {
    /// When its provider is next tried. It is `None` if only a person starts the session.
    #[cfg_attr(feature = "ts", ts(type = "number | null"))]
    pub next_try: Option<u64>,
    /// How many other sessions wait for a person, for the same cause at the same provider.
    pub alike: usize,
}

impl Retries {
    /// The sessions that it knows of.
    pub fn sessions(&self) -> impl Iterator<Item = &str> {
        self.sessions.keys().map(String::as_str)
    }

    /// Whether the session's request in flight is a try, which the host must not repeat by itself.
    pub fn is_trying(&self, id: &str) -> bool {
        self.sessions.get(id).is_some_and(|session| session.stage == Stage::Trying)
    }

    /// The session is now held for `outage`.
    pub fn handle_failure(&mut self, id: &str, outage: Outage, retry_after_ms: u64, now: u64) {
        let was_trying = self.is_trying(id);
        let earlier = self.sessions.remove(id).filter(|it| it.outage.provider == outage.provider);
        let stage = if outage.cause.is_passing() { Stage::Waiting } else { Stage::Paused };
        if stage == Stage::Waiting {
            let was_up = !self.down.contains_key(&outage.provider);
            let backoff = self.down.entry(outage.provider.clone()).or_default();
            backoff.not_before = backoff.not_before.max(now.saturating_add(retry_after_ms));
            if was_up {
                backoff.next_try = now + FIRST_WAIT_MS;
            } else if earlier.is_none() {
                // However long the others have waited, a session's first try comes soon.
                backoff.next_try = backoff.next_try.min(now + FIRST_WAIT_MS);
            } else if was_trying {
                backoff.failed_tries += 1;
                let wait = FIRST_WAIT_MS << backoff.failed_tries.min(16);
                backoff.next_try = now + wait.min(LONGEST_WAIT_MS);
            }
        } else {
            // Those that a person resumed together with it would only fail in the same way.
            for alike in self.sessions.values_mut().filter(|it| it.is(Stage::Waiting, &outage)) {
                alike.stage = Stage::Paused;
            }
        }
        let (since, tried_at) = earlier.map_or((now, None), |it| (it.since, it.tried_at));
        self.sessions
            .insert(id.into(), Session { outage, stage, since, tried_at, is_resumed: false });
        self.tidy();
    }

    /// `provider` has answered the session, or one of its subagents.
    pub fn handle_answer(&mut self, id: &str, provider: &str) {
        if !self.is_trying(id) {
            return;
        }
        if self.sessions.remove(id).is_some_and(|session| session.outage.provider == provider) {
            self.down.remove(provider);
        }
        self.tidy();
    }

    /// A person has resumed the session.
    pub fn handle_resume(&mut self, id: &str, now: u64) {
        if let Some(session) = self.sessions.get_mut(id) {
            session.since = if session.stage == Stage::Paused { now } else { session.since };
            (session.stage, session.tried_at) = (Stage::Trying, Some(now));
        }
    }

    /// A person has resumed all that wait for one because of `outage`. One of them goes first.
    pub fn handle_resume_alike(&mut self, outage: &Outage, now: u64) {
        for session in self.sessions.values_mut().filter(|it| it.is(Stage::Paused, outage)) {
            (session.stage, session.since, session.is_resumed) = (Stage::Waiting, now, true);
        }
        self.down.insert(outage.provider.clone(), Backoff::default());
        self.tidy();
    }

    /// Takes a look at a loaded session, and forgets it if it was stopped or has moved on.
    /// `is_busy` says whether it or one of its subagents runs.
    ///
    /// Gives the outage to hold it for again, if the host went down in the middle of a try.
    pub fn handle_view(&mut self, id: &str, view: &View, is_busy: bool) -> Option<Outage> {
        let session = self.sessions.get(id).filter(|_| view.outage.is_none())?;
        if view.interrupted && session.stage != Stage::Paused {
            return Some(session.outage.clone());
        }
        if !(session.stage == Stage::Trying && is_busy && view.holders.is_empty()) {
            self.forget(id);
        }
        None
    }

    /// Tries the session no more, as when it is archived or does not open. Its hold stays.
    pub fn forget(&mut self, id: &str) {
        self.sessions.remove(id);
        self.tidy();
    }

    /// Takes over the schedule of a process that has ended. Its tries in flight are made again.
    pub fn adopt(&mut self, other: Self) {
        for (id, mut session) in other.sessions {
            if session.stage == Stage::Trying {
                let is_passing = session.outage.cause.is_passing();
                session.stage = if is_passing { Stage::Waiting } else { Stage::Paused };
            }
            if session.stage == Stage::Waiting {
                self.down.entry(session.outage.provider.clone()).or_default();
            }
            self.sessions.entry(id).or_insert(session);
        }
        for (provider, backoff) in other.down {
            let known = self.down.entry(provider).or_default();
            if backoff.due() > known.due() {
                *known = backoff;
            }
        }
    }

    /// What is due. A session that has waited for `limit_ms` is tried no more.
    pub fn poll(&mut self, now: u64, limit_ms: u64) -> Vec<RetryAction> {
        let mut actions = Vec::new();
        for (id, session) in &mut self.sessions {
            let backoff = self.down.get(&session.outage.provider);
            let is_over =
                backoff.map_or(now, |it| it.not_before.max(now)) >= session.since + limit_ms;
            if session.stage == Stage::Waiting && is_over && !session.is_resumed {
                session.stage = Stage::Paused;
                actions.push(RetryAction::Pause { id: id.clone() });
            }
        }
        self.tidy();
        while let Some(id) = self.next_due(now) {
            self.handle_resume(&id, now);
            actions.push(RetryAction::Try { id });
        }
        actions
    }

    /// When [`poll`](Self::poll) next has something to do, if nothing else happens.
    pub fn deadline(&self, now: u64, limit_ms: u64) -> Option<u64> {
        let waiting = self.sessions.values().filter(|session| session.stage == Stage::Waiting);
        let limits = waiting.clone().map(|session| session.since + limit_ms);
        let providers = BTreeSet::from_iter(waiting.map(|session| &session.outage.provider));
        let due = providers.iter().filter_map(|&provider| Some(self.down.get(provider)?.due()));
        let tries = providers.iter().flat_map(|provider| self.ends_of_tries(provider, now));
        limits.chain(due).chain(tries).filter(|&time| time > now).min()
    }

    /// What lies ahead of a session that is held for `outage`.
    pub fn outlook(&self, id: &str, outage: &Outage) -> Outlook {
        let is_scheduled = self.sessions.get(id).is_some_and(|it| it.stage != Stage::Paused);
        let due = self.down.get(&outage.provider).map_or(0, Backoff::due);
        let others = self.sessions.iter().filter(|(other, _)| *other != id);
        let alike = others.filter(|(_, session)| session.is(Stage::Paused, outage)).count();
        Outlook { next_try: is_scheduled.then_some(due), alike }
    }

    /// The one that was tried longest ago goes first, so a session that always fails blocks no other.
    fn next_due(&self, now: u64) -> Option<String> {
        let has_room = |provider: &str| match self.down.get(provider) {
            Some(backoff) => now >= backoff.due() && self.ends_of_tries(provider, now).count() == 0,
            None => self.ends_of_tries(provider, now).count() < AT_A_TIME,
        };
        let providers = BTreeSet::from_iter(self.sessions.values().map(|it| &*it.outage.provider));
        let open = BTreeSet::from_iter(providers.into_iter().filter(|it| has_room(it)));
        let waiting = self.sessions.iter().filter(|(_, session)| {
            session.stage == Stage::Waiting && open.contains(&*session.outage.provider)
        });
        waiting.min_by_key(|(_, it)| (it.tried_at, it.since)).map(|(id, _)| id.clone())
    }

    /// When each try in flight stops keeping other sessions waiting.
    fn ends_of_tries(&self, provider: &str, now: u64) -> impl Iterator<Item = u64> {
        let trying = self.sessions.values().filter(|session| session.stage == Stage::Trying);
        let here = trying.filter(move |session| session.outage.provider == provider);
        here.filter_map(|it| Some(it.tried_at? + LONGEST_TRY_MS)).filter(move |&end| end > now)
    }

    /// A provider that nobody waits for starts afresh at its next failure.
    fn tidy(&mut self) {
        let scheduled = self.sessions.values().filter(|session| session.stage != Stage::Paused);
        let providers = BTreeSet::from_iter(scheduled.map(|session| &session.outage.provider));
        self.down.retain(|provider, _| providers.contains(provider));
    }
}

impl Session {
    fn is(&self, stage: Stage, outage: &Outage) -> bool {
        self.stage == stage
            && self.outage.cause == outage.cause
            && self.outage.provider == outage.provider
    }
}
