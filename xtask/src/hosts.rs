//! Installs the real DSH releases that Bridle is tested on, or takes one from a path.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::{
    project::{Project, cache_folder, install_once},
    wheel,
};

const OLD: &str = "0.1.0-rc.8";
const NEW: &str = "0.2.1-rc.2";
const NPM_ENTRY: &str = "node_modules/@deepseek-ai/dsh/lib/bin.js";
const WHEEL_ENTRY: &str = "node/runtime-bootstrap.mjs";

/// What `--host` names.
#[derive(Clone)]
pub(crate) enum Choice {
    /// From npm.
    Old,
    /// From DeepSeek's Python wheel.
    New,
    /// The script of a DSH that is already installed.
    At(PathBuf),
}

/// An installed host, as the rig starts it.
#[derive(Serialize)]
pub(crate) struct Host {
    version: String,
    /// The script that Node runs.
    entry: PathBuf,
}

impl std::str::FromStr for Choice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "0.1" | OLD => return Ok(Self::Old),
            "0.2" | NEW => return Ok(Self::New),
            _ => {}
        }
        let path = std::path::absolute(text)?;
        let in_folder = [NPM_ENTRY, WHEEL_ENTRY, "lib/bin.js"].map(|entry| path.join(entry));
        let entry = [path].into_iter().chain(in_folder).find(|entry| entry.is_file());
        entry
            .map(Self::At)
            .context("give 0.1, 0.2, a folder that DSH is installed in, or its script")
    }
}

impl Choice {
    pub(crate) const BOTH: [Self; 2] = [Self::Old, Self::New];

    pub(crate) fn install(&self, project: &Project) -> Result<Host> {
        match self {
            Self::Old => cached(project, OLD, NPM_ENTRY, install_from_npm),
            Self::New => cached(project, NEW, WHEEL_ENTRY, wheel::install),
            Self::At(entry) => {
                let node = project.tool("node")?.env("DSH_TELEMETRY_DISABLED", "1");
                Ok(Host { version: node.arg(entry).arg("--version").read()?, entry: entry.clone() })
            }
        }
    }
}

fn cached(
    project: &Project,
    version: &str,
    entry: &str,
    install: fn(&Project, &str, &Path) -> Result<()>,
) -> Result<Host> {
    let folder = cache_folder()?.join("hosts").join(version);
    install_once(project, &format!("DSH {version}"), &folder, || {
        install(project, version, &folder)
    })?;
    Ok(Host { version: version.into(), entry: folder.join(entry) })
}

fn install_from_npm(project: &Project, version: &str, folder: &Path) -> Result<()> {
    fs_err::write(folder.join("package.json"), r#"{"private":true}"#)?;
    fs_err::write(folder.join("pnpm-workspace.yaml"), include_str!("../dsh-0.1.pnpm.yaml"))?;
    let _inside = project.shell.push_dir(folder);
    Ok(project.tool("pnpm")?.args(["add", &format!("@deepseek-ai/dsh@{version}")]).run()?)
}
