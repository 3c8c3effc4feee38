//! Makes the held tasks of one workspace run one at a time, since they would edit the same files.

use std::collections::{HashMap, HashSet};

use chrono::TimeDelta;

use super::Event;
use super::wake_queue::has_passed;
use crate::Instant;

/// A task is idle for a moment between a goal's rounds, or before it reads a subagent's report. It
/// keeps its turn through a gap this long.
const LONGEST_GAP: TimeDelta = TimeDelta::seconds(1);

#[derive(Debug, Default)]
pub(super) struct WorkspaceTurns {
    tasks: HashMap<String, Task>,
}

#[derive(Debug, Default)]
struct Task {
    workspace: Option<String>,
    has_started: bool,
    needs_person: bool,
    /// When it last began or ceased to run. It is set only while the task has its turn.
    last_active: Option<Instant>,
}

impl WorkspaceTurns {
    pub(super) fn handle(&mut self, id: &str, event: &Event, now: Instant) {
        if let Event::Described { workspace, has_started } = event {
            let task = self.tasks.entry(id.to_owned()).or_default();
            (task.workspace, task.has_started) = (Some(workspace.clone()), *has_started);
        }
        let Some(task) = self.tasks.get_mut(id) else { return };
        match event {
            Event::NeedsPerson { waits } => task.needs_person = *waits,
            Event::Running { .. } | Event::Loaded => {
                task.last_active = task.last_active.map(|_| now)
            }
            Event::Held => task.last_active = None,
            Event::Unloaded => drop(self.tasks.remove(id)),
            _ => {}
        }
    }

    pub(super) fn begin(&mut self, id: &str, now: Instant) {
        self.tasks.entry(id.to_owned()).and_modify(|task| task.last_active = Some(now));
    }

    /// Ends the turn of each task that has been idle for longer than a gap.
    pub(super) fn end(&mut self, is_running: impl Fn(&str) -> bool, now: Instant) {
        for (id, task) in self.tasks.iter_mut().filter(|(_, task)| !task.needs_person) {
            task.last_active.take_if(|at| !is_running(id) && has_passed(*at, LONGEST_GAP, now));
        }
    }

    /// The sessions among `ready` that must wait for their turn. While others are still being
    /// loaded, no new task may start, since any of those may come before it.
    pub(super) fn waiting<'a>(
        &self,
        ready: impl Iterator<Item = &'a str>,
        are_others_loading: bool,
    ) -> HashSet<String> {
        let ready = Vec::from_iter(ready.filter_map(|id| Some((id, self.tasks.get(id)?))));
        let at_work =
            self.tasks.values().filter(|task| task.last_active.is_some() && !task.needs_person);
        let started = ready.iter().map(|(_, task)| *task).filter(|task| task.has_started);
        let mut taken = HashSet::<_>::from_iter(at_work.chain(started).map(|task| &task.workspace));
        let new = ready.iter().filter(|(_, task)| !task.has_started);
        new.filter(|(_, task)| !taken.insert(&task.workspace) || are_others_loading)
            .map(|(id, _)| (*id).to_owned())
            .collect()
    }
}
