//! A model of the host's agent loop, which moves one stage at a time.

use bridle_pause::{Action, Hold, Input, PAUSE, Surroundings, Verdict, View, is_notice};
use bridle_session_log::{Body, Event, Header, Inbox, InboxTarget, Message};
use serde_json::{Value, json};

use InboxTarget::{NextStep, NextTurn};

pub(crate) const WINDOW: &str = "window";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Idle,
    /// Messages are claimed, and the gate comes next.
    Proposing,
    /// The gate let the step through, and it has not started.
    Admitted,
    Requesting,
    Calling,
}

pub(crate) struct Host {
    pub(crate) log: Vec<Event>,
    pub(crate) around: Surroundings,
    pub(crate) stage: Stage,
    /// The messages that each step added, in order.
    pub(crate) steps: Vec<Vec<String>>,
    pub(crate) claimed: Vec<String>,
    pub(crate) revived: Vec<String>,
    pub(crate) hold: Hold,
    /// Whether a step that never starts gives all that it took to the head of the queue.
    pub(crate) returns_claims: bool,
    taken: Vec<Message>,
    /// An event came while the log held a mark, and the hold has not been told of a change since.
    is_look_due: bool,
    header: Header,
    inbox: Inbox,
    cancelled: Option<String>,
    /// How many tool steps the current task still takes.
    tool_steps: u32,
}

impl Host {
    pub(crate) fn new() -> Self {
        Self::with_log("session", Vec::new())
    }

    pub(crate) fn with_log(id: &str, log: Vec<Event>) -> Self {
        let header = Header::new(4, id, 0);
        let mut around = Surroundings::default();
        around.installed = [PAUSE.into(), WINDOW.into()].into();
        let mut inbox = Inbox::default();
        log.iter().for_each(|event| drop(inbox.apply(event)));
        let mut host = Self {
            log,
            around,
            stage: Stage::Idle,
            steps: Vec::new(),
            claimed: Vec::new(),
            revived: Vec::new(),
            hold: Hold::new(&header),
            returns_claims: false,
            taken: Vec::new(),
            is_look_due: false,
            header,
            inbox,
            cancelled: None,
            tool_steps: 0,
        };
        host.load();
        host
    }

    pub(crate) fn view(&self) -> View {
        self.hold.view(&self.around)
    }

    pub(crate) fn replayed(&self) -> Hold {
        let mut hold = Hold::new(&self.header);
        self.log.iter().for_each(|event| hold.handle_event(event));
        hold
    }

    pub(crate) fn pending(&self) -> Vec<String> {
        let all = self.inbox.next_step().iter().chain(self.inbox.next_turn());
        all.map(|message| message.id.clone()).collect()
    }

    pub(crate) fn pause(&mut self) {
        self.input(Input::Request { holder: PAUSE.into() });
    }

    pub(crate) fn resume(&mut self) {
        self.input(Input::Withdraw { holder: PAUSE.into() });
    }

    pub(crate) fn set_window(&mut self, holds: bool) {
        self.around.holding = holds.then(|| WINDOW.into()).into_iter().collect();
        self.input(Input::Changed);
    }

    /// A prompt whose id ends in `!` starts a task of two tool steps and an answer.
    pub(crate) fn send(&mut self, target: InboxTarget, id: &str) {
        self.splice(target, self.list(target).len(), 0, vec![Message::user(id, id)], true);
        self.wake();
    }

    pub(crate) fn remove(&mut self, id: &str) {
        for target in [NextStep, NextTurn] {
            if let Some(at) = self.list(target).iter().position(|message| message.id == id) {
                self.splice(target, at, 1, Vec::new(), true);
            }
        }
    }

    pub(crate) fn stop(&mut self) {
        self.end_early(json!({ "kind": "aborted", "reason": { "kind": "user" } }));
    }

    pub(crate) fn fail(&mut self) {
        self.end_early(json!({ "kind": "error" }));
    }

    fn end_early(&mut self, reason: Value) {
        if self.stage != Stage::Idle {
            self.tool_steps = 0;
            self.around.goal_armed = false;
            self.return_claims();
            self.abort(reason);
            self.rest();
        }
    }

    pub(crate) fn restart(&mut self, clean: bool) {
        if clean {
            self.taken.clear();
            for target in [NextStep, NextTurn] {
                self.splice(target, 0, self.list(target).len(), Vec::new(), true);
            }
        }
        if self.stage != Stage::Idle {
            self.abort(json!({ "kind": "interrupted" }));
            self.return_claims();
        }
        self.stage = Stage::Idle;
        self.around.running = false;
        self.around.goal_armed = false;
        self.around.subagents.clear();
        self.load();
    }

    pub(crate) fn run(&mut self) {
        while self.stage != Stage::Idle {
            self.tick();
        }
    }

    pub(crate) fn tick(&mut self) {
        match self.stage {
            Stage::Idle => {}
            Stage::Proposing => self.gate(),
            Stage::Admitted => {
                self.append("step/start", json!({ "turn": 1, "step": 1 }));
                let messages = std::mem::take(&mut self.claimed);
                self.taken.clear();
                if messages.iter().any(|id| id.ends_with('!')) {
                    self.tool_steps = 2;
                }
                self.steps.push(messages);
                self.stage = Stage::Requesting;
                self.progress();
            }
            Stage::Requesting => {
                let call = json!({ "type": "tool-call", "id": "c", "name": "t", "arguments": "" });
                let calls = self.tool_steps > 0;
                self.append_message("assistant/message", Vec::from_iter(calls.then_some(call)));
                self.tool_steps = self.tool_steps.saturating_sub(1);
                self.stage = Stage::Calling;
                self.progress();
                if !calls {
                    self.end_step(true);
                }
            }
            Stage::Calling => {
                self.append_message("tool/result", Vec::new());
                self.progress();
                self.end_step(false);
            }
        }
    }

    pub(crate) fn input(&mut self, input: Input) {
        let actions = self.hold.handle(input, &self.around);
        self.perform(actions);
    }

    pub(crate) fn append(&mut self, kind: &str, data: Value) {
        let event = Event::new(self.log.len() as u64, 0, Body::new(kind, data));
        self.inbox.apply(&event).expect("the host accepts the edit");
        self.is_look_due |= self.hold.is_marked();
        self.hold.handle_event(&event);
        self.log.push(event);
    }

    fn load(&mut self) {
        self.hold = self.replayed();
        self.input(Input::Loaded);
        self.input(Input::Changed);
    }

    pub(crate) fn progress(&mut self) {
        if std::mem::take(&mut self.is_look_due) || self.hold.is_marked() {
            self.input(Input::Changed);
        }
    }

    fn wake(&mut self) {
        if self.stage != Stage::Idle {
            return;
        }
        self.around.running = true;
        self.input(Input::RunStarting);
        if self.cancelled.take().is_some() { self.rest() } else { self.start_turn() }
    }

    fn start_turn(&mut self) {
        self.append("turn/start", json!({ "turn": 1 }));
        self.claim(true);
    }

    fn claim(&mut self, prompt: bool) {
        let first_prompt = self.inbox.next_turn().first().filter(|_| prompt);
        self.taken = self.inbox.next_step().iter().chain(first_prompt).cloned().collect();
        self.claimed = self.splice(NextStep, 0, self.inbox.next_step().len(), Vec::new(), false);
        if prompt && !self.inbox.next_turn().is_empty() {
            let prompt = self.splice(NextTurn, 0, 1, Vec::new(), false);
            self.claimed.extend(prompt);
        }
        self.stage = Stage::Proposing;
        self.progress();
    }

    fn gate(&mut self) {
        let may_skip = !self.hold.is_marked()
            && self.around.holding.is_empty()
            && !self.claimed.iter().any(|id| is_notice(id));
        let (verdict, actions) = self.hold.handle_step(&self.around);
        if may_skip {
            assert_eq!((&verdict, &actions[..]), (&Verdict::Pass, &[][..]));
            assert_eq!(self.view(), View::default());
        }
        self.perform(actions);
        match verdict {
            Verdict::Pass => self.stage = Stage::Admitted,
            Verdict::Resume { order, .. } => (self.claimed, self.stage) = (order, Stage::Admitted),
            Verdict::Wait => {}
            _ => {
                if self.cancelled.is_some() {
                    self.return_claims();
                }
                self.taken.clear();
                let reason = self.cancelled.take().map_or(
                    json!({ "kind": "completed" }),
                    |text| json!({ "kind": "aborted", "reason": { "kind": "hook", "reason": text } }),
                );
                self.abort(reason);
                self.rest();
            }
        }
        assert!(self.stage != Stage::Admitted || !self.claimed.iter().any(|id| is_notice(id)));
    }

    fn end_step(&mut self, answered: bool) {
        self.append("step/end", json!({ "turn": 1, "step": 1 }));
        if !answered || !self.inbox.next_step().is_empty() {
            return self.claim(false);
        }
        self.append("turn/end", json!({ "turn": 1, "reason": { "kind": "completed" } }));
        if self.inbox.is_empty() { self.rest() } else { self.start_turn() }
    }

    fn return_claims(&mut self) {
        let mut taken = std::mem::take(&mut self.taken);
        taken.retain(|message| self.returns_claims && !self.inbox.contains(&message.id));
        self.splice(NextTurn, 0, 0, taken, true);
    }

    fn abort(&mut self, reason: Value) {
        if matches!(self.stage, Stage::Requesting | Stage::Calling) {
            self.append("step/end", json!({ "turn": 1, "step": 1 }));
        }
        self.claimed.clear();
        self.append("turn/end", json!({ "turn": 1, "reason": reason }));
    }

    fn rest(&mut self) {
        self.stage = Stage::Idle;
        self.around.running = false;
        self.input(Input::Changed);
    }

    fn perform(&mut self, actions: Vec<Action>) {
        for action in actions {
            match action {
                Action::PutBack { target, ids } => {
                    let messages = ids.iter().map(|id| Message::user(id, id)).collect();
                    self.splice(target, 0, 0, messages, true);
                }
                Action::Plant { target, id } => {
                    self.splice(target, 0, 0, vec![Message::notice(4, "hold", id, "held")], true);
                }
                Action::Remove { id } => self.remove(&id),
                Action::DisarmGoal => self.around.goal_armed = false,
                Action::RearmGoal => self.around.goal_armed = true,
                Action::Cancel { reason } => self.cancelled = Some(reason),
                Action::Wake { id } => {
                    self.splice(NextStep, 0, 0, vec![Message::notice(4, "hold", id, "held")], true);
                    self.wake();
                }
                Action::Revive { id } => self.revived.push(id),
                Action::Flush => self.input(Input::Flushed),
                other => panic!("unexpected {other:?}"),
            }
        }
    }

    fn list(&self, target: InboxTarget) -> &[Message] {
        if target == NextStep { self.inbox.next_step() } else { self.inbox.next_turn() }
    }

    fn splice(
        &mut self,
        target: InboxTarget,
        start: usize,
        count: usize,
        inserted: Vec<Message>,
        discard: bool,
    ) -> Vec<String> {
        let removed = self.list(target)[start..start + count].iter().map(|each| each.id.clone());
        let removed = removed.collect();
        if count > 0 || !inserted.is_empty() {
            let mut data = json!({ "target": target, "start": start, "removedCount": count, "inserted": inserted });
            if discard && count > 0 {
                data["outcome"] = "canceled".into();
            }
            self.append("agent/inbox/spliced", data);
        }
        removed
    }

    fn append_message(&mut self, kind: &str, content: Vec<Value>) {
        let message = json!({ "id": "m", "role": "assistant", "content": content, "source": { "kind": "model" } });
        self.append(kind, json!({ "turn": 1, "step": 1, "message": message }));
    }
}
