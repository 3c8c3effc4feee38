//! Which failed requests are worth waiting out, and why.

use serde::{Deserialize, Serialize};

/// A provider can answer with a whole web page, and this goes into the log at every try.
const MAX_MESSAGE_CHARS: usize = 300;

/// A request that failed, as the host describes it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct FailedRequest {
    /// The host's name for the provider.
    pub provider: String,
    /// The host's name for the kind of failure.
    pub code: String,
    /// The HTTP status, if there was an answer.
    pub status: Option<u16>,
    /// What went wrong, in the words of the host or the provider.
    pub message: String,
    /// How long the provider asked us to stay away.
    pub retry_after_ms: Option<f64>,
}

/// Why a request failed that could succeed later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OutageCause"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Cause {
    /// The provider wants fewer requests.
    RateLimit,
    /// The provider has a fault of its own.
    Server,
    /// The provider cannot be reached, or the connection broke.
    Network,
    /// The provider took too long.
    Timeout,
    /// The balance or the quota is used up.
    Balance,
    /// The key or the login is missing, or was refused.
    Key,
}

impl Cause {
    /// Whether it may pass with nobody doing anything.
    pub fn is_passing(self) -> bool {
        !matches!(self, Self::Balance | Self::Key)
    }

    /// The code comes first: some providers report an empty balance as a 429, and a request that is
    /// too long as a 500.
    fn of(code: &str, status: Option<u16>) -> Option<Self> {
        Some(match (code, status) {
            ("QUOTA" | "ACCOUNT_QUOTA", _) | (_, Some(402)) => Self::Balance,
            ("AUTH" | "MISSING_CREDENTIAL" | "INVALID_CREDENTIAL", _)
            | ("ACCOUNT_SIGN_IN_REQUIRED" | "ACCOUNT_TOKEN_INVALID", _) => Self::Key,
            ("CONTEXT_WINDOW_EXCEEDED", _) => return None,
            // Some gateways call every failure an invalid request, even their own overload.
            ("INVALID_REQUEST", _) if !matches!(status, Some(408 | 502..)) => return None,
            ("RATE_LIMIT", _) | (_, Some(429)) => Self::RateLimit,
            ("TIMEOUT", _) | (_, Some(408)) => Self::Timeout,
            ("TRANSPORT" | "STREAM_CLOSED", _) => Self::Network,
            ("SERVER" | "EMPTY_RESPONSE", _) | (_, Some(500..)) => Self::Server,
            (_, Some(401 | 403)) => Self::Key,
            _ => return None,
        })
    }
}

/// A failure that a session is held for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Outage {
    /// Why the request failed.
    pub cause: Cause,
    /// Where it failed.
    pub provider: String,
    /// The start of the failure's message. It is empty for a key, which a provider may quote.
    pub message: String,
}

impl Outage {
    /// Gives `None` for a request that can never succeed.
    ///
    /// ```
    /// use bridle_pause::{Cause, FailedRequest, Outage};
    ///
    /// let mut failed = FailedRequest::default();
    /// failed.status = Some(402);
    /// assert_eq!(Outage::of(&failed).map(|outage| outage.cause), Some(Cause::Balance));
    /// failed.status = Some(400);
    /// assert_eq!(Outage::of(&failed), None);
    /// ```
    pub fn of(failed: &FailedRequest) -> Option<Self> {
        let cause = Cause::of(&failed.code, failed.status)?;
        let length = if cause == Cause::Key { 0 } else { MAX_MESSAGE_CHARS };
        let message = failed.message.chars().take(length).collect();
        Some(Self { cause, provider: failed.provider.clone(), message })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hosts_failures_have_their_cause() {
        for (code, status, cause) in [
            ("RATE_LIMIT", Some(429), Some(Cause::RateLimit)),
            ("QUOTA", Some(429), Some(Cause::Balance)),
            ("HTTP_402", Some(402), Some(Cause::Balance)),
            ("ACCOUNT_QUOTA", None, Some(Cause::Balance)),
            ("AUTH", Some(403), Some(Cause::Key)),
            ("MISSING_CREDENTIAL", None, Some(Cause::Key)),
            ("SERVER", Some(503), Some(Cause::Server)),
            ("EMPTY_RESPONSE", None, Some(Cause::Server)),
            ("STREAM_CLOSED", None, Some(Cause::Network)),
            ("HTTP_408", Some(408), Some(Cause::Timeout)),
            ("CONTEXT_WINDOW_EXCEEDED", Some(500), None),
            ("INVALID_REQUEST", Some(400), None),
            ("INVALID_REQUEST", Some(500), None),
            ("INVALID_REQUEST", Some(503), Some(Cause::Server)),
            ("HTTP_404", Some(404), None),
            ("ABORTED", None, None),
        ] {
            assert_eq!(Cause::of(code, status), cause, "{code}");
        }
    }

    #[test]
    fn a_message_is_cut_short_and_one_about_a_key_is_left_out() {
        let message = |code: &str| {
            let (code, message) = (code.into(), "密".repeat(1000));
            Outage::of(&FailedRequest { code, message, ..FailedRequest::default() })
                .unwrap()
                .message
        };
        assert_eq!((message("SERVER").chars().count(), message("AUTH")), (300, String::new()));
    }
}
