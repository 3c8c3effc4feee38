use std::collections::BTreeSet;

use bridle_versions::{Cascade, Destination, Edit, Operation, Store};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::tempdir;

use crate::log::{Log, branch, carry_out};

const PROMPTS: [&str; 4] = ["A", "B", "C", "D"];

/// For each turn that has alternatives: the turn, the current one's index, and the versions.
fn alternatives(store: &Store, session: &str) -> Vec<(u32, usize, Vec<u32>)> {
    let all = store.tree(session).unwrap().unwrap().alternatives();
    all.into_iter().map(|it| (it.turn, it.current, it.versions)).collect()
}

fn edit(store: &Store, from: &str, to: &str, time: i64, prompt: &str) {
    carry_out(store, &branch(&Log::chat(&PROMPTS), from, to, time, Operation::edit(prompt, "X")));
}

#[test]
fn rerolls_of_rerolls_are_alternatives_of_one_turn() {
    let folder = tempdir().unwrap();
    let store = Store::new(folder.path());
    for (time, from, to) in [(1, "v1", "v2"), (2, "v2", "v3")] {
        carry_out(&store, &branch(&Log::chat(&PROMPTS), from, to, time, Operation::Reroll));
    }
    assert_eq!(alternatives(&store, "v2"), [(4, 1, vec![1, 2, 3])]);
    assert!(store.tree("v2").unwrap().unwrap().alternatives()[0].have_same_prompt);
}

#[test]
fn an_alternative_is_the_version_last_seen_on_that_side() {
    let folder = tempdir().unwrap();
    let store = Store::new(folder.path());
    edit(&store, "v1", "v2", 1, "C");
    edit(&store, "v2", "v3", 2, "A");
    assert_eq!(alternatives(&store, "v3"), [(1, 1, vec![2, 3])]);
    assert_eq!(alternatives(&store, "v2"), [(1, 0, vec![2, 3]), (3, 1, vec![1, 2])]);

    carry_out(&store, &Edit::new("back", 0, "v3", "copy", Destination::Existing { version: 1 }));
    assert_eq!(alternatives(&store, "v3"), [(1, 1, vec![1, 3])]);
    let tree = store.tree("v1").unwrap().unwrap();
    assert_eq!((tree.versions().len(), tree.current().session.as_str()), (3, "copy"));
}

#[test]
fn a_deleted_version_is_no_alternative_and_strands_no_other() {
    let folder = tempdir().unwrap();
    let store = Store::new(folder.path());
    edit(&store, "v1", "v2", 1, "C");
    edit(&store, "v2", "v3", 2, "C");
    let mut tree = store.tree("v3").unwrap().unwrap();
    tree.mark_deleted(|session| session == "v2");
    let left = tree.alternatives().remove(0);
    assert_eq!((left.current, left.versions, left.have_same_prompt), (1, vec![1, 3], false));

    let mut tree = store.trees().unwrap().remove(0);
    assert_eq!(tree.successor(|_| true), None, "the person archived it");
    tree.mark_deleted(|session| session == "v3");
    assert_eq!(tree.successor(|_| true).unwrap().session, "v2");
    assert_eq!(tree.successor(|session| session != "v1"), None, "one is visible");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The alternatives alone, followed as a person would, reach every version from anywhere.
    #[test]
    fn no_sequence_of_operations_strands_a_version(
        steps in prop::collection::vec((0..4u8, 0..PROMPTS.len(), 0..12usize), 1..12),
    ) {
        let folder = tempdir().unwrap();
        let store = Store::new(folder.path());
        edit(&store, "first", "s0", 1, "B");
        let (mut shown, mut made) = (String::from("s0"), 2);
        for ((kind, prompt, pick), time) in steps.into_iter().zip(2..) {
            let (fresh, prompt) = (format!("s{time}"), PROMPTS[prompt]);
            let tree = store.tree(&shown).unwrap().unwrap();
            let picked = &tree.versions()[pick % made];
            let existing = Destination::Existing { version: picked.id };
            let retry = Operation::Retry { message_id: prompt.into(), cascade: Cascade::Preserve };
            let edit = match kind {
                0 => branch(&Log::chat(&PROMPTS), &shown, &fresh, time, Operation::edit(prompt, "X")),
                1 => branch(&Log::chat(&PROMPTS), &shown, &fresh, time, retry),
                2 => Edit::new("copy", time, &shown, &fresh, existing),
                _ => Edit::new("reopen", time, &shown, &picked.session, existing),
            };
            carry_out(&store, &edit);
            made += usize::from(kind < 2);
            shown = edit.to;
        }

        let tree = store.tree(&shown).unwrap().unwrap();
        prop_assert_eq!(tree.depth_first().len(), made);
        let (mut reached, mut frontier) = (BTreeSet::new(), vec![tree.current().id]);
        while let Some(id) = frontier.pop() {
            if reached.insert(id) {
                let next = alternatives(&store, &tree.version(id).unwrap().session);
                frontier.extend(next.into_iter().flat_map(|(.., versions)| versions));
            }
        }
        prop_assert_eq!(reached.len(), made);
    }
}
