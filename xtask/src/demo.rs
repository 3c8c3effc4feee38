//! Starts `xtask/js/demo.ts` with what it needs.

use std::process::Command;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{bundle::Profile, hosts::Choice, plugin::Plugin, project::Project, rig::Rig};

/// Start a real DSH with all five plugins in a throwaway home
#[derive(clap::Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Demo {
    /// The DSH to start: 0.1, 0.1.5, 0.2, later, or the path of an installed one
    #[arg(long, default_value = "0.2")]
    #[serde(skip)]
    host: Choice,
    /// Use DeepSeek's API, with the key in DEEPSEEK_API_KEY, instead of the scripted model
    #[arg(long)]
    real_key: bool,
    /// Begin inside a pause window of this many minutes
    #[arg(long, value_name = "MINUTES", num_args = 0..=1, default_missing_value = "2")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=720))]
    window: Option<u16>,
}

impl Demo {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let has_key = std::env::var_os("DEEPSEEK_API_KEY").is_some_and(|key| !key.is_empty());
        ensure!(
            has_key || !self.real_key,
            "--real-key takes the key from DEEPSEEK_API_KEY, which is not set"
        );
        let rig = Rig::new(
            project,
            Some(self.host.clone()),
            &Plugin::named(project, &[])?,
            Profile::Release,
        )?;
        hand_over(
            rig.node(project)?.arg("xtask/js/demo.ts").arg(serde_json::to_string(&self)?).into(),
        )
    }
}

/// Node takes this process's place, so that a signal reaches the one that cleans up.
#[cfg(unix)]
fn hand_over(mut node: Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut node).into())
}

/// Windows sends Ctrl-C to every process of the console, Node included.
#[cfg(not(unix))]
fn hand_over(mut node: Command) -> Result<()> {
    ensure!(node.status()?.success(), "the demo failed");
    Ok(())
}
