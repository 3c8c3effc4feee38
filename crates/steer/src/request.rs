//! What a person asks to send, and how that is written into a message's id.

use std::str::FromStr;

use bridle_session_log::Message;
use serde::Serialize;

use crate::error::{Error, MAX_ID_CHARS};

pub(crate) const PLUGIN: &str = "dsh-bridle-steer";

/// How a message reaches the agent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// It is read at the next step boundary, and finished work is kept.
    #[default]
    Steer,
    /// It runs as a later turn.
    Queue,
    /// It stops the turn, and runs ahead of the queue.
    Interrupt,
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Steer => "steer",
            Self::Queue => "queue",
            Self::Interrupt => "interrupt",
        }
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Steer, Self::Queue, Self::Interrupt]
            .into_iter()
            .find(|mode| mode.name() == name)
            .ok_or_else(|| Error::UnknownMode(name.into()))
    }
}

/// A message that is fit to send.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub(crate) id: String,
    pub(crate) mode: Mode,
    pub(crate) text: String,
}

impl Request {
    /// A request whose `id` names its receipt. Within a session, one id is delivered once.
    ///
    /// # Errors
    ///
    /// If the text is blank, or the id is empty or longer than 200 characters.
    pub fn new(id: impl Into<String>, mode: Mode, text: impl Into<String>) -> Result<Self, Error> {
        let (id, text) = (id.into(), text.into());
        // A byte order mark or a zero-width space is what is left of an empty paste.
        if text.chars().all(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')) {
            return Err(Error::BlankText);
        }
        match id.chars().count() {
            1..=MAX_ID_CHARS => Ok(Self { id, mode, text }),
            length => Err(Error::BadRequestId(length)),
        }
    }

    pub(crate) fn message(&self) -> Message {
        Message::user(self.message_id(), &self.text)
    }

    pub(crate) fn message_id(&self) -> String {
        format!("{PLUGIN}:{}:{}", self.mode.name(), self.id)
    }
}

/// What the id of one of our messages or notices says. Logs keep these ids for good, so their
/// spelling must never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag<'a> {
    /// A person's message, with its request id.
    Sent(Mode, &'a str),
    /// The notice that this request was withdrawn on purpose.
    Withdrawn(&'a str),
    /// The notice that this request was not delivered in the session that this one was made from.
    Undelivered(Mode, &'a str),
    /// The notice that this request was refused after all.
    Refused(&'a str),
    /// The notice that a person has seen the last turn's failure.
    FailureSeen,
}

impl<'a> Tag<'a> {
    pub(crate) fn of(message: &'a Message) -> Option<Self> {
        match message.id.strip_prefix(PLUGIN)?.strip_prefix(':')?.split_once(':')? {
            ("withdrawn", id) => Some(Self::Withdrawn(id)),
            ("refused", id) => Some(Self::Refused(id)),
            ("seen", "failure") => Some(Self::FailureSeen),
            ("undelivered", rest) => rest
                .split_once(':')
                .and_then(|(mode, id)| Some(Self::Undelivered(mode.parse().ok()?, id))),
            (mode, id) => Some(Self::Sent(mode.parse().ok()?, id)),
        }
    }
}
