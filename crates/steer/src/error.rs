pub(crate) const MAX_ID_CHARS: usize = 200;

/// Why a request was refused. A refused request changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text has nothing in it to read.
    #[error("the text is blank")]
    BlankText,
    /// The mode is not a [`Mode`](crate::Mode).
    #[error("unknown mode {0:?}: use steer, queue or interrupt")]
    UnknownMode(String),
    /// The request id is empty or too long. This holds its length.
    #[error("a request id has 1 to {MAX_ID_CHARS} characters, not {0}")]
    BadRequestId(usize),
    /// The request id belongs to a different message, so this one would be lost as a repeat.
    #[error("request id {0:?} was already used for a different text")]
    RequestIdReused(String),
    /// No such session.
    #[error("there is no session {0:?}")]
    UnknownSession(String),
    /// The session is archived.
    #[error("session {0:?} is archived")]
    Archived(String),
    /// The session is a subagent's, and is not running.
    #[error("session {0:?} is a subagent that is not running: continue it on its own page")]
    ReadOnly(String),
    /// The session is a subagent's, whose turns are its parent's to start.
    #[error("session {0:?} is a subagent, which takes only the mode steer")]
    SteerOnly(String),
    /// The session has no receipt with this id.
    #[error("this session has no message {0:?}")]
    UnknownMessage(String),
    /// The agent has taken the message.
    #[error("too late: the agent has already taken message {0:?}")]
    TooLate(String),
    /// The message was withdrawn or not delivered, so there is nothing to edit.
    #[error("message {0:?} is no longer pending")]
    NotPending(String),
}

impl Error {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BlankText => "blank-text",
            Self::UnknownMode(_) => "unknown-mode",
            Self::BadRequestId(_) => "bad-request-id",
            Self::RequestIdReused(_) => "request-id-reused",
            Self::UnknownSession(_) => "unknown-session",
            Self::Archived(_) => "archived",
            Self::ReadOnly(_) => "read-only",
            Self::SteerOnly(_) => "steer-only",
            Self::UnknownMessage(_) => "unknown-message",
            Self::TooLate(_) => "too-late",
            Self::NotPending(_) => "not-pending",
        }
    }
}
