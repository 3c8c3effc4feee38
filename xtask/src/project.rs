//! Where things are, and the JavaScript tools that `package-lock.json` pins.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) const REPOSITORY: &str = env!("CARGO_PKG_REPOSITORY");
pub(crate) const HOMEPAGE: &str = env!("CARGO_PKG_HOMEPAGE");

pub(crate) struct Project {
    pub(crate) root: PathBuf,
    /// Starts in the root, with the pinned tools first on its PATH.
    pub(crate) shell: Shell,
}

impl Project {
    pub(crate) fn open() -> Result<Self> {
        // Read when run and not when built, since a build folder may be shared between checkouts.
        let xtask =
            PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?);
        let root = xtask.parent().context("xtask has no parent folder")?.to_owned();
        let shell = Shell::new()?;
        shell.change_dir(&root);
        let project = Self { root, shell };
        project.install_tools()?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let tools =
            [project.root.join("node_modules/node/bin"), project.root.join("node_modules/.bin")];
        project.shell.set_var(
            "PATH",
            env::join_paths(tools.into_iter().chain(env::split_paths(&inherited)))?,
        );
        Ok(project)
    }

    fn install_tools(&self) -> Result<()> {
        let lock = fs_err::read(self.root.join("package-lock.json"))?;
        let installed_from = self.root.join("node_modules/.installed-from");
        if fs_err::read(&installed_from).is_ok_and(|installed| installed == lock) {
            return Ok(());
        }
        announce("Installing Node 24, pnpm and the JavaScript tools");
        self.tool("npm")?.args(["ci", "--no-audit", "--no-fund"]).run()?;
        Ok(fs_err::write(installed_from, lock)?)
    }

    /// A program on the PATH. Looking it up first also finds Windows' `.cmd` launchers.
    pub(crate) fn tool(&self, name: &str) -> Result<Cmd<'_>> {
        let path = which::which_in(name, self.shell.var_os("PATH"), &self.root)
            .with_context(|| format!("{name} is needed, and is not on the PATH"))?;
        Ok(self.shell.cmd(path).quiet())
    }

    pub(crate) fn cargo(&self) -> Cmd<'_> {
        self.cargo_at(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()).into())
    }

    pub(crate) fn cargo_at(&self, cargo: PathBuf) -> Cmd<'_> {
        // Build scripts that watch these would rerun each time that cargo is called with and without xtask.
        let own = env::vars_os().map(|(name, _)| name).filter(|name| {
            name.to_str().is_some_and(|name| {
                name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
            })
        });
        own.fold(cmd!(self.shell, "{cargo}").quiet(), Cmd::env_remove)
    }

    /// What cargo knows of the workspace and its own crates.
    pub(crate) fn metadata(&self) -> Result<serde_json::Value> {
        let metadata = self.cargo().args(["metadata", "--no-deps", "--format-version=1"]).read()?;
        Ok(serde_json::from_str(&metadata)?)
    }

    pub(crate) fn target_folder(&self) -> Result<PathBuf> {
        let metadata = self.metadata()?;
        Ok(metadata["target_directory"].as_str().context("cargo named no target folder")?.into())
    }
}

/// Holds the hosts and the cross tools. It is outside the checkout so that a fresh clone need not download them again.
pub(crate) fn cache_folder() -> Result<PathBuf> {
    match env::var_os("BRIDLE_CACHE") {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(env::home_dir()
            .context("set BRIDLE_CACHE: there is no home folder")?
            .join(".cache/bridle")),
    }
}

/// Runs `install` to fill `folder`, unless that has been done. Other checkouts wait meanwhile.
pub(crate) fn install_once(
    project: &Project,
    what: &str,
    folder: &Path,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    let lock = fs_err::File::create(folder.with_added_extension("lock"))?;
    lock.file().lock()?;
    let finished = folder.join(".installed");
    if !finished.exists() {
        announce(&format!("Installing {what} into {}", folder.display()));
        project.shell.remove_path(folder)?;
        fs_err::create_dir_all(folder)?;
        install()?;
        fs_err::write(finished, "")?;
    }
    Ok(())
}

/// Every file under `folder`, in order.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs_err::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}

pub(crate) fn announce(step: &str) {
    eprintln!("==> {step}");
}
