//! Builds everything that a release is made of. It publishes nothing.

mod cross;
pub(crate) mod dsh_log;
mod notices;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use flate2::Compression;
use sha2::{Digest, Sha256};

pub(crate) use self::cross::CrossTools;
use crate::{
    archive::{self, Files},
    bundle,
    platform::Platform,
    plugin::Plugin,
    project::{Project, VERSION, announce},
};

const MAX_TARBALL_BYTES: usize = 10_000_000;
/// Names the commit that `dist/` was built from, so that an older build is never published.
const BUILT_FROM: &str = "dist/COMMIT";

/// Build the plugins and dsh-log for every platform into dist/
#[derive(clap::Args)]
pub(crate) struct Release {}

impl Release {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let commit = clean_commit(project)?;
        build(project, &project.root.join("dist"))?;
        project.shell.write_file(BUILT_FROM, commit)?;
        announce("The release is in dist/. Nothing has been published: see docs/releasing.md");
        Ok(())
    }
}

/// Gives the commit that is checked out, and fails if any file differs from it.
pub(crate) fn clean_commit(project: &Project) -> Result<String> {
    let changes = project.tool("git")?.args(["status", "--porcelain"]).read()?;
    ensure!(changes.is_empty(), "a release is made from a commit; commit these first:\n{changes}");
    Ok(project.tool("git")?.args(["rev-parse", "HEAD"]).read()?)
}

/// The commit of the release in `dist/`, if there is one.
pub(crate) fn built_commit(project: &Project) -> Option<String> {
    project.shell.read_file(BUILT_FROM).ok()
}

/// Replaces `folder` with a release, and gives each plugin's tarball by name.
pub(crate) fn build(project: &Project, folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let (tools, plugins) = (CrossTools::install(project)?, Plugin::named(project, &[])?);
    let mut builds = Vec::new();
    for platform in Platform::ALL {
        builds.push((platform, tools.build(platform, &plugins)?));
    }
    let scripts =
        bundle::build_scripts(project, &plugins, &project.target_folder()?.join("cross"))?;
    project.shell.remove_path(folder)?;

    let mut packages = BTreeMap::new();
    for plugin in &plugins {
        let mut files = bundle::contents(project, plugin, &builds, &scripts)?;
        let notices = notices::for_binary(project, &["--package", &plugin.addon_crate()])?;
        files.insert(notices::FILE.into(), notices);
        write_all(project, &folder.join("bundles").join(&plugin.name), &files)?;
        packages.insert(plugin.tarball(), files);
    }
    let papers = dsh_log::papers(project)?;
    packages.extend(dsh_log::packages(project, &papers, &builds)?);

    let mut downloads = Files::new();
    for (name, files) in packages {
        refuse_private_paths(&tools, &files)?;
        let tarball = archive::tarball("package", &files, Compression::best())?;
        ensure!(
            tarball.len() <= MAX_TARBALL_BYTES,
            "{name} has {} bytes, over 10 MB",
            tarball.len()
        );
        downloads.insert(name, tarball);
    }
    for (platform, built) in &builds {
        downloads.extend([dsh_log::download(&papers, *platform, built)?]);
    }
    let sums =
        downloads.iter().map(|(name, bytes)| format!("{:x}  {name}\n", Sha256::digest(bytes)));
    project.shell.write_file(folder.join("SHA256SUMS"), sums.collect::<String>())?;
    write_all(project, folder, &downloads)?;
    commit_bundles(project, &folder.join("bundles"))?;
    Ok(plugins.iter().map(|plugin| (plugin.name.clone(), folder.join(plugin.tarball()))).collect())
}

fn refuse_private_paths(tools: &CrossTools, files: &Files) -> Result<()> {
    for (path, _) in tools.private_paths()? {
        for (name, bytes) in files {
            let found = memchr::memmem::find(bytes, path.join("").as_os_str().as_encoded_bytes());
            ensure!(found.is_none(), "{name} holds the build path {}", path.display());
        }
    }
    Ok(())
}

fn write_all(project: &Project, folder: &Path, files: &Files) -> Result<()> {
    Ok(files
        .iter()
        .try_for_each(|(name, bytes)| project.shell.write_file(folder.join(name), bytes))?)
}

/// Makes a repository from which `dsh plugin add` takes `<url>#bundles&path:<name>`.
fn commit_bundles(project: &Project, folder: &Path) -> Result<()> {
    project.shell.write_file(folder.join(".gitattributes"), "* -text\n")?;
    let git = || project.tool("git").map(|git| git.arg("-C").arg(folder));
    let author = ["-c", "user.name=Bridle", "-c", "user.email=release@bridle.invalid"];
    git()?.args(["init", "--quiet", "--initial-branch=bundles"]).run()?;
    git()?.args(["add", "--all"]).run()?;
    git()?.args(author).args(["commit", "--quiet", "-m", &format!("Bridle {VERSION}")]).run()?;
    Ok(git()?.args(["tag", &format!("bundles-v{VERSION}")]).run()?)
}
