//! Makes turns, steps and tool calls open and close in pairs, and numbers turns and steps afresh.

use std::collections::{HashMap, HashSet};
use std::io;

use serde_json::{Value, json};

use super::call_ids::{self, CallIds};
use super::output::Output;
use super::recorder::{Recorder, place_of};
use crate::FaultKind::{self, EmptyCallId, OrphanResult, OutOfTurn, SplitCall, UnansweredCall};
use crate::file::lines::Line;
use crate::fold::closers::failed_result;
use crate::row::Row;
use crate::{Message, Place};

const ORPHAN_PREFACE: &str =
    "This is the output of a tool call that the history no longer pairs it with:";

pub(super) struct Order<'a> {
    output: Output<'a>,
    format: u32,
    /// Whether seqs repeat, so that the rows of two writers' steps may alternate.
    has_two_writers: bool,
    /// The open turn and step, by the numbers that the original gave them.
    turn: Option<Option<u32>>,
    step: Option<Option<(u32, u32)>>,
    /// The new numbers of the latest turn and step.
    at: (u32, u32),
    calls: Vec<Call>,
    call_ids: CallIds,
    /// Messages that wait for the open calls to be answered.
    deferred: Vec<Line>,
    /// The new step and call id of each result that was changed, by message id. A later event that
    /// replaces such a result must be changed alike.
    results: HashMap<String, ((u32, u32), String)>,
    /// The message ids of the results that had no call, and were turned into notices.
    orphans: HashSet<String>,
}

struct Call {
    id: String,
    /// The tool and its arguments, as JSON.
    request: (String, String),
    /// The old seq of its `tool/call`, if it had one, and the new.
    started: Option<(Option<u64>, u64)>,
    place: Place,
}

impl<'a> Order<'a> {
    pub(super) fn new(output: Output<'a>, has_two_writers: bool) -> Self {
        Self {
            format: output.format(),
            output,
            has_two_writers,
            turn: None,
            step: None,
            at: (0, 0),
            calls: Vec::new(),
            call_ids: CallIds::default(),
            deferred: Vec::new(),
            results: HashMap::new(),
            orphans: HashSet::new(),
        }
    }

    pub(super) fn recorder(&mut self) -> &mut Recorder {
        self.output.recorder
    }

    pub(super) fn take(&mut self, line: &mut Line) -> io::Result<()> {
        let row = line.row();
        let (turn, step) = (row.data.get("turn").count(), row.step());
        // Only one step can be open, so the other writer's rows join it.
        if self.has_two_writers && self.step.is_some() && step.is_some() && is_in_step(&row) {
            self.step = Some(step);
        }
        match row.event_kind() {
            "turn/start" => {
                self.close_turn(line)?;
                self.begin_turn(turn);
            }
            "step/start" => {
                self.need_turn(line)?;
                self.close_step(line)?;
                self.begin_step(step);
            }
            "turn/end" if self.turn.is_some() => {
                self.close_step(line)?;
                self.turn = Some(turn);
                self.pass(line)?;
                self.turn = None;
                return Ok(());
            }
            "step/end" if self.step.is_some() => {
                self.answer_all()?;
                self.pass(line)?;
                self.step = None;
                return Ok(());
            }
            "turn/end" | "step/end" => {
                self.recorder().note(
                    OutOfTurn,
                    line,
                    "remove the end of a turn or step that isn't open",
                );
                return Ok(());
            }
            "assistant/chunk" | "assistant/attempt" | "assistant/message" => {
                return self.take_reply(line);
            }
            "system/message" | "developer/message" => self.need_step(line)?,
            "tool/call" => return self.take_call(line),
            "tool/result" if row.is_appended() => return self.take_result(line),
            "tool/result" => return self.take_replacement(line),
            "user/message" if row.is_appended() && !self.calls.is_empty() => {
                self.recorder().note(
                    SplitCall,
                    line,
                    "move a message to after the results that it held up",
                );
                self.deferred.push(std::mem::take(line));
                return Ok(());
            }
            "request/header" | "request/context" => self.need_turn(line)?,
            "llm/retry" => self.call_ids.start_attempt(),
            _ => {}
        }
        self.pass(line)
    }

    /// An open last turn stays open, since the host closes it by itself.
    pub(super) fn finish(mut self) -> io::Result<Option<u64>> {
        if !self.deferred.is_empty() {
            self.answer_all()?;
        }
        self.output.finish()
    }

    /// Writes a row, with the new numbers of the open turn and step if it names them.
    fn pass(&mut self, line: &mut Line) -> io::Result<()> {
        let renumbered = line.edit(self.format, |row, patch| {
            let turn = row.data.get("turn");
            let in_step = row.step().is_some() && self.step == Some(row.step());
            if in_step || (turn.count::<u32>().is_some() && self.turn == Some(turn.count())) {
                patch.set_number(turn, self.at.0.into());
            }
            if in_step {
                patch.set_number(row.data.get("step"), self.at.1.into());
            }
        });
        if renumbered && matches!(&*line.row().kind, "turn/start" | "step/start") {
            self.recorder().note(OutOfTurn, line, "renumber a turn or step");
        }
        self.output.write(line)
    }

    fn begin_turn(&mut self, stored: Option<u32>) {
        (self.turn, self.at) = (Some(stored), (self.at.0 + 1, 0));
    }

    fn begin_step(&mut self, stored: Option<(u32, u32)>) {
        (self.step, self.at.1) = (Some(stored), self.at.1 + 1);
        self.call_ids.start_attempt();
    }

    fn need_turn(&mut self, line: &Line) -> io::Result<()> {
        if self.turn.is_some() {
            return Ok(());
        }
        self.begin_turn(line.row().data.get("turn").count());
        self.add_boundary(line, "turn/start", json!({ "turn": self.at.0 }))
    }

    fn need_step(&mut self, line: &Line) -> io::Result<()> {
        if self.step.is_some() {
            return Ok(());
        }
        self.need_turn(line)?;
        self.begin_step(line.row().step());
        self.add_boundary(line, "step/start", json!({ "turn": self.at.0, "step": self.at.1 }))
    }

    fn close_step(&mut self, line: &Line) -> io::Result<()> {
        if self.step.take().is_none() {
            return Ok(());
        }
        self.answer_all()?;
        self.add_boundary(line, "step/end", json!({ "turn": self.at.0, "step": self.at.1 }))
    }

    fn close_turn(&mut self, line: &Line) -> io::Result<()> {
        self.close_step(line)?;
        if self.turn.take().is_none() {
            return Ok(());
        }
        self.add_boundary(
            line,
            "turn/end",
            json!({ "turn": self.at.0, "reason": { "kind": "interrupted" } }),
        )
    }

    fn add_boundary(&mut self, before: &Line, kind: &str, data: Value) -> io::Result<()> {
        self.recorder().note(OutOfTurn, before, &format!("add a missing {kind}"));
        self.output.add(kind, data)
    }

    fn take_reply(&mut self, line: &mut Line) -> io::Result<()> {
        self.need_step(line)?;
        if line.row().kind == "assistant/message" {
            self.answer_all()?;
        }
        let named = line.edit(self.format, |row, patch| self.call_ids.name(row, self.at, patch));
        self.note_naming(named, line);
        self.calls.extend(line.row().calls().map(|call| Call {
            id: call.get("id").text().into(),
            request: (call.get("name").raw().into(), call.get("arguments").raw().into()),
            started: None,
            place: place_of(line),
        }));
        self.pass(line)
    }

    fn note_naming(&mut self, named: bool, line: &Line) {
        if named {
            self.recorder().note(EmptyCallId, line, "give a tool call an id, wherever it appears");
        }
    }

    fn take_call(&mut self, line: &mut Line) -> io::Result<()> {
        let row = line.row();
        let (id, seq) = (row.data.get("callId"), row.seq);
        let request = (row.data.get("name").raw(), row.data.get("arguments").raw());
        let fits = |call: &Call| match id.is_filled_string() {
            true => id.is(&call.id),
            false => {
                call_ids::was_nameless(&call.id) && (&*call.request.0, &*call.request.1) == request
            }
        };
        let Some(call) = self.calls.iter_mut().find(|call| call.started.is_none() && fits(call))
        else {
            let loss = format!("the note that the tool {} was started", request.0);
            self.recorder().lose(
                OrphanResult,
                line,
                "remove a tool/call that has no call to start",
                loss,
            );
            return Ok(());
        };
        call.started = Some((Some(seq), self.output.next_seq()));
        let named = !id.is_filled_string()
            && line.edit(self.format, |row, patch| {
                patch.put(row.data, "callId", Value::from(&*call.id))
            });
        self.note_naming(named, line);
        self.pass(line)
    }

    fn take_result(&mut self, line: &mut Line) -> io::Result<()> {
        let row = line.row();
        let (message_id, nameless) =
            (row.message().get("id").text().into_owned(), !row.answers().is_filled_string());
        let index = match self.answered_calls(&row)[..] {
            [index] => index,
            [] => return self.keep_as_notice(line, message_id),
            // Picking one would be a guess, so the fault stays and the repair is refused.
            _ => return self.pass(line),
        };
        let mut call = self.calls.remove(index);
        if call.started.is_none() && !row.is_not_started() {
            self.start(&mut call, OrphanResult)?;
        }
        if nameless || row.step() != Some(self.at) {
            self.results.insert(message_id, (self.at, call.id.clone()));
            self.set_result(line, self.at, &call.id);
        }
        self.note_naming(nameless, line);
        self.output.write(line)?;
        self.release_deferred()
    }

    /// The open calls that a result could be the answer to.
    fn answered_calls(&self, row: &Row) -> Vec<usize> {
        let (id, cited) = (row.answers(), row.node.get("sourceEventSeqs").first().count());
        let fits = |call: &Call| match (id.is_filled_string(), cited) {
            (true, _) => id.is(&call.id),
            (false, None) => call_ids::was_nameless(&call.id),
            (false, cited) => call.started.is_some_and(|(old_seq, _)| old_seq == cited),
        };
        (0..self.calls.len()).filter(|index| fits(&self.calls[*index])).collect()
    }

    fn set_result(&self, line: &mut Line, (turn, step): (u32, u32), call_id: &str) {
        line.edit(self.format, |row, patch| {
            patch.set_number(row.data.get("turn"), turn.into());
            patch.set_number(row.data.get("step"), step.into());
            if !row.answers().is_filled_string() {
                call_ids::set_answer(row, call_id, self.format, patch);
            }
        });
    }

    fn take_replacement(&mut self, line: &mut Line) -> io::Result<()> {
        let message_id = line.row().message().get("id").text().into_owned();
        if self.orphans.contains(&message_id) {
            return self.keep_as_notice(line, message_id);
        }
        self.need_turn(line)?;
        if let Some((at, call_id)) = self.results.get(&message_id) {
            self.set_result(line, *at, call_id);
        }
        self.output.write(line)
    }

    /// No provider takes a result without its call, so the output goes on as a note to the model.
    fn keep_as_notice(&mut self, line: &mut Line, message_id: String) -> io::Result<()> {
        let format = self.format;
        self.recorder().note(
            OrphanResult,
            line,
            "turn a result that has no call into a note to the model",
        );
        line.edit(format, |row, patch| {
            let result = if format < 4 { row.message().get("content").first() } else { row.message() };
            let Message { id, content, source, .. } = Message::notice(format, "dsh-log", &message_id, ORPHAN_PREFACE);
            let output: String = result.get("content").items().flat_map(|block| [",", block.raw()]).collect();
            let (id, preface, source) = (json!(id), json!(content[0]), json!(source));
            if result.get("content").is_array() {
                patch.set_text(row.node.get("type"), "user/message");
                patch.set(row.data, format_args!(r#"{{"id":{id},"role":"user","content":[{preface}{output}],"source":{source}}}"#));
            }
        });
        self.orphans.insert(message_id);
        self.deferred.push(std::mem::take(line));
        self.release_deferred()
    }

    /// Logs the start of a call, without which DSH 0.2 accepts no result for it.
    fn start(&mut self, call: &mut Call, fault: FaultKind) -> io::Result<()> {
        self.recorder().record(
            fault,
            call.place.clone(),
            "add the tool/call that a result needs",
            None,
        );
        call.started = Some((None, self.output.next_seq()));
        let ((turn, step), id) = (self.at, json!(call.id));
        let [name, arguments] = [&call.request.0, &call.request.1]
            .map(|json| if json.is_empty() { "\"\"" } else { json });
        let data = format_args!(
            r#"{{"turn":{turn},"step":{step},"callId":{id},"name":{name},"arguments":{arguments}}}"#
        );
        self.output.add("tool/call", data)
    }

    fn answer_all(&mut self) -> io::Result<()> {
        for mut call in std::mem::take(&mut self.calls) {
            if call.started.is_none() {
                self.start(&mut call, UnansweredCall)?;
            }
            let (seq, time) = (self.output.next_seq(), self.output.last_time());
            let result = failed_result(
                self.format,
                seq,
                time,
                self.at,
                &call.id,
                call.started.map(|(_, seq)| seq),
            );
            self.recorder().record(
                UnansweredCall,
                call.place,
                "answer a call with \"no result was saved\"",
                None,
            );
            self.output.add_row(serde_json::to_string(&result)?)?;
        }
        self.release_deferred()
    }

    fn release_deferred(&mut self) -> io::Result<()> {
        if !self.calls.is_empty() {
            return Ok(());
        }
        self.deferred.drain(..).try_for_each(|mut line| self.output.write(&mut line))
    }
}

/// Whether the host demands that this row names the open step.
fn is_in_step(row: &Row) -> bool {
    let kind = row.event_kind();
    kind.starts_with("assistant/") || matches!(kind, "tool/call" | "step/end" | "llm/retry")
}
