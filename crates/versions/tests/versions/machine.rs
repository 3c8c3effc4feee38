//! Runs every kind of edit on a simulated host, which crashes, fails and is stopped at every action.

use std::collections::{BTreeMap, BTreeSet};

use bridle_versions::{
    Action, Destination, Edit, Event, FileChoice, Files, Machine, Operation, Store,
};
use tempfile::{TempDir, tempdir};

use crate::log::{Log, branch, carry_out};

#[derive(Debug, Clone, Default)]
struct Session {
    is_archived: bool,
    is_paused: bool,
    is_running: bool,
    has_goal_going: bool,
    queue: Vec<String>,
    /// Taken for a step that has not started.
    claimed: Option<String>,
    read: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Setback {
    /// Before the action has done anything, or when it has done half or all of its work.
    Crash(u8),
    /// With half of its work done, this many times in a row.
    Failure(u8),
    Stop,
}

struct Host {
    folder: TempDir,
    store: Store,
    memory: BTreeMap<String, Session>,
    disk: BTreeMap<String, Session>,
    was_stopped: bool,
    /// How many halves of the workspace have been put back.
    restored: u8,
}

impl Host {
    /// The old session is paused, or else at work on a goal.
    fn new(is_paused: bool, is_switch: bool) -> (Self, Edit) {
        let folder = tempdir().unwrap();
        let store = Store::new(folder.path());
        let (is_running, has_goal_going) = (!is_paused, !is_paused);
        let old = Session { is_paused, is_running, has_goal_going, ..Session::default() };
        let mut memory = BTreeMap::from([("old".to_owned(), old)]);
        let (log, operation) = (Log::chat(&["A"]), Operation::edit("A", "typed"));
        let mut edit = branch(&log, "old", "new", 2, operation.clone());
        if is_switch {
            carry_out(&store, &branch(&log, "new", "old", 1, operation));
            memory.insert("new".into(), Session { is_archived: true, ..Session::default() });
            edit.destination = Destination::Existing { version: 1 };
        } else {
            edit.messages = vec![bridle_session_log::Message::user("move-2-1", "typed")];
            (edit.runs, edit.goal) = (true, has_goal_going);
            let choice = FileChoice::Restore { picked: Vec::new(), left: Vec::new() };
            edit.files = Some(Files { source: "old".into(), choice });
        }
        edit.holds.latched = BTreeSet::from_iter(is_paused.then(|| "pause".to_owned()));
        (
            Self { folder, store, disk: memory.clone(), memory, was_stopped: false, restored: 0 },
            edit,
        )
    }

    fn session(&mut self, id: &str) -> &mut Session {
        self.memory.entry(id.into()).or_default()
    }

    fn flush(&mut self, id: &str) {
        self.disk.extend(self.memory.get_key_value(id).map(|(id, it)| (id.clone(), it.clone())));
    }

    /// Does the first `halves` halves of an action.
    fn act(&mut self, machine: &Machine, halves: u8) -> Event {
        let (edit, is_whole) = (machine.edit(), halves == 2);
        match machine.action().unwrap() {
            _ if halves == 0 => {}
            Action::Record | Action::Commit | Action::Offer | Action::Finish if is_whole => {
                self.store.carry_out(machine).unwrap().unwrap();
            }
            Action::Fork => {
                self.session("new").is_archived = false;
                self.flush("new");
            }
            Action::Queue => {
                let new = self.session("new");
                let is_missing = new.queue.is_empty() && new.read.is_empty();
                new.queue.extend(edit.prompt().filter(|_| is_missing).map(|it| it.text()));
                if is_whole {
                    self.flush("new");
                }
            }
            Action::Stop if is_whole => {
                let old = self.session("old");
                (old.is_running, old.has_goal_going) = (false, false);
            }
            Action::Files => self.restored = self.restored.max(halves),
            Action::Carry if is_whole => {
                self.session("new").is_paused = self.session("old").is_paused;
                self.session("new").has_goal_going = edit.goal;
            }
            Action::CarryRecorded if is_whole => {
                self.session("new").is_paused |= !edit.holds.latched.is_empty();
            }
            Action::Start if is_whole && !self.session("new").is_paused => {
                assert_eq!(self.restored, 2, "the prompt ran before its files were back");
                let new = self.session("new");
                (new.is_running, new.claimed) = (true, new.queue.pop());
            }
            Action::Archive => {
                self.flush("new");
                let old = self.session("old");
                (old.is_paused, old.is_archived) = (false, is_whole);
                old.is_running &= !is_whole;
                self.flush("old");
            }
            Action::Watch if is_whole && edit.prompt().is_some() => return self.watch(),
            Action::Undo if is_whole && self.memory.contains_key("new") => {
                self.session("new").is_archived = true;
                self.flush("new");
            }
            _ => {}
        }
        if is_whole { Event::Done } else { Event::Failed }
    }

    fn watch(&mut self) -> Event {
        let was_stopped = self.was_stopped;
        let new = self.session("new");
        new.read.extend(new.claimed.take());
        new.queue.retain(|_| !was_stopped);
        let is_dropped = new.read.is_empty() && new.queue.is_empty();
        self.flush("new");
        if is_dropped { Event::PromptDropped } else { Event::Done }
    }

    /// Custody puts back what a stopped turn had claimed.
    fn stop(&mut self) {
        let Some(new) = self.memory.get_mut("new") else { return };
        self.was_stopped = new.claimed.is_some();
        new.queue.extend(new.claimed.take());
        new.is_running = false;
    }

    fn restart(&mut self) -> Option<Machine> {
        (self.store, self.was_stopped) = (Store::new(self.folder.path()), false);
        self.memory = self.disk.clone();
        for session in self.memory.values_mut() {
            session.queue.extend(session.claimed.take());
            (session.is_running, session.has_goal_going) = (false, false);
        }
        let is_archived = |id: &str| self.memory.get(id).is_some_and(|it| it.is_archived);
        self.store.interrupted(is_archived).unwrap().pop()
    }

    /// Runs to the end, with `setback` at the action number `at`. Gives the machine unless the host crashed.
    fn run(&mut self, mut machine: Machine, at: usize, setback: Setback) -> Option<Machine> {
        let mut unlucky = None;
        for count in 0.. {
            let Some(action) = machine.action() else { break };
            unlucky = unlucky.or((count == at).then_some(action));
            let event = match setback {
                Setback::Crash(halves) if count == at => {
                    self.act(&machine, halves);
                    return None;
                }
                Setback::Failure(times)
                    if unlucky == Some(action) && count < at + usize::from(times) =>
                {
                    self.act(&machine, 1)
                }
                _ => self.act(&machine, 2),
            };
            if setback == Setback::Stop && count == at {
                self.stop();
            }
            machine.handle(event);
        }
        Some(machine)
    }

    /// Gives the one visible session, and how often the text is in it or offered.
    fn outcome(&self) -> (&Session, usize) {
        let visible: Vec<_> = self.memory.values().filter(|it| !it.is_archived).collect();
        let [shown] = visible[..] else { panic!("{} sessions are visible", visible.len()) };
        let sent = shown.queue.len() + shown.read.len() + usize::from(shown.claimed.is_some());
        (shown, sent + self.store.unsent("old").unwrap().len())
    }
}

const MOST_ACTIONS: usize = 13;
const SETBACKS: [Setback; 6] = {
    use Setback::{Crash, Failure, Stop};
    [Crash(0), Crash(1), Crash(2), Failure(1), Failure(9), Stop]
};

fn check(is_paused: bool, is_switch: bool, first: (usize, Setback), second: (usize, Setback)) {
    let (mut host, edit) = Host::new(is_paused, is_switch);
    let ended = host.run(Machine::new(edit), first.0, first.1);
    let is_refused = ended.as_ref().is_some_and(|machine| !machine.is_committed());
    if is_refused {
        let (shown, copies) = host.outcome();
        assert_eq!((shown.is_running, shown.has_goal_going, copies), (!is_paused, !is_paused, 0));
    }
    if ended.is_some() && first.1 != Setback::Failure(9) {
        host.outcome();
    }
    assert!(!is_paused || host.memory.values().all(|it| !it.is_running), "paused work ran");

    // A host that did not crash shuts down cleanly.
    if ended.is_some() {
        host.disk = host.memory.clone();
    }
    for (at, setback) in [second, (usize::MAX, Setback::Stop)] {
        if let Some(machine) = host.restart() {
            host.run(machine, at, setback);
        }
        assert!(host.memory.values().all(|it| !it.is_running), "work started by itself");
    }
    let (shown, copies) = host.outcome();
    let was_never_recorded = matches!(first, (0, Setback::Crash(0 | 1)));
    assert_eq!(copies, usize::from(!is_switch && !is_refused && !was_never_recorded));
    assert_eq!(shown.is_paused, is_paused);
    if !is_switch && first.1 != Setback::Failure(9) {
        assert_eq!(host.restored, if host.memory["old"].is_archived { 2 } else { 0 });
    }
    assert!(host.restart().is_none(), "the journal still has the edit");
}

#[test]
fn whatever_goes_wrong_one_session_shows_with_its_pause_and_the_text_is_there_once() {
    for (is_paused, is_switch) in [(false, false), (true, false), (false, true), (true, true)] {
        for first in (0..MOST_ACTIONS).flat_map(|at| SETBACKS.map(|setback| (at, setback))) {
            // The recovery is cut off in its turn.
            let second_ats = if first.1 == Setback::Crash(1) { 0..6 } else { 9..10 };
            for second in second_ats.map(|at| (at, Setback::Crash(1))) {
                let result =
                    std::panic::catch_unwind(|| check(is_paused, is_switch, first, second));
                assert!(
                    result.is_ok(),
                    "paused {is_paused}, switch {is_switch}: {first:?}, {second:?}"
                );
            }
        }
    }
}

#[test]
fn a_prompt_that_is_stopped_on_its_way_is_offered_and_never_runs() {
    let (mut host, edit) = Host::new(false, false);
    let start = 8;
    host.run(Machine::new(edit), start, Setback::Stop);
    assert_eq!(host.store.unsent("new").unwrap()[0].text, "typed");
    assert!(host.memory["new"].queue.is_empty() && host.memory["new"].read.is_empty());
}
