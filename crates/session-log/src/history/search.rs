//! Finds the messages that match a query, with no index.

use std::cmp::Reverse;
use std::ops::Range;

use super::once::{Finding, hash};
use super::{Problem, Query, Session, Sessions};
use crate::file::LineFilter;
use crate::file::skimming::Skimmed;
use crate::{Entry, EntryKind, Transcript};

/// How much of a message is kept around a match, in bytes.
const BEFORE: usize = 48;
const EXCERPT: usize = 160;

/// A message that matches, or a tool's call or result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The event.
    pub seq: u64,
    /// Milliseconds since the epoch.
    pub time: i64,
    /// The turn.
    pub turn: u32,
    /// Who said it.
    pub kind: EntryKind,
    /// The text around the first match, with `…` where it was cut.
    pub excerpt: Box<str>,
    /// The bytes of the excerpt that match.
    pub matched: Range<u16>,
}

impl Sessions {
    /// Every match, newest first, and the logs that could not be read whole. Text that a fork
    /// inherited is found once: in its parent, if that is one of these sessions.
    ///
    /// ```no_run
    /// use bridle_session_log::{Home, Query, Sessions};
    ///
    /// let sessions = Sessions::of(Home::at("/home/me/.dsh").logs());
    /// let (hits, _problems) = sessions.search(&Query::words("retry 超时")?);
    /// for (session, hit) in hits {
    ///     println!("{}, turn {}: {}", session.header.id, hit.turn, hit.excerpt);
    /// }
    /// # Ok::<(), bridle_session_log::QueryError>(())
    /// ```
    pub fn search(&self, query: &Query) -> (Vec<(&Session, Hit)>, Vec<Problem>) {
        let (query, filter) = (query.clone(), line_filter(query.clone()));
        let read = move |session: &Session| search_one(session, &query, &filter);
        let (mut hits, mut problems) = (Vec::new(), Vec::new());
        for found in self.each_once(|session| self.parent(session).is_some(), read) {
            match found {
                Ok(hit) => hits.push(hit),
                Err(problem) => problems.push(problem),
            }
        }
        hits.sort_unstable_by_key(|(session, hit)| {
            (Reverse((hit.time, hit.seq)), &session.header.id, hit.kind as u8)
        });
        (hits, problems)
    }
}

impl Finding for Hit {
    fn seq(&self) -> u64 {
        self.seq
    }

    fn fingerprint(&self) -> u64 {
        hash((self.time, self.kind, &self.excerpt))
    }
}

fn line_filter(query: Query) -> LineFilter {
    LineFilter::new(move |kind, line| match kind {
        b"turn/start" => true,
        b"user/message" | b"steering/message" | b"assistant/message" | b"agent/inbox/spliced" => {
            query.may_match(line)
        }
        b"tool/result" => query.tools && query.may_match(line),
        _ => false,
    })
}

fn search_one(session: &Session, query: &Query, filter: &LineFilter) -> (Vec<Hit>, Skimmed) {
    let (mut transcript, mut hits) = (Transcript::new(), Vec::new());
    let skimmed = session.log.skim(filter, |row| {
        if let Some(event) = row.without_streams() {
            let mut entries = transcript.apply(&event);
            entries.retain(|entry| query.covers(entry.kind));
            entries.dedup_by(join_words);
            hits.extend(entries.iter().filter_map(|entry| hit(entry, query)));
        }
    });
    hits.extend(transcript.finish().filter_map(|entry| hit(&entry, query)));
    hits.shrink_to_fit();
    (hits, skimmed)
}

/// A reply may come in several blocks, and still is one message.
fn join_words(next: &mut Entry, first: &mut Entry) -> bool {
    let are_one = [first.kind, next.kind] == [EntryKind::Assistant; 2];
    if are_one {
        first.text.extend(["\n", &next.text]);
    }
    are_one
}

fn hit(entry: &Entry, query: &Query) -> Option<Hit> {
    let text = entry.readable_text();
    let found = query.find(&text)?;
    let start = text.ceil_char_boundary(found.start.saturating_sub(BEFORE));
    let end = text.floor_char_boundary(start + EXCERPT);
    let [head, tail] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    let place = |at: usize| (head.len() + at.min(end) - start) as u16;
    Some(Hit {
        seq: entry.seq,
        time: entry.time,
        turn: entry.turn,
        kind: entry.kind,
        excerpt: [head, &text[start..end], tail].concat().into(),
        matched: place(found.start)..place(found.end),
    })
}
