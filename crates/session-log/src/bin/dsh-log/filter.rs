//! The flags that `list`, `search` and `cost` share.

use std::path::Path;

use bridle_session_log::{Header, Sessions};

use crate::local_time;

#[derive(clap::Args)]
pub(crate) struct Filter {
    /// From this local time on: 2026-12-28, "2026-12-28 14:00", today, yesterday, 7d or 12h
    #[arg(long, value_name = "TIME", value_parser = local_time::start_of)]
    since: Option<i64>,
    /// Up to this time. A day is included whole
    #[arg(long, value_name = "TIME", value_parser = local_time::end_of)]
    until: Option<i64>,
    /// Only the sessions in this folder or below it, or in a workspace of this name
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    workspace: Option<String>,
}

impl Filter {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self.since.zip(self.until) {
            Some((since, until)) if since >= until => Err("--since is not before --until".into()),
            _ => Ok(()),
        }
    }

    /// Whether any moment from `first` to `last` is wanted.
    pub(crate) fn overlaps(&self, first: i64, last: i64) -> bool {
        self.since.is_none_or(|since| last >= since) && self.until.is_none_or(|until| first < until)
    }

    pub(crate) fn has_time(&self, time: i64) -> bool {
        self.overlaps(time, time)
    }

    pub(crate) fn has_workspace(&self, header: &Header) -> bool {
        let Some(wanted) = &self.workspace else { return true };
        let Some(workspace) = &header.cwd else { return false };
        // A log may come from a system with the other kind of slash.
        let [wanted, workspace] = [wanted, workspace].map(|path| path.replace('\\', "/"));
        let (wanted, workspace) = (Path::new(&wanted), Path::new(&workspace));
        let real = |path| fs_err::canonicalize(path).ok();
        workspace.starts_with(wanted)
            || workspace.ends_with(wanted)
            || real(wanted).zip(real(workspace)).is_some_and(|(wanted, it)| it.starts_with(wanted))
    }

    /// A subagent goes with the session that it works for, wherever it ran.
    pub(crate) fn keep_workspace(&self, sessions: &mut Sessions) {
        sessions.retain(|all, session| self.has_workspace(&all.owner(session).header));
    }
}
