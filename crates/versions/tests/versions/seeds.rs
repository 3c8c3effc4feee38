//! Properties of every seed that can be planned from a generated session.

use bridle_session_log::{Event, Header, Inbox, Surface, Turns, check_events, generate};
use bridle_versions::{Cascade, Operation, Plan, Present, Transcript, event_types};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every edit, retry and rewind that there is.
fn operations(transcript: &Transcript, cascade: Cascade) -> Vec<Operation> {
    let mut operations = Vec::new();
    for exchange in transcript.exchanges() {
        let prompt = exchange.prompt().map(|prompt| prompt.message().id.clone());
        operations.extend(prompt.map(|message_id| Operation::Retry { message_id, cascade }));
        let replies = exchange.entries().iter().map(|it| it.message()).filter(|it| !it.is_human());
        operations.extend(replies.map(|it| Operation::Rewind { message_id: it.id.clone() }));
        for entry in exchange.entries().iter().filter(|entry| entry.is_editable()) {
            let blocks = entry.texts().map(|(block, ..)| Some(block)).collect();
            let blocks = if entry.message().is_human() { vec![None] } else { blocks };
            operations.extend(blocks.into_iter().map(|block| Operation::Edit {
                message_id: entry.message().id.clone(),
                block,
                text: "edited".into(),
                remove: Vec::new(),
                cascade,
            }));
        }
    }
    operations
}

/// The log of the new session, as a host writes it.
fn child(parent: &Header, events: &[Event], plan: &Plan) -> (Header, Vec<Event>) {
    let mut seed = [&events[..plan.seed.keep as usize], &plan.seed.append].concat();
    let mut header = Header::new(parent.version, "child", 0);
    header.parent_session = Some(parent.id.clone());
    header.seed_length = (parent.version < 2).then_some(seed.len() as u64);
    header.is_seeded = (parent.version >= 2).then_some(true);
    let marker = match parent.version {
        0 | 1 => serde_json::json!({}),
        _ => serde_json::json!({ "inherited": true }),
    };
    let marker = bridle_session_log::Body::new("session/end-seed", marker);
    seed.push(Event::new(seed.len() as u64, 0, marker));
    (header, seed)
}

fn assert_sound(header: &Header, seed: &[Event]) {
    assert_eq!(check_events(header, seed), []);
    // With no seed length, the inbox replays the whole log, as a host does after an upgrade.
    let mut inbox = Inbox::new(&Header::new(4, "upgraded", 0));
    let (mut turns, mut surface) = (Turns::new(), Surface::new());
    for event in seed {
        inbox.apply(event).unwrap();
        surface.apply(event).unwrap();
        turns.apply(event);
    }
    assert!(inbox.is_empty() && turns.open().is_none());
    let answered: Vec<_> =
        surface.messages().filter_map(|it| it.source.call_id.as_deref()).collect();
    assert_eq!(surface.messages().flat_map(|it| it.call_ids()).collect::<Vec<_>>(), answered);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_seed_is_a_sound_log_with_nothing_unanswered_or_waiting(
        seed: u64,
        format in 0..=4u32,
        cascade in prop_oneof![Just(Cascade::Truncate), Just(Cascade::Preserve)],
    ) {
        let generate::Session { header, events, .. } = generate::session(seed, format);
        let transcript = Transcript::new(header.clone(), &events);
        let present = Present::new(&transcript, "new", 0);
        let edits = operations(&transcript, cascade);
        let edits = edits.iter().map(|operation| transcript.plan(operation, &present).unwrap());
        for plan in edits.chain([transcript.plan_copy(&present)]) {
            let (header, seed) = child(&header, &events, &plan);
            assert_sound(&header, &seed);
        }
    }

    #[test]
    fn an_edit_keeps_what_came_before_and_preserve_resends_all_that_was_said_after(
        seed: u64,
        format in 0..=4u32,
    ) {
        let generate::Session { header, events, .. } = generate::session(seed, format);
        let transcript = Transcript::new(header.clone(), &events);
        let said = |events: &[Event]| -> Vec<String> {
            let messages = events.iter().filter_map(Event::appended_message);
            messages.filter(|it| it.is_human()).map(|it| it.text()).collect()
        };
        for operation in operations(&transcript, Cascade::Preserve) {
            let Operation::Edit { message_id, .. } = &operation else { continue };
            let plan = transcript.plan(&operation, &Present::new(&transcript, "new", 0)).unwrap();
            let is_target = |it: &Event| it.message().is_some_and(|it| it.id == *message_id);
            let target = events.iter().position(is_target).unwrap();
            let replies = events[..target].iter().filter(|it| it.kind() == "assistant/message");
            prop_assert!(replies.map(|it| it.seq).max() < Some(plan.seed.keep));
            prop_assert!(plan.seed.keep as usize <= target);

            let mut expected = said(&events[..target]);
            expected.extend(said(&events[target..=target]).iter().map(|_| "edited".into()));
            expected.extend(said(&events[target + 1..]));
            let mut actual = said(&events[..plan.seed.keep as usize]);
            actual.extend(plan.messages().filter(|it| it.id.contains(":new-")).map(|it| it.text()));
            prop_assert_eq!(actual, expected);
        }
    }

    #[test]
    fn the_events_left_out_of_a_transcript_change_no_plan(seed: u64, format in 0..=4u32) {
        let generate::Session { header, events, .. } = generate::session(seed, format);
        let is_read = |it: &&Event| event_types().any(|kind| kind == it.kind()) || Some(*it) == events.last();
        let slim = Transcript::new(header.clone(), events.iter().filter(is_read));
        let whole = Transcript::new(header, &events);
        for operation in operations(&whole, Cascade::Preserve) {
            let plan = |it: &Transcript| it.plan(&operation, &Present::new(it, "new", 0)).unwrap();
            prop_assert_eq!(plan(&slim), plan(&whole));
        }
    }
}
