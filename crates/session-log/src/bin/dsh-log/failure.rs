use std::io;

/// Why a command could not do its job.
pub(crate) enum Failure {
    /// What is wrong with the call.
    WrongCall(String),
    Output(io::Error),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::WrongCall(cause)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
