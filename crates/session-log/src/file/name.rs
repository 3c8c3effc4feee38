//! What a log's file name says: `session[.vN].jsonl[.zstd]`.

use std::path::Path;

use super::Encoding;

/// A name under which the host would take a file for a log.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FileName {
    pub(crate) format: u32,
    pub(crate) encoding: Encoding,
}

impl FileName {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let version = name.strip_prefix("session.v").and_then(|rest| rest.split('.').next());
        let encoding = if name.ends_with(".zstd") { Encoding::Zstd } else { Encoding::Plain };
        let parsed = Self { format: version.map_or(Ok(0), str::parse).ok()?, encoding };
        (parsed.to_string() == name).then_some(parsed)
    }
}

impl std::fmt::Display for FileName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let version = if self.format == 0 { String::new() } else { format!(".v{}", self.format) };
        write!(
            out,
            "session{version}.jsonl{}",
            if self.encoding == Encoding::Zstd { ".zstd" } else { "" }
        )
    }
}
