//! Publishes the release in `dist/`. What is already published is skipped, so a run that failed can be repeated.

use anyhow::{Context, Result, ensure};
use xshell::Cmd;

use crate::{
    npm_package,
    plugin::Plugin,
    project::{HOMEPAGE, Project, REPOSITORY, VERSION, announce},
    release::{self, dsh_log},
};

/// Check that a tag may be published, and publish what `release` built from it
#[derive(clap::Args)]
pub(crate) struct Publish {
    /// The version's tag, which must be checked out
    tag: String,
    /// Where to publish [default: nowhere, which only checks]
    #[arg(long, value_delimiter = ',')]
    to: Vec<Place>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Place {
    /// The downloads, and the branch `bundles`
    Github,
    Npm,
    Crates,
}

impl Publish {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let Self { tag, to } = self;
        check_settings(&tag, VERSION, [REPOSITORY, HOMEPAGE])?;
        let commit = release::clean_commit(project)?;
        let tagged = ["rev-parse", "--verify", "--quiet", &format!("refs/tags/{tag}^{{commit}}")];
        let tagged = project.tool("git")?.args(tagged).ignore_status().read()?;
        ensure!(tagged == commit, "the commit that is checked out does not have the tag {tag}");
        ensure!(
            to.is_empty() || release::built_commit(project) == Some(commit),
            "dist/ was not built from {tag}: run `cargo xtask release`"
        );
        to.into_iter().try_for_each(|place| match place {
            Place::Github => publish_to_github(project, &tag),
            Place::Npm => publish_to_npm(project),
            Place::Crates => publish_crates(project),
        })
    }
}

/// A published version can never be changed, so its links must be real from the start.
fn check_settings(tag: &str, version: &str, links: [&str; 2]) -> Result<()> {
    for link in links {
        ensure!(
            link.starts_with("https://") && !link.contains("example.invalid"),
            "{link:?} is a placeholder: set `repository` and `homepage` in Cargo.toml"
        );
    }
    ensure!(
        tag == format!("v{version}"),
        "the tag is {tag}, but Cargo.toml has the version {version}"
    );
    Ok(())
}

fn publish_to_github(project: &Project, tag: &str) -> Result<()> {
    announce("Publishing to GitHub");
    let bundles = format!("bundles-{tag}");
    let git = || project.tool("git");
    if git()?.args(["ls-remote", "--tags", "origin", &bundles]).read()?.is_empty() {
        git()?
            .args(["fetch", "dist/bundles", &format!("+refs/tags/{bundles}:refs/tags/{bundles}")])
            .run()?;
        // Each release's bundles are one commit with no parent, so the branch is replaced.
        let branch = format!("+{bundles}:refs/heads/bundles");
        git()?.args(["push", "--atomic", "origin", &bundles, &branch]).run()?;
    }
    let gh = |action| project.tool("gh").map(|gh| gh.args(["release", action, tag]));
    if !succeeds(gh("view")?) {
        let sums = project.shell.read_file("dist/SHA256SUMS")?;
        let files = sums.lines().filter_map(|line| line.split_once("  ")).map(|(_, name)| name);
        let notes = format!("[What has changed]({})", npm_package::address_of("CHANGELOG.md"));
        gh("create")?
            .args(["--verify-tag", "--title", &format!("Bridle {VERSION}"), "--notes", &notes])
            .args(files.chain(["SHA256SUMS"]).map(|name| format!("dist/{name}")))
            .run()?;
    }
    Ok(())
}

fn publish_to_npm(project: &Project) -> Result<()> {
    announce("Publishing to npm");
    let plugins = Plugin::named(project, &[])?;
    for package in plugins.iter().map(Plugin::package).chain(dsh_log::package_names()) {
        if !succeeds(project.tool("npm")?.args(["view", &format!("{package}@{VERSION}")])) {
            let tarball = format!("./dist/{}", npm_package::tarball(&package));
            project.tool("npm")?.args(["publish", &tarball]).run()?;
        }
    }
    Ok(())
}

fn publish_crates(project: &Project) -> Result<()> {
    announce("Publishing to crates.io");
    let metadata = project.metadata()?;
    let crates = metadata["packages"].as_array().context("cargo named no crates")?;
    let public = crates.iter().filter(|each| each["publish"].is_null());
    let is_published = |name| {
        succeeds(project.cargo().args([
            "info",
            "--registry=crates-io",
            &format!("{name}@{VERSION}"),
        ]))
    };
    let missing: Vec<_> = public
        .filter_map(|each| each["name"].as_str())
        .filter(|name| !is_published(*name))
        .map(|name| format!("--package={name}"))
        .collect();
    if !missing.is_empty() {
        project.cargo().args(["publish", "--locked"]).args(missing).run()?;
    }
    Ok(())
}

fn succeeds(command: Cmd<'_>) -> bool {
    command.output().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const REAL: &str = "https://github.com/owner/bridle";

    fn refusal(tag: &str, links: [&str; 2]) -> Option<String> {
        check_settings(tag, "1.2.3", links).err().map(|error| error.to_string())
    }

    #[test]
    fn a_placeholder_in_either_link_is_refused() {
        for link in ["https://example.invalid/bridle", ""] {
            for links in [[link, REAL], [REAL, link]] {
                assert!(refusal("v1.2.3", links).unwrap().contains("is a placeholder"));
            }
        }
    }

    #[test]
    fn only_the_tag_of_the_version_is_taken() {
        assert_eq!(refusal("v1.2.3", [REAL; 2]), None);
        for tag in ["v1.2.4", "1.2.3", "v1.2.3-rc.1", "main"] {
            let expected = format!("the tag is {tag}, but Cargo.toml has the version 1.2.3");
            assert_eq!(refusal(tag, [REAL; 2]), Some(expected));
        }
    }
}
