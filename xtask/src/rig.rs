//! Gets ready what `tests/rig` needs, and runs Node with it.

use std::{collections::BTreeMap, env::consts::EXE_SUFFIX, path::PathBuf};

use anyhow::Result;
use serde::Serialize;
use xshell::Cmd;

use crate::{
    bundle::{self, Profile},
    chromium,
    hosts::{Host, Release},
    plugin::Plugin,
    project::{Project, announce, cache_folder},
};

/// `tests/rig/setup.ts` reads this.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rig {
    hosts: Vec<Host>,
    tarballs: BTreeMap<String, PathBuf>,
    chromium: Option<PathBuf>,
    dsh_log: Option<PathBuf>,
    /// The example that fills a home with generated sessions.
    write_sessions: Option<PathBuf>,
    /// For installed homes, screenshots and whatever else follows from this build.
    scratch: PathBuf,
    compile_cache: PathBuf,
}

impl Rig {
    pub(crate) fn new(
        project: &Project,
        only: Option<Release>,
        plugins: &[Plugin],
        profile: Profile,
    ) -> Result<Self> {
        let releases = only.as_ref().map_or(&Release::ALL[..], std::slice::from_ref);
        Ok(Self {
            hosts: releases
                .iter()
                .map(|release| release.install(project))
                .collect::<Result<_>>()?,
            tarballs: bundle::build(project, plugins, profile)?,
            chromium: None,
            dsh_log: None,
            write_sessions: None,
            scratch: project.target_folder()?.join("rig"),
            compile_cache: cache_folder()?.join("compiled"),
        })
    }

    pub(crate) fn with_chromium(self, project: &Project) -> Result<Self> {
        Ok(Self { chromium: chromium::install(project)?, ..self })
    }

    pub(crate) fn with_dsh_log(self, project: &Project, profile: Profile) -> Result<Self> {
        announce("Building dsh-log");
        let build = ["build", "--package=bridle-session-log", "--features=cli"];
        project.cargo().args(build).args(profile.cargo_flags()).run()?;
        project.cargo().args(build).arg("--example=write_sessions").run()?;
        let examples = Profile::Debug.folder(project)?.join("examples");
        Ok(Self {
            write_sessions: Some(examples.join(format!("write_sessions{EXE_SUFFIX}"))),
            dsh_log: Some(profile.folder(project)?.join(format!("dsh-log{EXE_SUFFIX}"))),
            ..self
        })
    }

    pub(crate) fn node<'a>(&self, project: &'a Project) -> Result<Cmd<'a>> {
        Ok(project.tool("node")?.env("BRIDLE_RIG", serde_json::to_string(self)?))
    }
}
