use serde_json::Value;

use crate::{Block, Body, Event};

/// A setting of a session. The latest event of each of its types says what it is.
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
}

impl Setting {
    fn event_types(self) -> &'static [&'static str] {
        match self {
            Self::Permission => &["permission/preset", "sandbox/mode", "approval/policy"],
            Self::Place => &["environment/change", "workspace-root/change"],
            Self::Team => &["team/mode"],
            Self::PlanMode => &["plan/mode"],
        }
    }
}

/// A session's settings, preset and goal, as they stood at any length of its log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    changes: Vec<(u64, &'static str, Value)>,
    /// The latest reply asked the person to approve a plan, and its turn has not ended.
    is_plan_offered: bool,
    was_plan_approved: bool,
}

impl Settings {
    /// The types of event that it reads, apart from replies and the ends of turns.
    pub fn event_types() -> impl Iterator<Item = &'static str> {
        use Setting::{Permission, Place, PlanMode, Team};
        let settings = [Permission, Place, Team, PlanMode].into_iter();
        let types = settings.flat_map(Setting::event_types).copied();
        types.chain(["agent-preset/selected", "goal/change", "session/title"])
    }

    /// Takes the next event.
    pub fn apply(&mut self, event: &Event) {
        let offers_plan =
            |it: &Block| matches!(it, Block::ToolCall { name, .. } if name == "exit_plan_mode");
        match &event.body {
            Body::AssistantMessage(reply) => {
                self.is_plan_offered = reply.message.content.iter().any(offers_plan);
            }
            Body::TurnEnd(_) => self.is_plan_offered = false,
            _ if event.kind() == "plan/mode" => {
                self.was_plan_approved =
                    self.is_plan_offered && event.body.data()["active"] == false;
            }
            _ => {}
        }
        if let Some(kind) = Self::event_types().find(|kind| *kind == event.kind()) {
            self.changes.push((event.seq, kind, event.body.data()));
        }
    }

    /// The events to add after the first `length` events of this session, so that its `setting` is
    /// what `other` has now. There are none if it is that already.
    pub fn catch_up(&self, length: u64, setting: Setting, other: &Self) -> Vec<Body> {
        let change = |kind: &&str| {
            let now =
                other.last(kind, u64::MAX).filter(|now| Some(*now) != self.last(kind, length))?;
            Some(Body::new(kind, now.clone()))
        };
        setting.event_types().iter().filter_map(change).collect()
    }

    /// Whether plan mode last changed because a plan was approved, and not by the person's command.
    pub fn was_plan_approved(&self) -> bool {
        self.was_plan_approved
    }

    /// The title after `length` events.
    pub fn title(&self, length: u64) -> Option<&str> {
        self.last("session/title", length)?["title"].as_str()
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
