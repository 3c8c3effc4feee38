//! A model of the host's agent loop, which moves one stage at a time.

use bridle_pause::{
    Action, FailedRequest, Hold, Input, OUTAGE, Outage, PAUSE, Subagent, Surroundings, Verdict,
    View, is_notice,
};
use bridle_session_log::{Body, Event, Header, Inbox, InboxTarget, Message};
use serde_json::{Value, json};

use InboxTarget::{NextStep, NextTurn};

pub(crate) const WINDOW: &str = "window";
const ROUND: &str = "round-";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Idle,
    /// Messages are claimed, and the hold is asked next.
    Proposing,
    /// The hold let the step through, and it has not started.
    Admitted,
    /// The step has started, and has not logged its messages.
    Preparing,
    Requesting,
    /// The request has failed, and waits in place to be made again.
    Retrying,
    Calling,
}

#[derive(Clone)]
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
    /// Whether the person's messages get back into the inbox after a shutdown has emptied it.
    pub(crate) refills: bool,
    pub(crate) goal_rounds: u32,
    pub(crate) lost_jobs: Vec<String>,
    /// The length of the log after each of the hold's actions.
    pub(crate) action_ends: Vec<usize>,
    taken: Vec<Message>,
    /// While the host compacts the history, the agent counts as idle, and a wake is put off.
    is_compacting: bool,
    pub(crate) is_wake_put_off: bool,
    /// An event came that the hold asks to look at, and it has not been told of a change since.
    is_look_due: bool,
    header: Header,
    inbox: Inbox,
    cancelled: Option<String>,
    /// How many tool steps the current task still takes.
    tool_steps: u32,
}

impl Default for Host {
    fn default() -> Self {
        Self::new()
    }
}

impl Host {
    pub(crate) fn new() -> Self {
        Self::with_log("session", Vec::new())
    }

    pub(crate) fn with_log(id: &str, log: Vec<Event>) -> Self {
        let mut host = Self::stored(id, log);
        host.load();
        host
    }

    fn stored(id: &str, log: Vec<Event>) -> Self {
        let header = Header::new(4, id, 0);
        let mut around = Surroundings::default();
        around.installed = [PAUSE.into(), OUTAGE.into(), WINDOW.into()].into();
        around.keeps_all = true;
        let mut inbox = Inbox::default();
        log.iter().for_each(|event| drop(inbox.apply(event)));
        Self {
            log,
            around,
            stage: Stage::Idle,
            steps: Vec::new(),
            claimed: Vec::new(),
            revived: Vec::new(),
            hold: Hold::new(&header),
            returns_claims: false,
            refills: false,
            goal_rounds: 0,
            lost_jobs: Vec::new(),
            action_ends: Vec::new(),
            taken: Vec::new(),
            is_compacting: false,
            is_wake_put_off: false,
            is_look_due: false,
            header,
            inbox,
            cancelled: None,
            tool_steps: 0,
        }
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
        self.input(Input::Resume { holder: PAUSE.into() });
    }

    pub(crate) fn set_window(&mut self, holds: bool) {
        self.around.holding = holds.then(|| WINDOW.into()).into_iter().collect();
        self.input(Input::Changed);
    }

    /// A prompt whose id ends in `!` starts a task of two tool steps and an answer.
    pub(crate) fn send(&mut self, target: InboxTarget, id: &str) {
        self.splice(target, self.list(target).len(), 0, vec![message(id)], true);
        self.wake();
        self.progress();
    }

    pub(crate) fn remove(&mut self, id: &str) {
        for target in [NextStep, NextTurn] {
            if let Some(at) = self.list(target).iter().position(|message| message.id == id) {
                self.splice(target, at, 1, Vec::new(), true);
            }
        }
    }

    pub(crate) fn set_compacting(&mut self, compacts: bool) {
        self.is_compacting = compacts && self.stage == Stage::Idle;
        if std::mem::take(&mut self.is_wake_put_off) && !self.inbox.is_empty() {
            self.wake();
        }
    }

    pub(crate) fn stop(&mut self) {
        self.end_early(json!({ "kind": "aborted", "reason": { "kind": "user" } }));
    }

    pub(crate) fn fail(&mut self) {
        self.end_early(json!({ "kind": "error", "error": { "code": "X", "message": "it broke" } }));
    }

    /// The request in flight fails, and the host means to make it again. Gives whether it does.
    pub(crate) fn retry(&mut self) -> bool {
        let (verdict, actions) = self.hold.handle_retry(&self.around);
        self.perform(actions);
        match verdict {
            Verdict::Park => self.end_before_step(),
            Verdict::Wait => self.stage = Stage::Retrying,
            _ => self.stage = Stage::Requesting,
        }
        verdict == Verdict::Pass
    }

    /// The request in flight fails with this status, and the host's own retries are over.
    pub(crate) fn outage(&mut self, status: u16) {
        self.input(Input::Failed { outage: outage(status) });
        self.retry();
    }

    /// The time for the next try has come.
    pub(crate) fn try_again(&mut self) {
        self.input(Input::Withdraw { holder: OUTAGE.into() });
    }

    /// An agent that waits in place asks again after every change.
    pub(crate) fn stir(&mut self) {
        if self.stage == Stage::Retrying && self.cancelled.is_some() {
            self.end_before_step();
        } else if self.stage == Stage::Retrying {
            self.retry();
        }
    }

    /// The subagents stop before their next steps while the session is held, and go on otherwise.
    pub(crate) fn step_subagents(&mut self) {
        let is_held = !self.view().holders.is_empty();
        self.around.subagents.iter_mut().for_each(|each| each.waiting = is_held);
        self.input(Input::Changed);
    }

    /// The host that a crash leaves, if only `length` events were on disk.
    pub(crate) fn crashed_at(&self, length: usize) -> Self {
        let mut log = self.log[..length].to_vec();
        let last_turn = log.iter().rfind(|event| event.kind().starts_with("turn/"));
        if last_turn.is_some_and(|event| event.kind() == "turn/start") {
            let end = json!({ "turn": 1, "reason": { "kind": "interrupted" } });
            log.push(Event::new(length as u64, 0, Body::new("turn/end", end)));
        }
        let mut host = Self::stored("session", log);
        host.around.holding.clone_from(&self.around.holding);
        host.load();
        host
    }

    /// The ids of the messages that are in the history.
    pub(crate) fn delivered(&self) -> Vec<String> {
        let shown = self.log.iter().filter(|event| event.kind() == "user/message");
        shown.filter_map(|event| Some(event.message()?.id.clone())).collect()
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
            self.input(Input::Closing);
            self.taken.clear();
            let refills = self.refills && self.hold.is_guarded();
            let lists = [NextStep, NextTurn].map(|target| (target, self.list(target).to_vec()));
            self.sweep();
            for (target, mut messages) in lists.into_iter().filter(|_| refills) {
                messages.retain(Message::is_human);
                self.splice(target, 0, 0, messages, true);
            }
            // The host's goal driver empties the inbox, and then its agent loop does.
            if self.around.goal_armed {
                self.sweep();
            }
        }
        if self.stage != Stage::Idle {
            self.abort(json!({ "kind": "interrupted" }));
            self.return_claims();
        }
        self.stage = Stage::Idle;
        (self.is_compacting, self.is_wake_put_off) = (false, false);
        self.around.running = false;
        self.around.goal_armed = false;
        self.around.subagents.clear();
        self.around.jobs.clear();
        self.append("session/end-seed", json!({}));
        self.load();
    }

    fn sweep(&mut self) {
        for target in [NextStep, NextTurn] {
            self.splice(target, 0, self.list(target).len(), Vec::new(), true);
        }
    }

    pub(crate) fn run(&mut self) {
        self.stir();
        while !matches!(self.stage, Stage::Idle | Stage::Retrying) {
            self.tick();
        }
    }

    pub(crate) fn tick(&mut self) {
        match self.stage {
            Stage::Idle if self.around.goal_armed && self.inbox.next_turn().is_empty() => {
                self.goal_rounds += 1;
                self.send(NextTurn, &format!("{ROUND}{}", self.goal_rounds));
            }
            Stage::Idle | Stage::Retrying => {}
            Stage::Proposing => self.ask_before_step(),
            Stage::Admitted => {
                self.append("step/start", json!({ "turn": 1, "step": 1 }));
                self.taken.clear();
                self.stage = Stage::Preparing;
                self.progress();
            }
            Stage::Preparing => {
                let messages = std::mem::take(&mut self.claimed);
                for id in &messages {
                    self.append("user/message", json!(message(id)));
                }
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
        let is_edit = matches!(&event.body, Body::InboxSpliced(it) if it.is_canceled() || !it.inserted.is_empty());
        self.is_look_due |= is_edit || self.hold.is_marked();
        self.hold.handle_event(&event);
        self.log.push(event);
    }

    fn load(&mut self) {
        self.hold = self.replayed();
        self.input(Input::Loaded);
        self.input(Input::Changed);
    }

    pub(crate) fn progress(&mut self) {
        while std::mem::take(&mut self.is_look_due) {
            self.input(Input::Changed);
        }
    }

    fn wake(&mut self) {
        self.is_wake_put_off = self.is_compacting;
        if self.stage != Stage::Idle || self.is_compacting {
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

    fn ask_before_step(&mut self) {
        let may_skip = !self.hold.is_marked()
            && self.around.holding.is_empty()
            && !self.claimed.iter().any(|id| is_notice(id));
        let (verdict, actions) = self.hold.handle_step(&self.around);
        if may_skip {
            assert_eq!((&verdict, &actions[..]), (&Verdict::Pass, &[][..]));
        }
        self.perform(actions);
        match verdict {
            Verdict::Pass => self.stage = Stage::Admitted,
            Verdict::Resume { order, .. } => (self.claimed, self.stage) = (order, Stage::Admitted),
            Verdict::Wait => {}
            _ => self.end_before_step(),
        }
        assert!(self.stage != Stage::Admitted || !self.claimed.iter().any(|id| is_notice(id)));
    }

    fn end_before_step(&mut self) {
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
        if matches!(
            self.stage,
            Stage::Preparing | Stage::Requesting | Stage::Retrying | Stage::Calling
        ) {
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
                    ids.iter().for_each(|id| self.remove(id));
                    let messages = ids.iter().map(|id| message(id)).collect();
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
                Action::Revive { id } => {
                    self.around.subagents.push(subagent(&id, false, false));
                    self.revived.push(id);
                }
                Action::ReportLostJobs { commands, .. } => self.lost_jobs.extend(commands),
                Action::Flush => self.input(Input::Flushed),
                other => panic!("unexpected {other:?}"),
            }
            self.action_ends.push(self.log.len());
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

fn message(id: &str) -> Message {
    let mut message = Message::user(id, id);
    if id.starts_with(ROUND) {
        message.source = serde_json::from_value(json!({ "kind": "goal", "round": 1 })).unwrap();
    }
    message
}

pub(crate) fn outage(status: u16) -> Outage {
    let mut failed = FailedRequest::default();
    (failed.provider, failed.status) = ("provider".into(), Some(status));
    Outage::of(&failed).unwrap()
}

pub(crate) fn subagent(id: &str, waiting: bool, foreground: bool) -> Subagent {
    let mut subagent = Subagent::default();
    (subagent.id, subagent.waiting, subagent.foreground) = (id.into(), waiting, foreground);
    subagent
}
