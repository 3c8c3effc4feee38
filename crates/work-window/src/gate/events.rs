//! The events that the gate takes in, and the actions that it gives back.

use serde::{Deserialize, Serialize};

/// Something that happened to a session. A subagent's events go to the session at the top of its tree.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "GateEvent"))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// The provider of the next step is known.
    Provider {
        /// The provider's id.
        provider: String,
        /// Whether the step is a subagent's.
        subagent: bool,
    },
    /// A message entered the session's queue, or was put back in it.
    Queued {
        /// The message's id.
        message_id: String,
        /// Who sent it.
        sender: Sender,
        /// Whether it steers a task that is running.
        steers: bool,
    },
    /// The session took a message from its queue, for the step that comes next.
    Claimed {
        /// The message's id.
        message_id: String,
        /// Who sent it.
        sender: Sender,
    },
    /// The session's work has stopped, because [`Gate::holds`](super::Gate::holds) said so.
    Held,
    /// Describes the session's waiting task. Report it before [`Event::Held`], or the task will not
    /// take turns with the others in its workspace.
    Described {
        /// The folder that it works in.
        workspace: String,
        /// Whether its task was stopped part of the way.
        has_started: bool,
    },
    /// Something else, such as a budget, has begun or ceased to keep it from being woken.
    Blocked {
        /// Whether it does now.
        blocked: bool,
    },
    /// Its task has begun or ceased to wait for a person, so that the next in its workspace may go.
    NeedsPerson {
        /// Whether it waits now.
        waits: bool,
    },
    /// The person gives it another place among the held sessions.
    Moved {
        /// The one that it is to come before. With none, it comes last.
        before: Option<String>,
    },
    /// No work of the session waits on the gate any more, or the session is gone for good.
    Released,
    /// The person wants what the session has waiting to run in spite of the window.
    RunNow {
        /// The messages that are waiting.
        message_ids: Vec<String>,
    },
    /// The session's agent, or one of its subagents, has started or stopped running.
    Running {
        /// That agent's id.
        agent: String,
        /// Whether it runs now.
        running: bool,
    },
    /// A turn has failed, and left work waiting that only a person can start.
    Stalled {
        /// The failure.
        cause: String,
    },
    /// No failure leaves any of its work waiting.
    Recovered,
    /// The session stopped running.
    Idle {
        /// Whether its goal will start another round.
        goal_goes_on: bool,
    },
    /// An [`Action::Load`] or [`Action::Wake`] is done.
    Loaded,
    /// An [`Action::Load`] or [`Action::Wake`] failed. It will be tried again.
    LoadFailed {
        /// What went wrong.
        cause: String,
    },
    /// The session is no longer in memory.
    Unloaded,
}

/// Who sent a message. Anything else, such as a subagent's report, belongs to the task in hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sender {
    /// A person.
    Person,
    /// A timer that was set earlier.
    Schedule,
    /// A goal, starting its next round.
    Goal,
}

/// What the caller must do with a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "GateAction"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// Add it to the [`HeldList`](crate::HeldList).
    Remember,
    /// Take it off the [`HeldList`](crate::HeldList).
    Forget,
    /// Bring it into memory, where it stays held, and report [`Event::Loaded`] or [`Event::LoadFailed`].
    Load,
    /// Let its work go on, loading it if need be, and report as for [`Action::Load`].
    Wake,
    /// It is running, and the gate has begun to hold it. Note that before its step ends, in case the
    /// host is closed first.
    Hold,
    /// Ask the person whether to run it now. Only a yes needs reporting, as [`Event::RunNow`].
    Ask,
}
