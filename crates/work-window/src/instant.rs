//! Reads a point in time.

use crate::Instant;

/// Text that is not an instant that a schedule can judge.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an RFC 3339 time such as 2026-12-28T09:00:00+08:00")]
pub struct InstantError(String);

/// Reads an RFC 3339 time, also one whose `+` a query string has turned into a space.
///
/// # Errors
/// The text is something else, such as a time with no offset.
pub fn parse_instant(text: &str) -> Result<Instant, InstantError> {
    let parse = |text: &str| chrono::DateTime::parse_from_rfc3339(text).ok();
    let with_plus = || {
        text.trim().rsplit_once(' ').and_then(|(time, offset)| parse(&format!("{time}+{offset}")))
    };
    parse(text.trim())
        .or_else(with_plus)
        .map(|time| time.to_utc())
        .ok_or_else(|| InstantError(text.chars().take(120).collect()))
}
