//! Reads the little that matters here of a git repository. Nothing in one is ever written.

use std::fs;
use std::path::{Path, PathBuf};

/// The top of the repository that `folder` is in.
pub(crate) fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// The folder that a repository's worktrees share.
pub(crate) fn common_folder(top: &Path) -> PathBuf {
    let own = own_folder(top);
    line(&own.join("commondir")).map_or_else(|| own.clone(), |common| own.join(common))
}

/// The commit that is checked out, or else the name of a branch that has none.
pub(crate) fn head(folder: &Path) -> Option<String> {
    let top = top(folder)?;
    let head = line(&own_folder(top).join("HEAD"))?;
    let Some(name) = head.strip_prefix("ref: ") else { return Some(head) };
    let common = common_folder(top);
    let packed = || {
        let refs = fs::read_to_string(common.join("packed-refs")).ok()?;
        let mut refs = refs.lines().filter_map(|line| line.split_once(' '));
        refs.find(|(_, it)| *it == name).map(|(commit, _)| commit.to_owned())
    };
    line(&common.join(name)).or_else(packed).or(Some(name.to_owned()))
}

/// In a worktree or a submodule, `.git` is a file that names the real folder.
fn own_folder(top: &Path) -> PathBuf {
    let named = line(&top.join(".git")).and_then(|it| Some(top.join(it.strip_prefix("gitdir: ")?)));
    named.unwrap_or_else(|| top.join(".git"))
}

fn line(path: &Path) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim_end().to_owned())
}
