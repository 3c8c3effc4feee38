//! Reads many logs at once, and gives only once what several of them hold.
//!
//! A fork starts with a copy of its parent's events, which belong to the parent. If the parent's
//! log is gone, they belong to the oldest session that still has them. A folder may also hold two
//! copies of one session. In those two cases alone, items are told apart by a fingerprint.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;

use super::{Problem, Session, Sessions};
use crate::file::skimming::Skimmed;

/// How many logs' findings are held at a time.
const LOGS_AT_ONCE: usize = 256;

/// Something that was found in a log.
pub(super) trait Finding: Send {
    fn seq(&self) -> u64;
    /// The same for every copy of it. Migration renumbers events, so the seq is no part of it.
    fn fingerprint(&self) -> u64;
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Sessions {
    /// Runs `read` on every session, and gives each finding once. If `has_parent` is true of a session,
    /// what it inherited is left out, since its parent has it.
    pub(super) fn each_once<'a, T: Finding + 'a>(
        &'a self,
        has_parent: impl Fn(&Session) -> bool + 'a,
        read: impl Fn(&Session) -> (Vec<T>, Skimmed) + Sync + 'a,
    ) -> impl Iterator<Item = Result<(&'a Session, T), Problem>> {
        let is_orphan = |it: &Session| it.header.parent_session.is_some() && !has_parent(it);
        let mut order: Vec<_> = self.iter().map(|session| (session, is_orphan(session))).collect();
        order.sort_by_key(|(_, is_orphan)| *is_orphan);
        let may_repeat = self.by_id.len() < order.len() || order.iter().any(|(_, it)| *it);
        let batches: Vec<_> = order.chunks(LOGS_AT_ONCE).map(<[_]>::to_vec).collect();
        let logs = batches.into_iter().flat_map(move |batch| {
            let read = |(session, is_orphan)| (session, is_orphan, read(session));
            batch.into_par_iter().with_max_len(1).map(read).collect::<Vec<_>>()
        });
        let mut seen = Seen::default();
        logs.flat_map(
            move |(session, is_orphan, (mut found, Skimmed { inherited, title, error }))| {
                session.title.get_or_init(|| title);
                found.retain(|it| is_orphan || it.seq() >= inherited);
                if may_repeat {
                    seen.drop_repeats(&session.header.id, inherited, &mut found);
                }
                let problem = error.map(|error| Err(Problem::new(Some(&session.log), error)));
                found.into_iter().map(move |it| Ok((session, it))).chain(problem)
            },
        )
    }
}

/// The fingerprints of earlier logs.
#[derive(Default)]
struct Seen<'a> {
    anywhere: HashSet<u64>,
    by_session: HashMap<&'a str, Vec<u64>>,
}

impl<'a> Seen<'a> {
    fn drop_repeats(&mut self, id: &'a str, inherited: u64, found: &mut Vec<impl Finding>) {
        let earlier = self.by_session.entry(id).or_default();
        let in_a_copy: HashSet<_> = earlier.iter().collect();
        found.retain(|it| match it.seq() < inherited {
            true => !self.anywhere.contains(&it.fingerprint()),
            false => !in_a_copy.contains(&it.fingerprint()),
        });
        earlier.extend(found.iter().map(Finding::fingerprint));
        self.anywhere.extend(found.iter().map(Finding::fingerprint));
    }
}
