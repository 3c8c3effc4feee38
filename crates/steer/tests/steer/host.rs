//! A model of the host's agent loop that moves one boundary at a time, so that a test can act in
//! the gaps that a real host leaves open for a moment only.

use bridle_session_log::InboxTarget::{self, NextStep, NextTurn};
use bridle_session_log::{Body, Event, Header, Message};
use bridle_steer::{Action, Error, Facts, Mode, Request, Session, Status};
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq)]
enum Phase {
    Idle,
    Claimed(Vec<Message>),
    InStep,
    Aborted { wake: bool },
}

pub(crate) struct Host {
    pub(crate) session: Session,
    /// The texts that the model was shown, in order.
    pub(crate) read: Vec<String>,
    pub(crate) refuses_steering: bool,
    pub(crate) log: Vec<Event>,
    next_step: Vec<Message>,
    next_turn: Vec<Message>,
    phase: Phase,
    turn: u32,
    step: u32,
}

fn new_session() -> Session {
    Session::new(Header::new(4, "session", 0))
}

impl Host {
    pub(crate) fn idle() -> Self {
        Self {
            session: new_session(),
            read: Vec::new(),
            refuses_steering: false,
            log: Vec::new(),
            next_step: Vec::new(),
            next_turn: Vec::new(),
            phase: Phase::Idle,
            turn: 0,
            step: 0,
        }
    }

    /// In the first step of a prompt that was typed in the host's own box.
    pub(crate) fn working() -> Self {
        let mut host = Self::idle();
        host.type_in("task");
        host.advance(false);
        host
    }

    pub(crate) fn type_in(&mut self, text: &str) {
        self.append(NextTurn, Message::user(text, text));
    }

    /// Sends `text`, which is also the request's id.
    pub(crate) fn send(&mut self, mode: Mode, text: &str) {
        self.try_to(|session| session.send(&Request::new(text, mode, text)?)).unwrap();
    }

    pub(crate) fn cancel(&mut self) {
        self.try_to(|session| Ok(session.cancel())).unwrap();
    }

    pub(crate) fn status(&self, id: &str) -> Status {
        self.session.receipt(id).unwrap().status
    }

    pub(crate) fn try_to(
        &mut self,
        plan: impl FnOnce(&Session) -> Result<Vec<Action>, Error>,
    ) -> Result<(), Error> {
        for action in plan(&self.session)? {
            match action {
                Action::Stop => self.stop(),
                Action::Send { target: NextStep, fallback, message } if self.refuses_steering => {
                    self.append(fallback.unwrap(), message);
                }
                Action::Send { target, message, .. } => self.append(target, message),
                Action::Prepend { target, message } => self.edit(target, 0, 0, vec![message]),
                Action::Replace { message } => {
                    let (target, index) = self.locate(&message.id).unwrap();
                    self.edit(target, index, 1, vec![message]);
                }
                Action::Remove { id } => {
                    let (target, index) = self.locate(&id).unwrap();
                    self.edit(target, index, 1, Vec::new());
                }
                other => panic!("unknown action {other:?}"),
            }
        }
        Ok(())
    }

    /// The host's own Stop button.
    pub(crate) fn stop(&mut self) {
        if matches!(self.phase, Phase::Claimed(_) | Phase::InStep) {
            self.phase = Phase::Aborted { wake: false };
        }
    }

    /// Moves to the next boundary. `more` says whether a step that ends asked for a tool.
    pub(crate) fn advance(&mut self, more: bool) {
        match self.phase.clone() {
            Phase::Idle => {}
            Phase::Claimed(messages) => {
                self.step += 1;
                self.log("step/start", json!({ "turn": self.turn, "step": self.step }));
                for message in messages {
                    self.read.push(message.text());
                    self.log("user/message", json!(message));
                }
                self.phase = Phase::InStep;
            }
            Phase::InStep => {
                self.log("step/end", json!({ "turn": self.turn, "step": self.step }));
                if more || !self.next_step.is_empty() {
                    self.phase = Phase::Claimed(self.claim(NextStep, usize::MAX));
                } else {
                    self.end_turn(json!({ "kind": "completed" }), true);
                }
            }
            Phase::Aborted { wake } => {
                self.end_turn(json!({ "kind": "aborted", "reason": { "kind": "user" } }), wake);
            }
        }
    }

    pub(crate) fn run_until_idle(&mut self) {
        while self.phase != Phase::Idle {
            self.advance(false);
        }
    }

    pub(crate) fn end_turn(&mut self, reason: Value, go_on: bool) {
        self.log("turn/end", json!({ "turn": self.turn, "reason": reason }));
        self.set_phase(Phase::Idle);
        if go_on && !(self.next_step.is_empty() && self.next_turn.is_empty()) {
            self.start_turn();
        }
    }

    /// A clean shutdown empties the inbox first. A crash leaves it as it is.
    pub(crate) fn restart(&mut self, clean: bool) {
        if clean {
            self.edit(NextStep, 0, self.next_step.len(), Vec::new());
            self.edit(NextTurn, 0, self.next_turn.len(), Vec::new());
        }
        if self.phase != Phase::Idle {
            let disposed = json!({ "kind": "aborted", "reason": { "kind": "disposed" } });
            self.end_turn(if clean { disposed } else { json!({ "kind": "interrupted" }) }, false);
        }
        self.log("session/end-seed", json!({}));
        self.session = new_session();
        self.log.iter().for_each(|event| self.session.handle_event(event));
    }

    /// The texts that the host still has on their way to the model.
    pub(crate) fn unread(&self) -> Vec<String> {
        let claimed = if let Phase::Claimed(messages) = &self.phase { &messages[..] } else { &[] };
        claimed.iter().chain(&self.next_step).chain(&self.next_turn).map(Message::text).collect()
    }

    pub(crate) fn log(&mut self, kind: &str, data: Value) {
        let seq = self.log.len();
        let event = Event::new(seq as u64, seq as i64, Body::new(kind, data));
        assert!(Session::EVENT_KINDS.contains(&kind));
        self.session.handle_event(&event);
        self.log.push(event);
    }

    fn set_phase(&mut self, phase: Phase) {
        let mut facts = Facts::default();
        facts.running = phase != Phase::Idle;
        self.session.handle_facts(facts, self.log.len() as i64);
        self.phase = phase;
    }

    fn append(&mut self, mut target: InboxTarget, message: Message) {
        if let Phase::Aborted { wake } = &mut self.phase {
            (*wake, target) = (true, NextTurn);
        }
        let end = self.list(target).len();
        self.edit(target, end, 0, vec![message]);
        if self.phase == Phase::Idle {
            self.start_turn();
        }
    }

    fn start_turn(&mut self) {
        (self.turn, self.step) = (self.turn + 1, 0);
        self.log("turn/start", json!({ "turn": self.turn }));
        let claimed = [self.claim(NextStep, usize::MAX), self.claim(NextTurn, 1)].concat();
        self.set_phase(Phase::Claimed(claimed));
    }

    fn claim(&mut self, target: InboxTarget, most: usize) -> Vec<Message> {
        let count = self.list(target).len().min(most);
        if count > 0 {
            let splice =
                json!({ "target": target, "start": 0, "removedCount": count, "inserted": [] });
            self.log("agent/inbox/spliced", splice);
        }
        self.list(target).drain(..count).collect()
    }

    fn edit(&mut self, target: InboxTarget, start: usize, count: usize, inserted: Vec<Message>) {
        if count == 0 && inserted.is_empty() {
            return;
        }
        let mut splice = json!({ "target": target, "start": start, "inserted": inserted });
        if count > 0 {
            splice["removedCount"] = count.into();
            splice["outcome"] = "canceled".into();
        }
        self.list(target).drain(start..start + count);
        for message in inserted {
            assert_eq!(self.locate(&message.id), None, "the host refuses an id twice");
            self.list(target).insert(start, message);
        }
        self.log("agent/inbox/spliced", splice);
    }

    fn locate(&mut self, id: &str) -> Option<(InboxTarget, usize)> {
        [NextStep, NextTurn].into_iter().find_map(|target| {
            Some((target, self.list(target).iter().position(|message| message.id == id)?))
        })
    }

    fn list(&mut self, target: InboxTarget) -> &mut Vec<Message> {
        match target {
            NextStep => &mut self.next_step,
            NextTurn => &mut self.next_turn,
        }
    }
}
