//! Rules on order: turns, steps, tool calls and compactions open and close in pairs.

use super::FaultKind::*;
use super::{Effect, Fault, Faults, Position};
use crate::row::Row;

#[derive(Debug)]
pub(super) struct Lifecycle {
    format: u32,
    /// The effect of an event that is out of order. Format 4 enforces the order on every load, and
    /// earlier formats only when they migrate.
    disorder: Effect,
    /// The effect of a call without its result. Before format 4 the host loads it, and the provider
    /// then refuses the request.
    unpaired: Effect,
    turn: Option<u32>,
    step: Option<u32>,
    last_turn: u32,
    last_step: u32,
    calls: Vec<Call>,
    /// The seq of the last prompt queued.
    queued_seq: Option<u64>,
    compaction: Option<String>,
    /// The fault of a turn that starts or ends inside the open compaction. It is dropped if the host
    /// restarts before the compaction ends.
    crossing: Option<Fault>,
}

#[derive(Debug)]
struct Call {
    id: String,
    name: String,
    started: bool,
    seq: u64,
    position: Position,
}

impl Lifecycle {
    pub(super) fn new(format: u32) -> Self {
        let strictly = |milder| if format >= 4 { Effect::Refused } else { milder };
        Self {
            format,
            disorder: strictly(Effect::BlocksMigration),
            unpaired: strictly(Effect::Misbehaves),
            turn: None,
            step: None,
            last_turn: 0,
            last_step: 0,
            calls: Vec::new(),
            queued_seq: None,
            compaction: None,
            crossing: None,
        }
    }

    pub(super) fn row(&mut self, row: &Row, faults: &mut Faults) {
        if let Err(cause) = self.advance(row, faults) {
            faults.add(row, OutOfTurn, self.disorder, cause);
        }
    }

    /// Follows the row even when it is out of order, so that one fault is reported once.
    fn advance(&mut self, row: &Row, faults: &mut Faults) -> Result<(), &'static str> {
        let require = |holds: bool, cause| if holds { Ok(()) } else { Err(cause) };
        let in_turn = require(self.turn.is_some(), "it is outside any turn");
        let open = self.turn.zip(self.step);
        let in_step = || require(open.is_some() && row.step() == open, "it is outside its step");
        let turn = || row.data.get("turn").count::<u32>();
        match row.event_kind() {
            "assistant/chunk" => in_step(),
            "turn/start" => {
                // Early hosts began a queued turn without ending the one that a crash cut off.
                let restart =
                    self.format < 4 && self.queued_seq.is_some_and(|at| at + 1 == row.seq);
                let closed = self.turn.is_none() || (restart && self.step.is_none());
                let next = turn() == self.last_turn.checked_add(1);
                self.leave_turn(row, faults);
                self.last_turn = turn().unwrap_or(self.last_turn);
                (self.turn, self.last_step) = (Some(self.last_turn), 0);
                require(closed, "the turn before it never ended")?;
                require(next, "its number doesn't follow the last turn's")
            }
            "turn/end" => {
                let fits = self.turn.is_some() && turn() == self.turn && self.step.is_none();
                self.leave_turn(row, faults);
                require(fits, "its turn isn't open, or still has an open step")
            }
            "step/start" => {
                let next = self.turn.zip(self.last_step.checked_add(1));
                let fits = self.step.is_none() && next.is_some() && row.step() == next;
                self.last_step = row.data.get("step").count().unwrap_or(self.last_step);
                self.step = Some(self.last_step);
                require(fits, "it isn't the next step of an open turn")
            }
            "step/end" => {
                self.leave_step(faults);
                in_step()
            }
            "assistant/message" => {
                self.interrupt(row, faults);
                self.advertise(row, faults);
                in_step()
            }
            "tool/call" => {
                self.start_call(row, faults);
                in_step()
            }
            "tool/result" if row.is_appended() => {
                if self.answer(row, faults) {
                    in_step()
                } else {
                    Ok(())
                }
            }
            "user/message" => {
                self.interrupt(row, faults);
                Ok(())
            }
            "system/message" | "developer/message" | "assistant/attempt" => in_step(),
            "tool/result" | "request/header" | "request/context" | "llm/retry" => in_turn,
            "agent/inbox/spliced" => {
                let queues =
                    row.data.get("target").is("next-turn") && row.messages().next().is_some();
                self.queued_seq = queues.then_some(row.seq);
                Ok(())
            }
            "compaction/start" => {
                self.finish(faults);
                let id = row.data.get("compactionId").text().into();
                require(self.compaction.replace(id).is_none(), "another compaction is still open")?;
                require(turn() == self.turn, "it names a turn that isn't the open one")
            }
            kind @ ("compaction/summary" | "compaction/end") => {
                let id = row.data.get("compactionId");
                let owned = self.compaction.as_ref().is_some_and(|open| id.is(open));
                self.compaction.take_if(|_| kind == "compaction/end");
                self.finish(faults);
                require(owned, "its compaction never started")
            }
            "session/end-seed" => {
                (self.compaction, self.crossing) = (None, None);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn leave_turn(&mut self, row: &Row, faults: &mut Faults) {
        self.leave_step(faults);
        self.turn = None;
        if self.compaction.is_some() && self.crossing.is_none() {
            let (place, cause) = (faults.place(row), "a compaction is still open".into());
            self.crossing = Some(Fault { kind: OutOfTurn, effect: self.disorder, place, cause });
        }
    }

    fn leave_step(&mut self, faults: &mut Faults) {
        self.step = None;
        for Call { id, name, seq, position, .. } in self.calls.drain(..) {
            let place = position.of_event(seq, "assistant/message");
            let cause = format!("its step ended with no result for the {name:?} call {id:?}");
            faults.push(Fault { kind: UnansweredCall, effect: self.unpaired, place, cause });
        }
    }

    fn interrupt(&self, row: &Row, faults: &mut Faults) {
        if let Some(call) = self.calls.first().filter(|_| row.is_appended()) {
            let cause = format!("it comes between the call {:?} and its result", call.id);
            faults.add(row, SplitCall, Effect::Misbehaves, cause);
        }
    }

    fn advertise(&mut self, row: &Row, faults: &mut Faults) {
        for call in row.calls() {
            let [id, name] = ["id", "name"].map(|key| call.get(key).text().into_owned());
            if id.is_empty() {
                faults.add(row, EmptyCallId, self.unpaired, format!("its {name:?} call has no id"));
            } else if self.calls.iter().any(|call| call.id == id) {
                faults.add(row, Malformed, self.unpaired, format!("two calls share the id {id:?}"));
            }
            self.calls.push(Call {
                id,
                name,
                started: false,
                seq: row.seq,
                position: faults.position,
            });
        }
    }

    fn start_call(&mut self, row: &Row, faults: &mut Faults) {
        let [id, name] = ["callId", "name"].map(|key| row.data.get(key).text());
        match self.calls.iter_mut().find(|call| !call.started && call.id == id && call.name == name)
        {
            Some(call) => call.started = true,
            None => {
                let cause = format!("it starts the call {id:?}, which the model didn't make here");
                faults.add(row, OrphanResult, self.disorder, cause);
            }
        }
    }

    /// Returns whether the result found its call.
    fn answer(&mut self, row: &Row, faults: &mut Faults) -> bool {
        let id = row.answers().text();
        let Some(index) = self.calls.iter().position(|call| call.id == id) else {
            let cause = format!("it answers the call {id:?}, which isn't waiting for a result");
            faults.add(row, OrphanResult, self.unpaired, cause);
            return false;
        };
        if !self.calls.remove(index).started && !row.is_not_started() {
            faults.add(row, OrphanResult, self.disorder, format!("the call {id:?} never started"));
        }
        true
    }

    pub(super) fn finish(&mut self, faults: &mut Faults) {
        self.crossing.take().into_iter().for_each(|fault| faults.push(fault));
    }
}
