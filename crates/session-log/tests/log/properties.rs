//! What holds for every generated session.

use bridle_session_log::{
    Closers, Encoding, EntryKind, Event, Header, Inbox, Log, Query, Sessions, Surface, Tokens,
    Turns, Verdict, check_events, generate,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{cases, read, write};

pub(crate) fn session() -> impl Strategy<Value = generate::Session> {
    (any::<u64>(), 0..=4u32).prop_map(|(seed, format)| generate::session(seed, format))
}

pub(crate) fn encoding() -> impl Strategy<Value = Encoding> {
    prop_oneof![Just(Encoding::Plain), Just(Encoding::Zstd)]
}

#[derive(Debug, Clone, PartialEq)]
struct Folds(Turns, Surface, Inbox, Tokens, Closers);

impl Folds {
    fn new(header: &Header) -> Self {
        Self(Turns::new(), Surface::new(), Inbox::new(header), Tokens::new(), Closers::new(header))
    }

    fn fold(mut self, events: &[Event]) -> Self {
        for event in events {
            self.0.apply(event);
            self.1.apply(event).unwrap();
            self.2.apply(event).unwrap();
            self.3.apply(event);
            self.4.apply(event);
        }
        self
    }
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn writing_then_reading_is_the_identity(session in session(), encoding in encoding(), batch in 1..60usize) {
        prop_assert_eq!(check_events(&session.header, &session.events), []);
        let bytes = write(&session.header, &session.events, encoding, batch);
        let reader = Log::from_bytes(&*bytes).events().unwrap();
        prop_assert_eq!(reader.header(), &session.header);
        prop_assert_eq!(read(&bytes), session.events);
    }

    /// The first piece comes from a stored log, and the rest as a live host would send it.
    #[test]
    fn folding_in_pieces_equals_folding_whole(session in session(), cut in any::<Index>()) {
        let generate::Session { header, events, .. } = &session;
        let (stored, live) = events.split_at(cut.index(events.len()));
        let stored = read(&write(header, stored, Encoding::Zstd, 9));
        let live: Vec<Event> = serde_json::from_str(&serde_json::to_string(live).unwrap()).unwrap();
        prop_assert_eq!(Folds::new(header).fold(&stored).fold(&live), Folds::new(header).fold(events));
    }

    #[test]
    fn a_summary_skims_to_what_the_folds_give(session in session(), cut in any::<Index>()) {
        let events = &session.events[..cut.index(session.events.len())];
        let summary = Log::from_bytes(write(&session.header, events, Encoding::Zstd, 9)).summary().unwrap();
        let open = Folds::new(&session.header).fold(events);
        prop_assert_eq!(&summary.closers, &open.4.events());
        let Folds(turns, _, _, tokens, closers) = open.fold(&summary.closers);
        prop_assert_eq!(&summary.turns[..], turns.all());
        let (inherited, own) = events.split_at(summary.inherited_events as usize);
        let total = |events: &[Event]| events.iter().fold(Tokens::new(), |mut it, event| { it.apply(event); it }).total();
        prop_assert_eq!((summary.inherited_tokens, summary.tokens), (total(inherited), total(own)));
        prop_assert_eq!(summary.inherited_tokens.output_tokens + summary.tokens.output_tokens, tokens.total().output_tokens);
        prop_assert_eq!(closers.events(), []);
    }

    /// These pass over most lines unread, and must still find what a full reading does.
    #[test]
    fn requests_and_search_agree_with_the_folds(session in session(), encoding in encoding(), word in "(?i)build|测试|🚀|\"quoted\"|<b>") {
        let log = Log::from_bytes(write(&session.header, &session.events, encoding, 9));
        let sessions = Sessions::of(vec![Ok(log.clone())]);
        let output: u64 = sessions.requests().map(|it| it.unwrap().1.usage.output_tokens).sum();
        prop_assert_eq!(output, Folds::new(&session.header).fold(&session.events).3.total().output_tokens);

        let is_said = |kind| matches!(kind, EntryKind::User | EntryKind::Unsent | EntryKind::Assistant);
        let entries = log.transcript().unwrap().map(Result::unwrap);
        let matching = entries.filter(|it| is_said(it.kind) && it.text.contains(&word.to_lowercase()));
        let mut expected = Vec::from_iter(matching.map(|it| (it.time, it.seq, it.turn)));
        expected.sort_by(|a, b| b.cmp(a));
        let (hits, _) = sessions.search(&Query::words(&word).unwrap());
        prop_assert_eq!(Vec::from_iter(hits.iter().map(|(_, it)| (it.time, it.seq, it.turn))), expected);
    }

    #[test]
    fn a_cut_at_any_byte_gives_a_prefix_or_an_error(session in session(), encoding in encoding(), cuts in any::<[Index; 8]>()) {
        let bytes = write(&session.header, &session.events, encoding, 7);
        for cut in cuts {
            let log = Log::from_bytes(&bytes[..cut.index(bytes.len())]);
            match log.events() {
                Ok(reader) => {
                    let events: Vec<_> = reader.collect::<Result<_, _>>().unwrap();
                    prop_assert_eq!(&events[..], &session.events[..events.len()]);
                }
                Err(_) => prop_assert_eq!(log.check().unwrap().verdict(), Verdict::Refused),
            }
        }
    }

    /// Bytes of JSON's own alphabet reach further in than random ones do.
    #[test]
    fn no_input_panics(
        session in session(),
        encoding in encoding(),
        edits in prop::collection::vec((any::<Index>(), prop::sample::select(&b"0189-\"{}[],:\\\nu\xff\0"[..])), 1..12),
    ) {
        let mut bytes = write(&session.header, &session.events, encoding, 7);
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        let log = Log::from_bytes(bytes);
        let summary = log.summary().map(|summary| summary.report).ok();
        prop_assert_eq!(&summary, &log.check().ok());
        prop_assert_eq!(log.repaired().ok().map(|(repair, _)| repair.before), summary);
        log.events().into_iter().flatten().for_each(drop);
        log.salvage().into_iter().flatten().for_each(drop);
    }
}
