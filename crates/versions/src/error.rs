use std::path::PathBuf;

/// Why an operation was refused, or the store could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The edit leaves nothing to send.
    #[error("the edited message is empty")]
    EmptyEdit,
    /// The conversation has no such message.
    #[error("this conversation has no message {0}")]
    UnknownMessage(String),
    /// The message has no text or reasoning at that index.
    #[error("block {0} of that message is not text")]
    NotText(usize),
    /// The message has no attachment at that index.
    #[error("block {0} of that message is not an attachment")]
    NotAttachment(usize),
    /// The reply only called tools, so an edit of it would leave the model an empty message.
    #[error("that reply has no response text; retry its turn instead")]
    NoResponse,
    /// A person's message is no step to rewind to.
    #[error("that message is not one of the model's steps; edit or retry it instead")]
    NotAStep,
    /// The conversation has no such turn.
    #[error("this conversation has no turn {0}")]
    UnknownTurn(u32),
    /// No person started the turn, so there is nothing to send again.
    #[error("there is no prompt to send again")]
    NoPrompt,
    /// The conversation has no such version.
    #[error("this conversation has no version {0}")]
    UnknownVersion(u32),
    /// A person archived the conversation's last visible version.
    #[error("this conversation is archived")]
    Archived,
    /// The journal does not have that edit.
    #[error("edit {0:?} is not under way")]
    UnknownEdit(String),
    /// An edit's id cannot name a file, or is taken.
    #[error("edit id {0:?} must be unused, and hold only ASCII letters, digits and dashes")]
    BadEditId(String),
    /// A later release wrote the file, which is left as it is.
    #[error("{} has format {format}, which needs a newer release", path.display())]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// The format that it declares.
        format: u32,
    },
    /// A file of dsh-edit-resend is not in that plugin's format.
    #[error("cannot import {}: {cause}", path.display())]
    Import {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: serde_json::Error,
    },
    /// The file system refused, or another process kept the store's lock for five seconds.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<bridle_store::Error> for Error {
    fn from(error: bridle_store::Error) -> Self {
        match error {
            bridle_store::Error::Newer { path, version } => {
                Self::NewerFormat { path, format: version.try_into().unwrap_or(u32::MAX) }
            }
            other => Self::Io(other.into()),
        }
    }
}

impl Error {
    /// A name for the cause that stays the same across releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::EmptyEdit => "empty-edit",
            Self::UnknownMessage(_) => "unknown-message",
            Self::NotText(_) => "not-text",
            Self::NotAttachment(_) => "not-attachment",
            Self::NoResponse => "no-response",
            Self::NotAStep => "not-a-step",
            Self::UnknownTurn(_) => "unknown-turn",
            Self::NoPrompt => "no-prompt",
            Self::UnknownVersion(_) => "unknown-version",
            Self::Archived => "archived",
            Self::UnknownEdit(_) => "unknown-edit",
            Self::BadEditId(_) => "bad-edit-id",
            Self::NewerFormat { .. } => "newer-format",
            Self::Import { .. } => "import-failed",
            Self::Io(_) => "store-io",
        }
    }
}
