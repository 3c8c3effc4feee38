//! Finds or installs the browser that the end-to-end tests drive.

use std::{env, path::PathBuf};

use anyhow::Result;

use crate::{
    apt,
    project::{Project, announce},
};

/// Gives its path, or `None` for Playwright's own copy.
pub(crate) fn install(project: &Project) -> Result<Option<PathBuf>> {
    if let Some(path) = env::var_os("BRIDLE_CHROMIUM").map(PathBuf::from).or_else(on_path) {
        return Ok(Some(path));
    }
    // Debian's package brings the system libraries too, which a bare CI machine lacks.
    if apt::is_usable(project) {
        apt::install(project, &["chromium", "fonts-noto-cjk"])?;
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
