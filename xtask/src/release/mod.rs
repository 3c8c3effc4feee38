//! Builds everything that a release is made of. It publishes nothing.

mod cross;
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

const MAX_TARBALL_BYTES: usize = 4_000_000;
const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// Build the plugins and dsh-log for every platform into dist/
#[derive(clap::Args)]
pub(crate) struct Release {}

impl Release {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let changes = project.tool("git")?.args(["status", "--porcelain"]).read()?;
        ensure!(
            changes.is_empty(),
            "a release is built from a commit; commit these first:\n{changes}"
        );
        build(project, &project.root.join("dist"))?;
        announce("Nothing has been published. To publish, run:");
        eprintln!("git tag v{VERSION} && git push origin v{VERSION}");
        eprintln!("git fetch dist/bundles tag bundles-v{VERSION}");
        eprintln!("git push origin bundles-v{VERSION} +bundles-v{VERSION}:refs/heads/bundles");
        eprintln!("gh release create v{VERSION} dist/*.tgz dist/dsh-log-* dist/SHA256SUMS");
        for plugin in Plugin::named(project, &[])? {
            eprintln!("npm publish ./dist/{}", plugin.tarball());
        }
        eprintln!("cargo publish --workspace");
        Ok(())
    }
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

    let mut downloads = Files::new();
    for plugin in &plugins {
        let mut files = bundle::contents(project, plugin, &builds, &scripts)?;
        let notices = notices::for_binary(project, &["--package", &plugin.addon_crate()])?;
        files.insert(NOTICES.into(), notices);
        refuse_private_paths(&tools, &files)?;
        let tarball = archive::tarball("package", &files, Compression::best())?;
        ensure!(
            tarball.len() < MAX_TARBALL_BYTES,
            "{} has {} bytes, over 4 MB",
            plugin.tarball(),
            tarball.len()
        );
        downloads.insert(plugin.tarball(), tarball);
        write_all(project, &folder.join("bundles").join(&plugin.name), &files)?;
    }
    for (platform, built) in &builds {
        let files = dsh_log_files(project, *platform, built)?;
        refuse_private_paths(&tools, &files)?;
        let name = format!("dsh-log-{VERSION}-{}", platform.name);
        match platform.os() {
            "win32" => downloads.insert(format!("{name}.zip"), archive::zip(&name, &files)?),
            _ => downloads.insert(
                format!("{name}.tar.gz"),
                archive::tarball(&name, &files, Compression::best())?,
            ),
        };
    }
    let sums =
        downloads.iter().map(|(name, bytes)| format!("{:x}  {name}\n", Sha256::digest(bytes)));
    project.shell.write_file(folder.join("SHA256SUMS"), sums.collect::<String>())?;
    write_all(project, folder, &downloads)?;
    commit_bundles(project, &folder.join("bundles"))?;
    Ok(plugins.iter().map(|plugin| (plugin.name.clone(), folder.join(plugin.tarball()))).collect())
}

fn dsh_log_files(project: &Project, platform: Platform, built: &Path) -> Result<Files> {
    let program = platform.program("dsh-log");
    let selection = ["--package=bridle-session-log", "--features=cli"];
    Ok(Files::from([
        (program.clone(), fs_err::read(built.join(program))?),
        ("README.md".into(), fs_err::read(project.root.join("docs/dsh-log.md"))?),
        ("LICENSE".into(), fs_err::read(project.root.join("LICENSE"))?),
        (NOTICES.into(), notices::for_binary(project, &selection)?),
    ]))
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
