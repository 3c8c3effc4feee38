//! Finds or installs the browser that the end-to-end tests drive.

use std::{env, path::PathBuf};

use anyhow::Result;

use crate::project::{Project, announce};

/// Gives its path, or `None` for Playwright's own copy.
pub(crate) fn install(project: &Project) -> Result<Option<PathBuf>> {
    if let Some(path) = env::var_os("BRIDLE_CHROMIUM").map(PathBuf::from).or_else(on_path) {
        return Ok(Some(path));
    }
    // Debian's package brings the system libraries too, which a bare CI machine lacks.
    if is_root_on_debian(project) {
        announce("Installing Chromium and Chinese fonts with apt");
        project.tool("apt-get")?.args(["update", "-q"]).run()?;
        let install = ["install", "-qy", "--no-install-recommends", "chromium", "fonts-noto-cjk"];
        project.tool("apt-get")?.args(install).env("DEBIAN_FRONTEND", "noninteractive").run()?;
        return Ok(Some(which::which("chromium")?));
    }
    announce("Installing Chromium with Playwright (set BRIDLE_CHROMIUM to use your own)");
    project.tool("playwright-core")?.args(["install", "chromium", "--only-shell"]).run()?;
    Ok(None)
}

fn on_path() -> Option<PathBuf> {
    ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok())
}

fn is_root_on_debian(project: &Project) -> bool {
    fs_err::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
        && project.tool("id").is_ok_and(|id| id.arg("-u").read().is_ok_and(|user| user == "0"))
}
