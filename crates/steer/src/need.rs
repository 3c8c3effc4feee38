//! Whether a session needs a person, and for what.

use serde::{Deserialize, Serialize};

use crate::activity::{Ending, shortened};
use crate::sent::{Entry, Stage};
use crate::{Activity, Facts, Session};

/// Why a session gets no further without a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Need {
    /// It has asked a question.
    Answer,
    /// It has asked for an approval.
    Approval,
    /// Its turn failed, and nothing will try it again.
    Failed,
    /// Work waits behind a hold that only a person can lift.
    Held,
    /// The host went down in the middle of its task.
    Interrupted,
    /// A message was not delivered, or waits for an agent that has stopped.
    Undelivered,
}

/// What a session is doing, and whether it needs a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// What it is doing. A hold that nothing waits behind does not count.
    pub activity: Activity,
    /// When that began, in milliseconds since the epoch.
    pub since: i64,
    /// What it needs of a person.
    pub needs: Option<Need>,
    /// The start of the question, the error, the running command or the undelivered message.
    pub detail: Option<String>,
}

impl Session {
    /// How it stands now.
    pub fn standing(&self) -> Standing {
        let (activity, since) = self.activity();
        let is_stopped = activity == Activity::Idle;
        let stuck = self.sent.entries().iter().find(|entry| {
            entry.is_unread() && (is_stopped || matches!(entry.stage, Stage::Ended(_)))
        });
        let activity = self.refine(activity);
        let needs = self.need_of(&activity);
        let detail = match (&activity, needs, stuck) {
            (_, None, Some(entry)) => return undelivered(entry, activity, since),
            (Activity::Failed { cause }, ..) => Some(cause.clone()),
            (Activity::Held { .. }, ..) => self.tracker.facts.hold.failure.clone(),
            (Activity::Idle | Activity::Thinking, ..) => None,
            _ => self.tracker.detail(),
        };
        Standing { activity, since, needs, detail }
    }

    /// How it would stand after a restart, if it would need a person then. A host loads no session by
    /// itself, so store this to know which ones to show.
    pub fn standing_after_restart(&self) -> Option<Standing> {
        let standing = self.standing();
        if matches!(standing.needs, Some(Need::Failed | Need::Held | Need::Interrupted)) {
            return Some(standing);
        }
        // A message that waits behind a hold needs nobody, since the holder will wake the session.
        let is_held = !self.tracker.facts.holders.is_empty();
        let mut unread = self.sent.entries().iter().filter(|entry| entry.is_unread());
        let entry = unread.find(|entry| !is_held || matches!(entry.stage, Stage::Ended(_)))?;
        Some(undelivered(entry, Activity::Idle, entry.sent_at))
    }

    /// How it would stand after a restart that cut off its work, if it would need a person then. A crash
    /// gives no time to store that, so store it while the session or one of its subagents works.
    pub fn standing_if_cut_off(&self) -> Option<Standing> {
        let Facts { holders, hold, .. } = &self.tracker.facts;
        let goes_on_by_itself = !holders.is_empty() && !hold.needs_person;
        let is_offered = hold.keeps_interrupted && !goes_on_by_itself && !self.header.is_subagent();
        // The turn's start stays the same from step to step, so it is stored once.
        let since = self.tracker.turn_started_at;
        let needs = Some(Need::Interrupted);
        is_offered.then_some(Standing { activity: Activity::Idle, since, needs, detail: None })
    }

    pub(crate) fn has_unseen_failure(&self) -> bool {
        matches!(self.tracker.ending, Ending::Failed(_)) && !self.sent.is_failure_seen
    }

    /// Tells a failed session from an idle one, and calls a held one idle if nothing waits in it.
    fn refine(&self, activity: Activity) -> Activity {
        let hold = &self.tracker.facts.hold;
        let is_at_rest = match (&activity, &hold.failure) {
            (Activity::Held { .. }, Some(cause)) if hold.needs_person => {
                return Activity::Failed { cause: cause.clone() };
            }
            (Activity::Held { .. }, None) => !hold.work_waits && !self.is_running(),
            _ => activity == Activity::Idle,
        };
        match &self.tracker.ending {
            _ if !is_at_rest => activity,
            Ending::Failed(cause) => Activity::Failed { cause: cause.clone() },
            _ => Activity::Idle,
        }
    }

    fn need_of(&self, activity: &Activity) -> Option<Need> {
        let hold = &self.tracker.facts.hold;
        match activity {
            Activity::Answer => Some(Need::Answer),
            Activity::Approval => Some(Need::Approval),
            // A subagent's failure goes to its parent, and its hold is its parent's, so neither counts here.
            _ if self.header.is_subagent() => None,
            Activity::Failed { .. } if hold.failure.is_some() || self.has_unseen_failure() => {
                Some(Need::Failed)
            }
            Activity::Held { .. } if hold.needs_person => Some(Need::Held),
            Activity::Idle if hold.is_interrupted => Some(Need::Interrupted),
            _ => None,
        }
    }
}

fn undelivered(entry: &Entry, activity: Activity, since: i64) -> Standing {
    let detail = Some(shortened(&entry.request.text));
    Standing { activity, since, needs: Some(Need::Undelivered), detail }
}
