use serde_json::{Value, json};

use crate::{Body, Event};

/// Something about a session that its last event of some types decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// What the agent may do without asking.
    Permission,
    /// The folder or the environment that the host has moved it to, such as a git worktree.
    Place,
    /// Whether it may work with a team of agents.
    Team,
    /// Whether it only plans.
    PlanMode,
    /// Its name in the sidebar.
    Title,
}

impl Setting {
    fn event_types(self) -> &'static [&'static str] {
        match self {
            Self::Permission => &["permission/preset", "sandbox/mode", "approval/policy"],
            Self::Place => &["environment/change", "workspace-root/change"],
            Self::Team => &["team/mode"],
            Self::PlanMode => &["plan/mode"],
            Self::Title => &["session/title"],
        }
    }
}

/// A session's settings, preset and goal, as they stood at any length of its log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    changes: Vec<(u64, &'static str, Value)>,
}

impl Settings {
    /// The types of event that it reads.
    pub fn event_types() -> impl Iterator<Item = &'static str> {
        use Setting::{Permission, Place, PlanMode, Team, Title};
        let settings = [Permission, Place, Team, PlanMode, Title].into_iter();
        let types = settings.flat_map(Setting::event_types).copied();
        types.chain(["agent-preset/selected", "goal/change"])
    }

    /// Takes the next event.
    pub fn apply(&mut self, event: &Event) {
        if let Some(kind) = Self::event_types().find(|kind| *kind == event.kind()) {
            self.changes.push((event.seq, kind, event.body.data()));
        }
    }

    /// The events that give the first `length` events of this session the `setting` that `other`
    /// has now. There are none if it has that already.
    pub fn catch_up(&self, length: u64, setting: Setting, other: &Self) -> Vec<Body> {
        let change = |kind: &&str| {
            let now =
                other.last(kind, u64::MAX).filter(|now| Some(*now) != self.last(kind, length))?;
            let data = match setting {
                // Only a person's title may cite no messages, and the cited ones may be gone.
                Setting::Title => {
                    json!({ "title": now["title"], "messageSeqs": [], "source": { "kind": "user" } })
                }
                _ => now.clone(),
            };
            Some(Body::new(kind, data))
        };
        setting.event_types().iter().filter_map(change).collect()
    }

    /// Whether plan mode is on.
    pub fn is_planning(&self) -> bool {
        self.last("plan/mode", u64::MAX).is_some_and(|data| data["active"] == true)
    }

    /// The agent preset that was picked after the session began, if one was.
    pub fn preset(&self) -> Option<&str> {
        self.last("agent-preset/selected", u64::MAX)?["agentPreset"].as_str()
    }

    /// The id and objective of the goal that is unfinished after `length` events.
    pub fn open_goal(&self, length: u64) -> Option<(&str, &str)> {
        let goal = self.last("goal/change", length)?.get("goal")?;
        (goal["phase"] != "complete").then_some((goal["id"].as_str()?, goal["objective"].as_str()?))
    }

    fn last(&self, kind: &str, length: u64) -> Option<&Value> {
        let mut changes = self.changes.iter().rev();
        changes.find(|(seq, found, _)| *seq < length && *found == kind).map(|(.., data)| data)
    }
}
