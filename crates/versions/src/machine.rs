//! The order of an edit's steps, and what follows when one fails. Recovery is the same machine.

use serde::{Deserialize, Serialize};

use crate::{Edit, FileChoice, Phase};

/// How often an action that must not be left undone is tried.
const TRIES: u8 = 3;

/// Takes an [`Edit`] to its end, one [`Action`] at a time.
///
/// Carry out [`action`](Self::action), give the result to [`handle`](Self::handle), and repeat until
/// there is none. Whatever can be refused comes before [`Action::Commit`], and the old session is not
/// touched until after it. So an edit that fails has disturbed nothing.
#[derive(Debug, Clone)]
pub struct Machine {
    edit: Edit,
    action: Option<Action>,
    mode: Mode,
    failures: u8,
    /// After a failed restore the prompt waits, instead of running on files that nobody chose.
    has_restore_failed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// A person is waiting for the result. If the edit fails, their text is still in the editor.
    Live,
    /// The host has restarted. No work may start by itself, and only the journal has the person's
    /// text.
    Recovery,
    /// As `Recovery`, with the old session archived already.
    RecoveryAfterArchive,
}

/// One step of an edit. [`Store::carry_out`](crate::Store::carry_out) takes those that are about
/// the journal, and a host takes the rest. Each may be repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EditAction"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// Write the edit in the journal.
    Record,
    /// Make or reopen the new session.
    Fork,
    /// Check that it holds its history.
    Verify,
    /// Queue those of the messages that it lacks, wake nothing, and get it on disk.
    Queue,
    /// Write the phase and the new version. From here on, a failure no longer undoes the edit.
    Commit,
    /// Stop the old session's task and goal.
    Stop,
    /// Restore or keep the workspace's files, as [`Edit::files`] says.
    Files,
    /// Give the new session the old one's holds as they are now, and its goal.
    Carry,
    /// As `Carry`, and also give it the holds in the journal, since the old session may have lost
    /// them.
    CarryRecorded,
    /// Wake the new session.
    Start,
    /// Get the new session on disk, with what the old one was sent meanwhile, and archive the old.
    Archive,
    /// Wait until the [prompt](Edit::prompt) has been read, or waits. If it was stopped on its way or
    /// is gone, make sure that it is not in the queue, and report [`Event::PromptDropped`]. Queue any
    /// other message that is gone.
    Watch,
    /// Archive the new session, if there is one.
    Undo,
    /// Keep the edit for the person to send again.
    Offer,
    /// Take the edit out of the journal.
    Finish,
}

/// What came of an [`Action`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EditEvent"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// It worked.
    Done,
    /// It did not, though it may have done part of its work.
    Failed,
    /// See [`Action::Watch`].
    PromptDropped,
}

/// The state in which a restart finds an edit that was cut off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct AfterRestart {
    /// Whether the tree of versions already shows its new session.
    pub(crate) is_in_tree: bool,
    /// Whether its old session is archived.
    pub(crate) is_from_archived: bool,
    /// Whether its new session is archived.
    pub(crate) is_to_archived: bool,
}

impl Machine {
    /// Starts an edit.
    pub fn new(edit: Edit) -> Self {
        let (action, mode) = (Some(Action::Record), Mode::Live);
        Self { edit, action, mode, failures: 0, has_restore_failed: false }
    }

    /// Takes up an edit from its journal.
    pub(crate) fn recover(edit: Edit, found: AfterRestart) -> Self {
        // With the old session archived, undoing would leave nothing visible.
        let is_committed =
            edit.phase == Phase::Committed || found.is_in_tree || found.is_from_archived;
        let action = match found {
            // The conversation has moved on since.
            AfterRestart { is_in_tree: true, is_to_archived: true, .. } => Action::Finish,
            AfterRestart { is_to_archived: false, .. } if is_committed => Action::Commit,
            _ => Action::Undo,
        };
        let mode = if found.is_from_archived { Mode::RecoveryAfterArchive } else { Mode::Recovery };
        Self { edit, action: Some(action), mode, failures: 0, has_restore_failed: false }
    }

    /// The edit, as the journal should have it once the current action is done.
    pub fn edit(&self) -> Edit {
        let is_committing = self.action == Some(Action::Commit);
        let phase = if is_committing { Phase::Committed } else { self.edit.phase };
        Edit { phase, ..self.edit.clone() }
    }

    /// What to do next. With none, the edit has ended, or is left in the journal for the next start.
    pub fn action(&self) -> Option<Action> {
        self.action
    }

    /// Whether the conversation has gone to the new session, whatever fails from here on.
    pub fn is_committed(&self) -> bool {
        self.edit.phase == Phase::Committed
    }

    /// Takes in the result of the current action.
    pub fn handle(&mut self, event: Event) {
        let Some(action) = self.action else { return };
        if action == Action::Files {
            let choice = self.edit.files.as_ref().map(|files| &files.choice);
            let restores = matches!(choice, Some(FileChoice::Restore { .. }));
            self.has_restore_failed = restores && event == Event::Failed;
        }
        let next = match event {
            Event::Failed => self.after_failure(action),
            Event::PromptDropped => Some(Action::Offer),
            Event::Done => {
                self.edit = self.edit();
                self.after(action)
            }
        };
        self.failures = if next == self.action { self.failures + 1 } else { 0 };
        self.action = next;
    }

    fn after(&self, action: Action) -> Option<Action> {
        use {Action::*, Mode::*};
        Some(match (action, self.mode) {
            (Record, _) => Fork,
            (Fork, _) => Verify,
            (Verify, _) | (Commit, Recovery) => Queue,
            (Queue, Live) => Commit,
            (Commit, Live) => Stop,
            (Stop | Queue | Commit, _) if self.edit.files.is_some() => Files,
            (Stop, _) | (Files, Live) => Carry,
            (Queue, _) | (Files, Recovery) => CarryRecorded,
            (Carry, _) if self.edit.runs && !self.has_restore_failed => Start,
            (Carry | CarryRecorded | Start, _) => Archive,
            (Archive, Live) if self.edit.prompt().is_some() => Watch,
            (Commit | Files, RecoveryAfterArchive) => Watch,
            (Undo, Recovery | RecoveryAfterArchive) if self.edit.typed_text().is_some() => Offer,
            (Archive | Watch | Undo | Offer, _) => Finish,
            (Finish, _) => return None,
        })
    }

    fn after_failure(&self, action: Action) -> Option<Action> {
        use Action::*;
        match action {
            Record => Some(Finish),
            Fork | Verify | Queue | Commit if self.mode == Mode::Live => Some(Undo),
            _ if self.failures + 1 < TRIES => Some(action),
            // It is safe to go on without these. Archiving stops the old session too, and a prompt
            // that is not started stays in the queue. A restore has a journal of its own, and one
            // that never began has touched nothing.
            Stop | Files | Start | Watch => self.after(action),
            // Going on could start paused work, or lose the text. The next start tries again.
            _ => None,
        }
    }
}
