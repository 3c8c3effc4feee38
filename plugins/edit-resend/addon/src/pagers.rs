//! Puts a pager, the "‹ 2 / 3 ›" control, on one message of each turn that has alternatives.

use bridle_versions::{Alternatives, Entry, Exchange, Transcript, Tree};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pager {
    /// The reply, if that is all that differs, or else the prompt.
    message_id: String,
    /// The turn in which the versions differ.
    turn: u32,
    /// The index in `versions` of the one in view.
    at: usize,
    /// The version that each page leads to, oldest first.
    versions: Vec<u32>,
}

/// `transcript` is that of the tree's current version.
pub(crate) fn pagers(tree: &Tree, transcript: &Transcript) -> Vec<Pager> {
    let pager = |Alternatives { turn, versions, current, have_same_prompt, .. }| {
        let entry = place(transcript.exchange_at(turn)?, have_same_prompt)?;
        Some(Pager { message_id: entry.message().id.clone(), turn, at: current, versions })
    };
    tree.alternatives().into_iter().filter_map(pager).collect()
}

/// Only the last reply of a completed turn has controls in the page, so any other turn's pager
/// goes on its prompt.
fn place(exchange: &Exchange, have_same_prompt: bool) -> Option<&Entry> {
    let is_completed = exchange.end_reason() == Some("completed");
    let last = exchange.entries().last();
    let reply = last.filter(|last| have_same_prompt && is_completed && last.is_editable());
    reply.or(exchange.entries().first())
}

#[test]
fn a_pager_is_on_the_reply_only_if_the_prompts_are_the_same_and_the_turn_is_complete() {
    use crate::test_log::{ask, reply, transcript};

    let transcript = transcript([ask(1, "A"), reply(1, "re A"), ask(2, "B")]);
    let places = [(1, true), (1, false), (2, true)].map(|(turn, have_same_prompt)| {
        &place(transcript.exchange_at(turn).unwrap(), have_same_prompt).unwrap().message().id
    });
    assert_eq!(places, ["re A", "A", "B"]);
}
