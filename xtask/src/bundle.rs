//! Packs each plugin into a tarball that `dsh plugin add` takes.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use flate2::Compression;

use crate::{
    archive::{self, Files},
    npm_package,
    platform::Platform,
    plugin::Plugin,
    project::{Project, announce},
};

/// Build installable tarballs for this machine into dist/
#[derive(clap::Args)]
pub(crate) struct Bundle {
    /// The plugins to build [default: all]
    names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Profile {
    /// Quick to build, for working on a test. These tarballs stay out of `dist/`.
    Debug,
    Release,
}

impl Bundle {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        build(project, &Plugin::named(project, &self.names)?, Profile::Release).map(drop)
    }
}

impl Profile {
    pub(crate) fn cargo_flags(self) -> Option<&'static str> {
        (self == Self::Release).then_some("--release")
    }

    pub(crate) fn folder(self, project: &Project) -> Result<PathBuf> {
        Ok(project.target_folder()?.join(if self == Self::Release { "release" } else { "debug" }))
    }
}

/// Gives each plugin's tarball, by name.
pub(crate) fn build(
    project: &Project,
    plugins: &[Plugin],
    profile: Profile,
) -> Result<BTreeMap<String, PathBuf>> {
    let mut tarballs = BTreeMap::new();
    if plugins.is_empty() {
        return Ok(tarballs);
    }
    announce("Building the addons");
    let packages = plugins.iter().map(|plugin| format!("--package={}", plugin.addon_crate()));
    project.cargo().arg("build").args(profile.cargo_flags()).args(packages).run()?;

    let built = profile.folder(project)?;
    let scripts = build_scripts(project, plugins, &built)?;
    let (dist, compression) = match profile {
        Profile::Release => (project.root.join("dist"), Compression::best()),
        Profile::Debug => (built.join("dist"), Compression::fast()),
    };
    let builds = [(Platform::here()?, built)];
    for plugin in plugins {
        let files = contents(project, plugin, &builds, &scripts)?;
        let tarball = dist.join(plugin.tarball());
        project.shell.write_file(&tarball, archive::tarball("package", &files, compression)?)?;
        let shown = tarball.strip_prefix(&project.root).unwrap_or(&tarball);
        announce(&format!("Packed {}", shown.display()));
        tarballs.insert(plugin.name.clone(), tarball);
    }
    Ok(tarballs)
}

/// Compiles the TypeScript into a folder under `built`, and gives that folder.
pub(crate) fn build_scripts(
    project: &Project,
    plugins: &[Plugin],
    built: &Path,
) -> Result<PathBuf> {
    let (scripts, names) = (built.join("scripts"), plugins.iter().map(|plugin| &plugin.name));
    project.tool("node")?.arg("xtask/js/build.ts").arg(&scripts).args(names).run()?;
    Ok(scripts)
}

/// The files of a bundle. `builds` has the folder of each platform's addons.
pub(crate) fn contents(
    project: &Project,
    plugin: &Plugin,
    builds: &[(Platform, PathBuf)],
    scripts: &Path,
) -> Result<Files> {
    let addons = builds.iter().map(|(platform, built)| {
        let addon = built.join(platform.library(&plugin.addon_crate()));
        (format!("native/{}.node", platform.name), addon)
    });
    let halves =
        ["index.js", "client.js"].map(|name| (name.into(), scripts.join(&plugin.name).join(name)));
    let copied = addons
        .chain(halves)
        .chain([("icon.svg".into(), plugin.folder.join("icon.svg"))])
        .chain([("LICENSE".into(), project.root.join("LICENSE"))]);
    let generated = plugin.manifests().map(|(name, text)| Ok((name.to_owned(), text.into_bytes())));
    let pages = ["README.md", "README.zh.md"].map(|name| {
        Ok((name.to_owned(), npm_package::page(project, &plugin.source_folder(), name)?))
    });
    copied
        .map(|(name, path)| Ok((name, fs_err::read(path)?)))
        .chain(generated)
        .chain(pages)
        .collect()
}
