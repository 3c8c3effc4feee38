//! Installs the real DSH releases that Bridle is tested on.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::{
    project::{Project, cache_folder, install_once},
    wheel,
};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Release {
    /// DSH 0.1.0-rc.8, from npm.
    #[value(name = "0.1", alias = "0.1.0-rc.8")]
    Old,
    /// DSH 0.2.1-rc.2, from DeepSeek's Python wheel.
    #[value(name = "0.2", alias = "0.2.1-rc.2")]
    New,
}

/// An installed host, as the rig starts it.
#[derive(Serialize)]
pub(crate) struct Host {
    version: &'static str,
    /// The script that Node runs.
    entry: PathBuf,
}

impl Release {
    pub(crate) const ALL: [Self; 2] = [Self::Old, Self::New];

    pub(crate) fn install(self, project: &Project) -> Result<Host> {
        let (version, entry) = match self {
            Self::Old => ("0.1.0-rc.8", "node_modules/@deepseek-ai/dsh/lib/bin.js"),
            Self::New => ("0.2.1-rc.2", "node/runtime-bootstrap.mjs"),
        };
        let folder = cache_folder()?.join("hosts").join(version);
        install_once(project, &format!("DSH {version}"), &folder, || match self {
            Self::Old => install_from_npm(project, version, &folder),
            Self::New => wheel::install(project, &version.replace("-rc.", "rc"), &folder),
        })?;
        Ok(Host { version, entry: folder.join(entry) })
    }
}

fn install_from_npm(project: &Project, version: &str, folder: &Path) -> Result<()> {
    fs_err::write(folder.join("package.json"), r#"{"private":true}"#)?;
    fs_err::write(folder.join("pnpm-workspace.yaml"), include_str!("../dsh-0.1.pnpm.yaml"))?;
    let _inside = project.shell.push_dir(folder);
    Ok(project.tool("pnpm")?.args(["add", &format!("@deepseek-ai/dsh@{version}")]).run()?)
}
