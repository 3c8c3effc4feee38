//! Runs the end-to-end tests: packed tarballs on real hosts.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{
    bundle::Profile,
    hosts::Choice,
    plugin::Plugin,
    project::{Project, announce, files_under},
    rig::Rig,
};

/// Run some of the end-to-end tests, on unoptimised builds
#[derive(clap::Args)]
pub(crate) struct E2e {
    /// Test files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run on one host alone: 0.1, 0.1.5, 0.2, later, or the path of an installed DSH
    #[arg(long)]
    host: Option<Choice>,
    /// Run only the tests whose names match this pattern
    #[arg(long)]
    name: Option<String>,
    /// Build only these plugins, or `dsh-log` [default: everything]
    #[arg(long, value_delimiter = ',')]
    build: Vec<String>,
    /// Take a folder's slow suites too
    #[arg(long)]
    full: bool,
    /// Build a release for every platform, and test its tarballs
    #[arg(long)]
    release: bool,
}

impl E2e {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let (log, names): (Vec<_>, Vec<_>) =
            self.build.into_iter().partition(|name| name == "dsh-log");
        let plugins = if self.release || (names.is_empty() && !log.is_empty()) {
            Vec::new()
        } else {
            Plugin::named(project, &names)?
        };
        let mut rig =
            Rig::new(project, self.host, &plugins, Profile::Debug)?.with_chromium(project)?;
        if names.is_empty() || !log.is_empty() {
            rig = rig.with_dsh_log(project, Profile::Debug)?;
        }
        if self.release {
            rig = rig.with_release(project)?;
        }
        let mut files = Vec::new();
        for path in &self.paths {
            let path = std::path::absolute(path)?;
            if path.is_dir() {
                files.extend(test_files(&path, self.full)?)
            } else {
                files.push(path)
            }
        }
        run_files(project, &rig, &files, self.name.as_deref())
    }
}

pub(crate) fn test_files(folder: &Path, full: bool) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|file| {
        let name = file.to_string_lossy();
        name.ends_with(".test.js") && (full || !name.ends_with(".full.test.js"))
    });
    Ok(files)
}

pub(crate) fn run_files(
    project: &Project,
    rig: &Rig,
    files: &[PathBuf],
    name: Option<&str>,
) -> Result<()> {
    ensure!(!files.is_empty(), "there are no tests there");
    announce("Running the end-to-end tests");
    let is_slow = files.iter().any(|file| file.to_string_lossy().ends_with(".full.test.js"));
    let minutes = if is_slow { 120 } else { 15 };
    // While a slow suite waits for a timer, one more file can use its core.
    let at_once = std::thread::available_parallelism()?.get() + usize::from(is_slow);
    // The soaks take longest by far. Started first, they end while there is still other work.
    let mut files = files.to_vec();
    files.sort_by_key(|file| !file.parent().is_some_and(|folder| folder.ends_with("soak")));
    let progress = project.target_folder()?.join("e2e.log");
    Ok(rig
        .node(project)?
        .arg("xtask/js/test.ts")
        .args([
            format!("--at-once={at_once}"),
            format!("--minutes={minutes}"),
            format!("--progress={}", progress.display()),
        ])
        .args(name.map(|name| format!("--name={name}")))
        .args(files)
        .run()?)
}
