//! What goes into a [`Hold`](crate::Hold), and what comes out.

use std::collections::BTreeSet;

use bridle_session_log::InboxTarget;
use serde::{Deserialize, Serialize};

use crate::Outage;

/// What the log cannot say about an agent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldSurroundings"))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Surroundings {
    /// The holders that are loaded. A mark's other names don't hold, but their work is not woken.
    pub installed: BTreeSet<String>,
    /// Those that hold the agent now by a rule of their own, such as the time of day.
    pub holding: BTreeSet<String>,
    /// Whether to keep every message that a person sends or that is queued. Otherwise only those
    /// that were held are kept, and those whose ids start with `dsh-bridle-`.
    pub keeps_all: bool,
    /// Whether the host calls the agent running.
    pub running: bool,
    /// Whether its goal would start another round.
    pub goal_armed: bool,
    /// An archived session never wakes.
    pub archived: bool,
    /// Whether ending its turn would read as a failure, as in a headless run. Such an agent waits
    /// before its step instead. Subagents always do.
    pub waits_in_place: bool,
    /// Its running descendants.
    pub subagents: Vec<Subagent>,
    /// Its background commands, those that have ended too.
    pub jobs: Vec<Job>,
}

/// A command that an agent has started in the background.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldJob"))]
#[non_exhaustive]
pub struct Job {
    /// The host's name for it.
    pub id: String,
    /// The command.
    pub label: String,
    /// Whether it is still running.
    pub running: bool,
}

/// A running descendant of an agent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldSubagent"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Subagent {
    /// Its session.
    pub id: String,
    /// Whether it has stopped before a step.
    pub waiting: bool,
    /// Whether its parent's tool call lasts until it finishes.
    pub foreground: bool,
    /// Whether it is the child of another subagent.
    pub nested: bool,
}

/// Something that happened outside the log.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldInput"))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Input {
    /// The stored events have all been handled. Comes once, before any other input.
    Loaded,
    /// The surroundings changed, or the log grew.
    Changed,
    /// The host is about to open a turn, and can still be stopped.
    RunStarting,
    /// As `RunStarting`, for a subagent woken by [`Action::Revive`].
    Revived,
    /// A holder sets its latch.
    Request {
        /// Its name.
        holder: String,
    },
    /// A holder lifts its latch.
    Withdraw {
        /// Its name.
        holder: String,
    },
    /// As `Withdraw`, and the person also wants whatever was left waiting to go on.
    Resume {
        /// The holder's name.
        holder: String,
    },
    /// A request of the agent or of a subagent has failed, and the host's own retries are over. The
    /// session is held until [`OUTAGE`](crate::OUTAGE) is withdrawn, or a person resumes or stops it.
    Failed {
        /// Why.
        outage: Outage,
    },
    /// An agent that waits to repeat a request ends its turn instead, and stays held. Its next try
    /// is then a new step, which takes the model that is chosen by that time.
    StopWaiting,
    /// The session takes over from another.
    Inherit {
        /// The other's [`View::armed`].
        armed: BTreeSet<String>,
        /// The other's [`View::latched`].
        latched: BTreeSet<String>,
    },
    /// The person gave up the parked task. The queue and the holders stay, but for an outage.
    DropTask,
    /// As `DropTask`, and its subagents are about to be stopped. The news of that wakes nothing.
    StopTask,
    /// The session has been replaced, and must never wake. What is left in its queue is still kept.
    Retire,
    /// A descendant ended by itself, or the person stopped it.
    SubagentFinished {
        /// Its session.
        id: String,
    },
    /// The latest [`Action::Flush`] is done.
    Flushed,
    /// The host has begun to shut down, and has not touched the agent yet. It comes last.
    Closing,
}

/// Something for the host to do, in the order given.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldAction"))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// Put messages that were once in the inbox at the head of a list. Take any that waits in the
    /// other list out of it first, in the same write to the log.
    PutBack {
        /// The list.
        target: InboxTarget,
        /// The messages, in order.
        ids: Vec<String>,
    },
    /// Put a new notice at the head of a list, without waking the agent.
    Plant {
        /// The list.
        target: InboxTarget,
        /// The id that the notice must have.
        id: String,
    },
    /// Take a message out of the inbox.
    Remove {
        /// The message.
        id: String,
    },
    /// Keep the goal from starting rounds.
    DisarmGoal,
    /// Let it start rounds again, if it has any left.
    RearmGoal,
    /// Abort the run as a hook, keeping the inbox.
    Cancel {
        /// The hook's reason.
        reason: String,
    },
    /// Steer the idle agent with a new notice.
    Wake {
        /// The id that the notice must have.
        id: String,
    },
    /// Start a subagent that a restart cut off, or tell its parent that it is gone.
    Revive {
        /// Its session.
        id: String,
    },
    /// Add a message that the model will read, without waking the agent: a restart has killed these.
    ReportLostJobs {
        /// The id that the message must have.
        id: String,
        /// The background commands.
        commands: Vec<String>,
    },
    /// Write the log to disk, then send [`Input::Flushed`].
    Flush,
}

/// What becomes of a step, or a retry, that the host proposes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldVerdict"))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Verdict {
    /// It goes ahead untouched.
    Pass,
    /// It goes ahead without the notices, even if that leaves it no message.
    #[non_exhaustive]
    Resume {
        /// The other claimed messages, in the order that the model should read them.
        order: Vec<String>,
        /// The holders whose hold ends with this step.
        released_by: BTreeSet<String>,
    },
    /// Only notices were claimed and the model is owed nothing: the turn ends with no request.
    Skip,
    /// The actions have ended the turn.
    Park,
    /// Ask again when the surroundings change.
    Wait,
}

/// How far a hold has got.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldPhase"))]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// Nothing holds.
    #[default]
    Free,
    /// Nothing holds yet: the next run takes one step.
    Armed,
    /// A step is finishing, or the log is being written.
    Draining,
    /// Nothing runs, and the log is on disk.
    Held,
}

/// A hold, as a person should see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "HoldState"))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct View {
    /// How far it has got.
    pub phase: Phase,
    /// Who holds now.
    pub holders: BTreeSet<String>,
    /// Who will hold after the next run's first step.
    pub armed: BTreeSet<String>,
    /// The holders that hold by a latch.
    pub latched: BTreeSet<String>,
    /// Whether anything starts when the hold ends.
    pub parked: bool,
    /// Whether an unfinished task, a goal or a subagent waits.
    pub parked_task: bool,
    /// Whether its goal will make rounds again when the hold ends.
    pub goal: bool,
    /// The ids of the person's messages that wait, in the order that the model will read them.
    pub waiting: Vec<String>,
    /// The subagents that would not outlive a restart.
    pub fragile: Vec<String>,
    /// The failure that left the work waiting, in the host's words.
    pub failure: Option<String>,
    /// The outage that holds it.
    pub outage: Option<Outage>,
    /// Whether the host went down in the middle of a task that nobody held.
    pub interrupted: bool,
}

impl View {
    /// Whether work waits though nobody holds it, so that only a person can start it.
    pub fn is_left_waiting(&self) -> bool {
        self.holders.is_empty() && (self.parked_task || !self.waiting.is_empty())
    }
}
