//! Gets ready what `tests/rig` needs, and runs Node with it.

use std::{collections::BTreeMap, env::consts::EXE_SUFFIX, path::PathBuf};

use anyhow::Result;
use serde::Serialize;
use xshell::Cmd;

use crate::{
    bundle::{self, Profile},
    chromium,
    emulators::{self, Emulated},
    hosts::{Choice, Host},
    plugin::Plugin,
    previous_release,
    project::{HOMEPAGE, Project, REPOSITORY, VERSION, announce, cache_folder},
    release, verdaccio,
};

/// `tests/rig/setup.ts` reads this.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rig {
    hosts: Vec<Host>,
    /// Whether only the core suites run on every host, and the rest on 0.2 alone.
    is_brief: bool,
    tarballs: BTreeMap<String, PathBuf>,
    release: Option<Release>,
    emulated: Vec<Emulated>,
    chromium: Option<PathBuf>,
    dsh_log: Option<PathBuf>,
    /// The example that fills a home with generated sessions.
    write_sessions: Option<PathBuf>,
    /// For installed homes, screenshots and whatever else follows from this build.
    scratch: PathBuf,
    compile_cache: PathBuf,
}

/// A whole release, which the tarballs are then from, and what it is tested with.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Release {
    folder: PathBuf,
    version: &'static str,
    repository: &'static str,
    homepage: &'static str,
    /// The folder that has the previous release's tarballs.
    previous: PathBuf,
    /// The script that starts an npm registry.
    verdaccio: PathBuf,
}

impl Rig {
    pub(crate) fn new(
        project: &Project,
        only: Option<Choice>,
        plugins: &[Plugin],
        profile: Profile,
    ) -> Result<Self> {
        let choices = only.map_or(Choice::ALL.into(), |choice| vec![choice]);
        Ok(Self {
            hosts: choices.iter().map(|choice| choice.install(project)).collect::<Result<_>>()?,
            is_brief: false,
            release: None,
            emulated: Vec::new(),
            tarballs: bundle::build(project, plugins, profile)?,
            chromium: None,
            dsh_log: None,
            write_sessions: None,
            scratch: project.target_folder()?.join("rig"),
            compile_cache: cache_folder()?.join("compiled"),
        })
    }

    pub(crate) fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    /// Builds a release for every platform, and tests its tarballs in place of this machine's.
    pub(crate) fn with_release(self, project: &Project) -> Result<Self> {
        let folder = self.scratch.join("release");
        let tarballs = release::build(project, &folder)?;
        let release = Some(Release {
            folder,
            version: VERSION,
            repository: REPOSITORY,
            homepage: HOMEPAGE,
            previous: previous_release::build(project)?,
            verdaccio: verdaccio::install(project)?,
        });
        Ok(Self { tarballs, release, emulated: emulators::install(project)?, ..self })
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
