//! Packs each plugin into a tarball that `dsh plugin add` takes.

use std::{
    collections::BTreeMap,
    env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS},
    path::{Path, PathBuf},
};

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};

use crate::{
    plugin::Plugin,
    project::{Project, VERSION, announce},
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
    let scripts = built.join("scripts");
    project
        .tool("node")?
        .arg("xtask/js/build.ts")
        .arg(&scripts)
        .args(plugins.iter().map(|plugin| &plugin.name))
        .run()?;

    let dist =
        if profile == Profile::Release { project.root.join("dist") } else { built.join("dist") };
    fs_err::create_dir_all(&dist)?;
    for plugin in plugins {
        let tarball = dist.join(format!("{}-{VERSION}.tgz", plugin.package()));
        pack(&contents(project, plugin, &built, &scripts.join(&plugin.name))?, &tarball, profile)?;
        announce(&format!(
            "Packed {}",
            tarball.strip_prefix(&project.root).unwrap_or(&tarball).display()
        ));
        tarballs.insert(plugin.name.clone(), tarball);
    }
    Ok(tarballs)
}

fn contents(
    project: &Project,
    plugin: &Plugin,
    built: &Path,
    scripts: &Path,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let addon =
        built.join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", plugin.addon_crate().replace('-', "_")));
    let mut copied = vec![
        (format!("native/{}.node", node_platform()), addon),
        ("index.js".to_owned(), scripts.join("index.js")),
        ("README.md".to_owned(), plugin.folder.join("README.md")),
        ("icon.svg".to_owned(), plugin.folder.join("icon.svg")),
        ("LICENSE".to_owned(), project.root.join("LICENSE")),
    ];
    if plugin.has_page() {
        copied.push(("client.js".to_owned(), scripts.join("client.js")));
    }
    let generated = plugin.manifests().map(|(name, text)| Ok((name.to_owned(), text.into_bytes())));
    copied
        .into_iter()
        .map(|(name, path)| Ok((name, fs_err::read(path)?)))
        .chain(generated)
        .collect()
}

/// This machine, as Node's `${process.platform}-${process.arch}` names it.
fn node_platform() -> String {
    let platform = OS.replace("macos", "darwin").replace("windows", "win32");
    format!("{platform}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

/// No time or owner goes in, so the same files give the same bytes.
fn pack(files: &BTreeMap<String, Vec<u8>>, tarball: &Path, profile: Profile) -> Result<()> {
    let compression =
        if profile == Profile::Release { Compression::best() } else { Compression::fast() };
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), compression));
    for (name, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(0);
        header.set_uid(0);
        header.set_gid(0);
        header.set_entry_type(tar::EntryType::Regular);
        archive.append_data(&mut header, format!("package/{name}"), bytes.as_slice())?;
    }
    Ok(fs_err::write(tarball, archive.into_inner()?.finish()?)?)
}
