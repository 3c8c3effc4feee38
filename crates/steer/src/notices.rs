//! Notices that are put in the inbox and taken straight out again, so that the model never reads them.
//!
//! A plugin may not add event types to a log. But every edit of the inbox is logged, so a notice's id
//! can record something that has to be known after a restart. `Tag` reads these ids.

use bridle_session_log::Message;

use crate::request::{PLUGIN, Request};

/// Records that a person took a message back. Without it, the log would look the same as when a
/// shutdown empties the inbox.
pub(crate) fn withdrawn(format: u32, id: &str) -> Message {
    notice(format, &format!("withdrawn:{id}"), "A message was withdrawn.")
}

/// Records a message that another session never delivered, with its text.
pub(crate) fn undelivered(format: u32, Request { id, mode, text }: &Request) -> Message {
    notice(format, &format!("undelivered:{}:{id}", mode.name()), text)
}

/// Records that a request failed after its message had been put in the inbox.
pub(crate) fn refused(format: u32, id: &str) -> Message {
    notice(format, &format!("refused:{id}"), "A message was refused.")
}

/// Records that a person has seen the last turn's failure.
pub(crate) fn failure_seen(format: u32) -> Message {
    notice(format, "seen:failure", "A failure was dismissed.")
}

/// Records nothing. The host wakes an agent only when a message is added at the end of a list, so
/// this is sent to wake one for the messages that already wait.
pub(crate) fn wake(format: u32) -> Message {
    notice(format, "wake", "A message is waiting.")
}

fn notice(format: u32, id: &str, text: &str) -> Message {
    Message::notice(format, PLUGIN, format!("{PLUGIN}:{id}"), text)
}
