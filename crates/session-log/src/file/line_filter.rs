//! Decides from its first bytes whether a line has to be parsed.

use std::fmt;
use std::sync::Arc;

/// Says from a row's type and its unparsed line whether the row may matter.
#[derive(Clone)]
pub(crate) struct LineFilter(Arc<Wants>);

type Wants = dyn Fn(&[u8], &[u8]) -> bool + Send + Sync;

impl LineFilter {
    pub(crate) fn new(wants: impl Fn(&[u8], &[u8]) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(wants))
    }

    /// Hosts write the type first. A line that starts in any other way has to be parsed. So do the
    /// rows from which every skim takes the title and the end of what a fork inherited.
    pub(super) fn wants(&self, line: &[u8]) -> bool {
        let Some(rest) = line.strip_prefix(br#"{"type":""#) else { return true };
        match rest.iter().position(|byte| matches!(byte, b'"' | b'\\')) {
            Some(end) if rest[end] == b'"' => {
                let kind = &rest[..end];
                matches!(kind, b"session/end-seed" | b"session/title" | b"subagent/descriptor")
                    || self.0(kind, line)
            }
            _ => true,
        }
    }
}

impl fmt::Debug for LineFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("LineFilter")
    }
}
