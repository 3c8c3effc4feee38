//! The person's side of a pause: the commands and the button.

use serde::{Deserialize, Serialize};

use crate::{PAUSE, Phase, View};

/// Where the person's pause of one session stands. Other holders don't count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PauseState {
    /// No pause is asked for.
    Off,
    /// No pause is asked for, but work was left waiting by a Stop, a failure or a restart.
    Waiting,
    /// The next run takes one step, then pauses.
    Armed,
    /// The current step is finishing.
    Draining,
    /// Paused, with the log on disk.
    Paused,
}

impl PauseState {
    /// Reads the state from a session's hold.
    pub fn of(view: &View) -> Self {
        match (view.holders.contains(PAUSE), view.phase) {
            (true, Phase::Held) => Self::Paused,
            (true, _) => Self::Draining,
            (false, _) if view.armed.contains(PAUSE) => Self::Armed,
            (false, _) if view.is_left_waiting() || view.interrupted => Self::Waiting,
            (false, _) if view.outage.is_some() => Self::Waiting,
            (false, _) => Self::Off,
        }
    }
}

/// What a person can ask of one session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "PauseCommand"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Command {
    /// Stop before the next step.
    Pause,
    /// Withdraw a pause that has not taken effect.
    PauseCancel,
    /// Lift the pause, however far it has got, and start on what waits.
    Resume,
}

/// Why a command has nothing to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The pause has taken effect.
    #[error("the session is already paused")]
    AlreadyPaused,
    /// The pause is armed or draining.
    #[error("a pause has already been asked for")]
    AlreadyRequested,
    /// There is no request to withdraw.
    #[error("no pause has been asked for")]
    NotRequested,
    /// There is no pause to lift.
    #[error("the session is not paused")]
    NotPaused,
}

impl Refusal {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::AlreadyPaused => "already-paused",
            Self::AlreadyRequested => "already-requested",
            Self::NotRequested => "not-requested",
            Self::NotPaused => "not-paused",
        }
    }
}

impl Command {
    /// Whether the command has anything to do in `state`.
    ///
    /// # Errors
    ///
    /// If it hasn't. A cancel that comes too late is refused, so that it never starts paused work.
    ///
    /// ```
    /// use bridle_pause::{Command, PauseState, Refusal};
    ///
    /// assert_eq!(Command::PauseCancel.check(PauseState::Draining), Ok(()));
    /// assert_eq!(Command::PauseCancel.check(PauseState::Paused), Err(Refusal::AlreadyPaused));
    /// ```
    pub fn check(self, state: PauseState) -> Result<(), Refusal> {
        match (self, state) {
            (Self::Pause | Self::PauseCancel, PauseState::Paused) => Err(Refusal::AlreadyPaused),
            (Self::Pause, PauseState::Armed | PauseState::Draining) => {
                Err(Refusal::AlreadyRequested)
            }
            (Self::PauseCancel, PauseState::Off | PauseState::Waiting) => {
                Err(Refusal::NotRequested)
            }
            (Self::Resume, PauseState::Off) => Err(Refusal::NotPaused),
            _ => Ok(()),
        }
    }
}
