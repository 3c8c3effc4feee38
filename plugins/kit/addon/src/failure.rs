use std::{fmt::Display, sync::PoisonError};

use serde::Serialize;

/// Why a call failed: a message for people and a stable code for programs.
#[derive(Debug, Serialize)]
pub struct Failure {
    code: &'static str,
    message: String,
    status: u16,
}

impl Failure {
    /// A failure that a route answers with status 400.
    pub fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string(), status: 400 }
    }

    /// Sets the HTTP status that a route answers with.
    #[must_use]
    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// The host half turns the plugin off when it sees this code.
    pub(crate) fn panic(message: impl Display) -> Self {
        Self::new("panic", message).with_status(500)
    }
}

/// Lets a service write `self.state.lock()?`.
impl<T> From<PoisonError<T>> for Failure {
    fn from(_: PoisonError<T>) -> Self {
        Self::panic("an earlier call panicked")
    }
}
