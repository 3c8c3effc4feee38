//! Two DSH 0.1 processes append to one log, each counting seqs and inbox positions for itself.

use bridle_session_log::{FaultKind, Inbox, Log, Message, Outcome, Verdict};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{cases, read};

const HEADER: &str = r#"{"type":"session","version":0,"id":"s","createdAt":0,"delegationDepth":0}"#;

/// A DSH process with the session loaded. Cloning it is a second process loading the log.
#[derive(Clone, Default)]
struct Dsh {
    seq: u64,
    turn: u32,
    queue: Vec<String>,
}

impl Dsh {
    fn write(&mut self, log: &mut Vec<Value>, kind: &str, data: Value) {
        let mut row = json!({ "type": kind, "seq": self.seq, "time": log.len(), "data": data });
        if kind == "user/message" {
            row["surfaceOp"] = "append".into();
        }
        log.push(row);
        self.seq += 1;
    }

    fn open_again(&self, log: &mut Vec<Value>) -> Self {
        let mut second = self.clone();
        second.write(log, "session/end-seed", json!({}));
        second
    }

    fn queue(&mut self, log: &mut Vec<Value>, text: &str) {
        let (start, message) = (self.queue.len(), Message::user(text, text));
        self.queue.push(text.into());
        let data = json!({ "target": "next-turn", "start": start, "inserted": [message] });
        self.write(log, "agent/inbox/spliced", data);
    }

    fn remove(&mut self, log: &mut Vec<Value>, count: usize, outcome: Option<&str>) {
        self.queue.drain(..count);
        let mut data =
            json!({ "target": "next-turn", "start": 0, "removedCount": count, "inserted": [] });
        outcome.inspect(|outcome| data["outcome"] = json!(outcome));
        self.write(log, "agent/inbox/spliced", data);
    }

    /// DSH empties its inbox as it closes.
    fn close(mut self, log: &mut Vec<Value>) {
        self.remove(log, self.queue.len(), Some("canceled"));
    }

    fn run_turn(&mut self, log: &mut Vec<Value>) {
        self.turn += 1;
        let (text, turn) = (self.queue[0].clone(), self.turn);
        self.write(log, "turn/start", json!({ "turn": turn }));
        self.remove(log, 1, None);
        self.write(log, "step/start", json!({ "turn": turn, "step": 1 }));
        self.write(log, "user/message", json!(Message::user(&text, &text)));
        self.write(log, "step/end", json!({ "turn": turn, "step": 1 }));
        self.write(log, "turn/end", json!({ "turn": turn, "reason": { "kind": "completed" } }));
    }
}

/// The first process holds a prompt, and a second has just opened the session.
fn both_hold_a_prompt() -> (Vec<Value>, Dsh, Dsh) {
    let (mut log, mut first) = (Vec::new(), Dsh::default());
    first.queue(&mut log, "held");
    let second = first.open_again(&mut log);
    (log, first, second)
}

fn stored(rows: &[Value]) -> Log {
    let lines: String = rows.iter().map(|row| format!("{row}\n")).collect();
    Log::from_bytes(format!("{HEADER}\n{lines}").into_bytes())
}

/// The prompts that the model has read in the mended log, and those that still wait.
fn mend(rows: &[Value]) -> [Vec<String>; 2] {
    let (repair, mended) = stored(rows).repaired().unwrap();
    assert_eq!(repair.outcome, Outcome::Mended, "{repair:#?}");
    assert!(repair.changes.iter().all(|change| change.loss.is_none()));
    let mended = mended.unwrap();
    assert_eq!(Log::from_bytes(&*mended).check().unwrap().verdict(), Verdict::Sound);
    let (events, mut inbox) = (read(&mended), Inbox::default());
    events.iter().for_each(|event| drop(inbox.apply(event).unwrap()));
    let was_read = events.iter().filter_map(|event| event.message()).map(Message::text);
    [was_read.collect(), inbox.next_turn().iter().map(Message::text).collect()]
}

#[test]
fn a_held_prompt_that_the_second_process_canceled_and_the_first_ran_is_read_once() {
    let (mut log, mut first, second) = both_hold_a_prompt();
    second.close(&mut log);
    first.run_turn(&mut log);
    assert_eq!(mend(&log), [vec!["held"], vec![]]);
}

#[test]
fn a_prompt_that_the_first_process_still_held_keeps_its_place_in_the_queue() {
    let (mut log, mut first, second) = both_hold_a_prompt();
    second.close(&mut log);
    first.queue(&mut log, "later");
    assert_eq!(mend(&log), [vec![], vec!["held", "later"]]);
}

#[test]
fn a_prompt_that_both_processes_canceled_stays_canceled() {
    let (mut log, first, second) = both_hold_a_prompt();
    second.close(&mut log);
    first.close(&mut log);
    assert_eq!(mend(&log), [[""; 0], []]);
}

#[test]
fn a_prompt_that_ran_in_both_processes_keeps_both_turns() {
    let (mut log, mut first, mut second) = both_hold_a_prompt();
    second.run_turn(&mut log);
    first.run_turn(&mut log);
    assert_eq!(mend(&log), [vec!["held", "held"], vec![]]);
}

#[test]
fn a_claim_never_takes_the_other_processs_prompt() {
    let (mut log, mut first, mut second) = both_hold_a_prompt();
    second.queue(&mut log, "second's");
    first.queue(&mut log, "first's");
    first.run_turn(&mut log);
    first.run_turn(&mut log);
    assert_eq!(mend(&log), [vec!["held", "first's"], vec!["second's"]]);
}

#[test]
fn a_prompt_that_both_processes_put_back_waits_once() {
    let (mut log, mut first, mut second) = both_hold_a_prompt();
    second.queue(&mut log, "put back");
    first.queue(&mut log, "put back");
    assert_eq!(mend(&log), [vec![], vec!["held", "put back"]]);
}

#[test]
fn an_edit_that_fits_neither_process_is_refused() {
    let (mut log, mut first, _) = both_hold_a_prompt();
    first.queue.push("never logged".into());
    first.close(&mut log);
    let (repair, mended) = stored(&log).repaired().unwrap();
    assert_eq!((repair.remaining[0].kind, mended), (FaultKind::BadInbox, None));
}

proptest! {
    #![proptest_config(cases(500))]

    /// Rows alternate in any order, and either process may be killed in the middle of its rows.
    #[test]
    fn however_the_two_interleave_each_prompt_is_read_or_waits(
        deeds in any::<[[bool; 6]; 2]>(),
        order in prop::collection::vec(0..2usize, 8..80),
    ) {
        let (mut log, first, second) = both_hold_a_prompt();
        let mut rows = [(0, first), (1, second)].map(|(who, mut dsh)| {
            let mut rows = Vec::new();
            for (index, runs) in deeds[who].into_iter().enumerate() {
                match runs && !dsh.queue.is_empty() {
                    true => dsh.run_turn(&mut rows),
                    false => dsh.queue(&mut rows, &format!("{who}-{index}")),
                }
            }
            rows.into_iter()
        });
        for who in order.into_iter().chain([0]) {
            if let Some(mut row) = rows[who].next() {
                row["time"] = log.len().into();
                log.push(row);
            }
        }
        // The host itself loses a prompt that it had claimed when it was killed.
        for rows in &mut rows {
            let rest = rows.as_slice();
            let is_read = |row: &Value| row["type"] == "user/message";
            let until = rest.iter().take(2).position(is_read).map_or(0, |at| at + 1);
            log.extend(rows.take(until));
        }

        let [was_read, waits] = mend(&log);
        for message in log.iter().filter_map(|row| row["data"]["inserted"][0]["id"].as_str()) {
            let message = message.to_owned();
            prop_assert!(was_read.contains(&message) != waits.contains(&message), "{message}");
        }
    }
}
